x1, y1, r1 = map(int, input().split())
x2, y2, r2 = map(int, input().split())
d = (x1 - x2) ** 2 + (y1 - y2) ** 2
height = 4 * d * r1 * r1 - (d + r1 * r1 - r2 * r2) ** 2
if height == 0:
    print(1 if d else -1)
else:
    print(2 if height > 0 else 0)
