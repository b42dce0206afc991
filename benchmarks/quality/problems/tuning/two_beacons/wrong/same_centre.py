# edge: takes any two circles with one centre for the same circle
x1, y1, r1 = map(int, input().split())
x2, y2, r2 = map(int, input().split())
d = (x1 - x2) ** 2 + (y1 - y2) ** 2
outer, inner = (r1 + r2) ** 2, (r1 - r2) ** 2
if d == 0:
    print(-1)
elif d in (outer, inner):
    print(1)
elif inner < d < outer:
    print(2)
else:
    print(0)
