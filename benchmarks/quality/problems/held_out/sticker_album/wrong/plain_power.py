# precision: 1 - 1/m loses its last digits when m is huge
n, m = map(int, input().split())
print(f"{m * (1 - (1 - 1 / m) ** n):.9f}")
