# state: pairs the last mismatch of one case with the first of the next
waiting = None
for _ in range(int(input())):
    n = int(input())
    a = input()
    b = input()
    coins = 0
    for i in range(n):
        if a[i] == b[i] or waiting == b[i]:
            waiting = None
        else:
            coins += 1
            waiting = a[i]
    print(coins)
