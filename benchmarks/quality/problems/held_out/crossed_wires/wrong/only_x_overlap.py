# rare_logic: compares only x for wires on one line, so two on a vertical line always touch
def side(p, q, r):
    cross = (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
    return (cross > 0) - (cross < 0)


def overlap(axis):
    low = max(min(a[axis], b[axis]), min(c[axis], d[axis]))
    high = min(max(a[axis], b[axis]), max(c[axis], d[axis]))
    return low <= high


first = list(map(int, input().split()))
second = list(map(int, input().split()))
a, b, c, d = first[:2], first[2:], second[:2], second[2:]
straddle = side(a, b, c) * side(a, b, d) <= 0 and side(c, d, a) * side(c, d, b) <= 0
print("YES" if straddle and overlap(0) else "NO")
