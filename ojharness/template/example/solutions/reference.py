"""The best stretch that ends at a number either starts there, or extends the best that ends just before."""

for _ in range(int(input())):
    input()
    first, *rest = map(int, input().split())
    best = ending_here = first
    for number in rest:
        ending_here = max(number, ending_here + number)
        best = max(best, ending_here)
    print(best)
