for _ in range(int(input())):
    n = int(input())
    p = [0, *map(int, input().split())]
    seen = [False] * (n + 1)
    cycles = [0] * (n + 1)
    for start in range(1, n + 1):
        length = 0
        v = start
        while not seen[v]:
            seen[v] = True
            v = p[v]
            length += 1
        cycles[length] += 1
    ok = all(c % 2 == 0 for c in cycles[2::2])
    print("YES" if ok else "NO")
