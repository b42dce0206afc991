# crash: takes the logarithm of zero when there is one kind
import math

n, m = map(int, input().split())
print(f"{-m * math.expm1(n * math.log1p(-1 / m)):.9f}")
