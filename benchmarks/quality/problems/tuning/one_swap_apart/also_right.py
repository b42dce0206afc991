s = list(input())
t = list(input())
answer = "No"
for i in range(len(s)):
    for j in range(i):
        s[i], s[j] = s[j], s[i]
        if s == t:
            answer = "Yes"
        s[i], s[j] = s[j], s[i]
print(answer)
