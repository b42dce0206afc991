# crash: fills by recursion, which is too deep for a large body of water
def fill(a, i, j):
    if not (0 <= i < len(a) and 0 <= j < len(a[0])):
        return False
    if a[i][j] == "#":
        return True
    a[i][j] = "#"
    return fill(a, i + 1, j) & fill(a, i - 1, j) & fill(a, i, j + 1) & fill(a, i, j - 1)


k = 0
while True:
    r, c = map(int, input().split())
    if r == 0:
        break
    a = [list(input()) for _ in range(r)]
    lakes = sum(fill(a, i, j) for i in range(r) for j in range(c) if a[i][j] == ".")
    k += 1
    print(f"Map {k}: {lakes}")
