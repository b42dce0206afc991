# logic: after the first descents are gone, it crosses out the largest digits instead of looking back
x = input()
k = int(input())
out = []
for c in x:
    if k and out and out[-1] > c:
        out.pop()
        k -= 1
    out.append(c)
for _ in range(k):
    out.remove(max(out))
print(int("".join(out)))
