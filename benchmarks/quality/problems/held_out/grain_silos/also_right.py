n, q = map(int, input().split())
total = [0] * (4 * n)
plus = [0] * (4 * n)
fixed = [None] * (4 * n)


def apply(k, size, kind, x):
    if kind == 1:
        total[k] += x * size
        plus[k] += x
    else:
        total[k] = x * size
        fixed[k] = x
        plus[k] = 0


def visit(k, left, right, kind, lo, hi, x=0):
    if hi < left or right < lo:
        return 0
    if lo <= left and right <= hi:
        if kind != 3:
            apply(k, right - left + 1, kind, x)
        return total[k]
    mid = (left + right) // 2
    for child, size in ((2 * k, mid - left + 1), (2 * k + 1, right - mid)):
        if fixed[k] is not None:
            apply(child, size, 2, fixed[k])
        apply(child, size, 1, plus[k])
    fixed[k], plus[k] = None, 0
    found = visit(2 * k, left, mid, kind, lo, hi, x)
    found += visit(2 * k + 1, mid + 1, right, kind, lo, hi, x)
    total[k] = total[2 * k] + total[2 * k + 1]
    return found


for i, v in enumerate(map(int, input().split()), 1):
    visit(1, 1, n, 2, i, i, v)
for _ in range(q):
    query = list(map(int, input().split()))
    found = visit(1, 1, n, *query)
    if query[0] == 3:
        print(found)
