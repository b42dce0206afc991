import sys

fib = [1, 2]
while fib[-1] < 10**19:
    fib.append(fib[-1] + fib[-2])
for line in sys.stdin:
    a, b = sorted(map(int, line.split()))
    shifted = lowest = 0
    for i in range(len(fib) - 2, -1, -1):
        if fib[i] <= a:
            a -= fib[i]
            shifted += fib[i + 1]
            lowest = i
    print("Second" if lowest % 2 == 0 and shifted == b else "First")
