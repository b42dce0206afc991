from collections import Counter

while True:
    n = int(input())
    if n == 0:
        break
    votes = Counter()
    for _ in range(n):
        name = input()
        if name != "blank":
            votes[name] += 1
    top = votes.most_common(2)
    if not top or (len(top) == 2 and top[0][1] == top[1][1]):
        print("No winner")
    else:
        print(*top[0])
