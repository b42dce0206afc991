# logic: swaps any two neighbouring mismatches, even equal characters
for _ in range(int(input())):
    n = int(input())
    a = input()
    b = input()
    coins = 0
    waiting = None
    for i in range(n):
        if a[i] == b[i] or waiting is not None:
            waiting = None
        else:
            coins += 1
            waiting = a[i]
    print(coins)
