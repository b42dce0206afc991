n = int(input())
events = []
for i in range(n):
    start, end = map(int, input().split())
    events += [(start, 1, i), (end, 0, i)]
free = []
room = [0] * n
opened = 0
for _, starts, i in sorted(events):
    if not starts:
        free.append(room[i])
    elif free:
        room[i] = free.pop()
    else:
        opened += 1
        room[i] = opened
print(opened)
print(*room)
