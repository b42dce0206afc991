import heapq

n = int(input())
jobs = [tuple(map(int, input().split())) for _ in range(n)]
jobs.sort(key=lambda job: job[1])
taken = []
clock = 0
for length, deadline in jobs:
    heapq.heappush(taken, -length)
    clock += length
    if clock > deadline:
        clock += heapq.heappop(taken)
print(len(taken))
