# precision: compares distances with an epsilon, so large circles that nearly touch count as touching
import math

x1, y1, r1 = map(int, input().split())
x2, y2, r2 = map(int, input().split())
d = math.hypot(x1 - x2, y1 - y2)
outer, inner = r1 + r2, abs(r1 - r2)
if d == 0 and r1 == r2:
    print(-1)
elif abs(d - outer) < 1e-7 or abs(d - inner) < 1e-7:
    print(1)
elif inner < d < outer:
    print(2)
else:
    print(0)
