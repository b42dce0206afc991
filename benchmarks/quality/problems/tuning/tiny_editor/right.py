history = [""]
undone = []
for _ in range(int(input())):
    p = input().split()
    text = history[-1]
    if p[0] == "type":
        history.append(text + p[1])
        undone = []
    elif p[0] == "erase":
        history.append(text[: -int(p[1])])
        undone = []
    elif p[0] == "undo":
        if len(history) > 1:
            undone.append(history.pop())
    elif undone:
        history.append(undone.pop())
print("[" + history[-1] + "]")
