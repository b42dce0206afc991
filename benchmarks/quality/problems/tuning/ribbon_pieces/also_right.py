import heapq

n, k = map(int, input().split())
heap = [(-x, x, 1) for x in map(int, input().split())]
heapq.heapify(heap)
for _ in range(k - 1):
    _, x, parts = heap[0]
    heapq.heapreplace(heap, (-x / (parts + 1), x, parts + 1))
print(f"{-heap[0][0]:.9f}")
