"""Wrong: it prints 0 when every number is negative."""

for _ in range(int(input())):
    input()
    best = ending_here = 0
    for number in map(int, input().split()):
        ending_here = max(0, ending_here + number)
        best = max(best, ending_here)
    print(best)
