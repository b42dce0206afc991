diamonds = 40
print(3 * diamonds + 1, 4 * diamonds)
for v in range(1, 3 * diamonds, 3):
    for middle in (v + 1, v + 2):
        print(v, middle, 1)
        print(middle, v + 3, 1)
