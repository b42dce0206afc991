# logic: for equal strings it looks only for neighbouring equal letters
s = input()
t = input()
d = [i for i in range(len(s)) if s[i] != t[i]]
if not d:
    ok = any(s[i] == s[i + 1] for i in range(len(s) - 1))
elif len(d) == 2:
    ok = s[d[0]] == t[d[1]] and s[d[1]] == t[d[0]]
else:
    ok = False
print("Yes" if ok else "No")
