# rare_logic: compares the sets of letters instead of the two swapped pairs
s = input()
t = input()
d = [i for i in range(len(s)) if s[i] != t[i]]
if not d:
    ok = len(set(s)) < len(s)
elif len(d) == 2:
    ok = set(s) == set(t)
else:
    ok = False
print("Yes" if ok else "No")
