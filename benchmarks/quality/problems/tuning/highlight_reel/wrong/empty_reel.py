# edge: allows an empty choice when every score is negative
n = int(input())
a = list(map(int, input().split()))
whole = skipped = best = 0
for x in a:
    skipped = max(skipped + x, whole)
    whole = max(whole + x, x)
    best = max(best, whole, skipped)
print(best)
