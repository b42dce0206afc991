# edge: equal strings are always refused
s = input()
t = input()
d = [i for i in range(len(s)) if s[i] != t[i]]
if not d:
    ok = False
elif len(d) == 2:
    ok = s[d[0]] == t[d[1]] and s[d[1]] == t[d[0]]
else:
    ok = False
print("Yes" if ok else "No")
