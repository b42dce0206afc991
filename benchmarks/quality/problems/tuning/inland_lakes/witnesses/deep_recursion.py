print(40, 40)
for _ in range(40):
    print("." * 40)
print(0, 0)
