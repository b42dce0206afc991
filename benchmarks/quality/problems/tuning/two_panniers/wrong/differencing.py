# logic: keeps replacing the two heaviest things by their difference
n = int(input())
w = list(map(int, input().split()))
while len(w) > 1:
    w.sort()
    w.append(w.pop() - w.pop())
print(w[0])
