print("7" * 1000)
print(999)
