# logic: assumes that the wells are given from left to right
from heapq import heappop, heappush

n, goal, reach = map(int, input().split())
wells = [tuple(map(int, input().split())) for _ in range(n)]
passed = []
stops = i = 0
while reach < goal:
    while i < n and wells[i][0] <= reach:
        heappush(passed, -wells[i][1])
        i += 1
    reach -= heappop(passed)
    stops += 1
print(stops)
