for case in range(1, int(input()) + 1):
    ends = [end for _ in range(int(input().split()[0]) - 1) for end in input().split()]
    print(f"Case #{case}: {max(map(ends.count, ends))}")
