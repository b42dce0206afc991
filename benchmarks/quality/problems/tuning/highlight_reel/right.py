n = int(input())
a = list(map(int, input().split()))
whole = skipped = best = a[0]
for x in a[1:]:
    skipped = max(skipped + x, whole)
    whole = max(whole + x, x)
    best = max(best, whole, skipped)
print(best)
