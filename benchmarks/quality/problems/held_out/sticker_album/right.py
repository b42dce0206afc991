import math

n, m = map(int, input().split())
if m == 1:
    print("1.000000000")
else:
    print(f"{-m * math.expm1(n * math.log1p(-1 / m)):.9f}")
