n, q = map(int, input().split())
a = list(map(int, input().split()))
for _ in range(q):
    kind, lo, hi, *x = map(int, input().split())
    lo -= 1
    if kind == 1:
        a[lo:hi] = [v + x[0] for v in a[lo:hi]]
    elif kind == 2:
        a[lo:hi] = x * (hi - lo)
    else:
        print(sum(a[lo:hi]))
