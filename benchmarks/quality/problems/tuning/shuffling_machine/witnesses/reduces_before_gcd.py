p = []
for length in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 30):
    first = len(p) + 1
    p += [*range(first + 1, first + length), first]
print(len(p))
print(*p)
