x1, y1, x2, y2 = map(int, input().split())
x3, y3, x4, y4 = map(int, input().split())
ux, uy, vx, vy, wx, wy = x2 - x1, y2 - y1, x4 - x3, y4 - y3, x3 - x1, y3 - y1
det = ux * vy - uy * vx
s, t = wx * vy - wy * vx, wx * uy - wy * ux
if det < 0:
    det, s, t = -det, -s, -t
if det:
    touch = 0 <= s <= det and 0 <= t <= det
else:
    one, two = sorted([(x1, y1), (x2, y2)]), sorted([(x3, y3), (x4, y4)])
    touch = t == 0 and max(one[0], two[0]) <= min(one[1], two[1])
print("YES" if touch else "NO")
