# precision: halves the area in floats
from math import gcd

n = int(input())
points = [tuple(map(int, input().split())) for _ in range(n)]
area = border = 0
for i in range(n):
    x1, y1 = points[i - 1]
    x2, y2 = points[i]
    area += x1 * y2 - x2 * y1
    border += gcd(x2 - x1, y2 - y1)
print(int(area / 2 - border / 2 + 1))
