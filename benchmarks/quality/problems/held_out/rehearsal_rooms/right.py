n = int(input())
talks = [tuple(map(int, input().split())) for _ in range(n)]
free_at = []
room = [0] * n
for i in sorted(range(n), key=lambda i: talks[i]):
    start, end = talks[i]
    for r in range(len(free_at)):
        if free_at[r] <= start:
            break
    else:
        r = len(free_at)
        free_at.append(0)
    free_at[r] = end
    room[i] = r + 1
print(len(free_at))
print(*room)
