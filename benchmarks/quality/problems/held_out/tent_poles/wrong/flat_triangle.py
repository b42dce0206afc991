# edge: counts three poles that lie flat
n = int(input())
a = sorted(map(int, input().split()))
total = 0
for k in range(2, n):
    i, j = 0, k - 1
    while i < j:
        if a[i] + a[j] >= a[k]:
            total += j - i
            j -= 1
        else:
            i += 1
print(total)
