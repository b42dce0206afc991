for _ in range(int(input())):
    n = int(input())
    a = input()
    b = input()
    cost = [0] * (n + 1)
    for i in range(1, n + 1):
        cost[i] = cost[i - 1] + (a[i - 1] != b[i - 1])
        if i > 1 and a[i - 1] == b[i - 2] and a[i - 2] == b[i - 1]:
            cost[i] = min(cost[i], cost[i - 2] + 1)
    print(cost[n])
