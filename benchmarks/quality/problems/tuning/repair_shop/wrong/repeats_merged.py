# edge: keeps the repairs in a set, so equal ones count once
import heapq

n = int(input())
jobs = {tuple(map(int, input().split())) for _ in range(n)}
taken = []
clock = 0
for length, deadline in sorted(jobs, key=lambda job: job[1]):
    heapq.heappush(taken, -length)
    clock += length
    if clock > deadline:
        clock += heapq.heappop(taken)
print(len(taken))
