n, k = map(int, input().split())
s = input()
zeros = [-1] + [i for i in range(n) if s[i] == "0"] + [n]
if len(zeros) - 2 <= k:
    print(n)
else:
    print(max(zeros[i + k + 1] - zeros[i] - 1 for i in range(len(zeros) - k - 1)))
