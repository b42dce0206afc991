# logic: takes the better of the greedy choices by value and by value per weight
n, cap = map(int, input().split())
rocks = [tuple(map(int, input().split())) for _ in range(n)]


def greedy(key):
    room, total = cap, 0
    for w, v in sorted(rocks, key=key, reverse=True):
        if w <= room:
            room -= w
            total += v
    return total


print(max(greedy(lambda r: r[1]), greedy(lambda r: r[1] / r[0])))
