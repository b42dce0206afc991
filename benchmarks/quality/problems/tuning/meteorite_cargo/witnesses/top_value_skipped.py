print(100, 100)
for _ in range(100):
    print(1, 100)
