for _ in range(int(input())):
    input()
    table = set()
    best = 0
    for c in input().split():
        table ^= {c}
        best = max(best, len(table))
    print(best)
