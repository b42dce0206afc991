# edge: prints nothing when the price is zero
x = input()
k = int(input())
keep = len(x) - k
out = []
for c in x:
    while k and out and out[-1] > c:
        out.pop()
        k -= 1
    out.append(c)
print("".join(out[:keep]).lstrip("0"))
