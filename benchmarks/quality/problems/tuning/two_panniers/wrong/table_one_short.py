# bound: the table of sums ends just before half of the largest total
n = int(input())
w = list(map(int, input().split()))
SIZE = 10000
reach = [True] + [False] * (SIZE - 1)
for x in w:
    for s in range(SIZE - 1, x - 1, -1):
        if reach[s - x]:
            reach[s] = True
total = sum(w)
print(min(abs(total - 2 * s) for s in range(SIZE) if reach[s]))
