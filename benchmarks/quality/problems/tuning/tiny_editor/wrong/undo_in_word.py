# literal: looks for undo anywhere in the line, so a typed word can be taken for the command
history = [""]
undone = []
for _ in range(int(input())):
    line = input()
    p = line.split()
    text = history[-1]
    if "undo" in line:
        if len(history) > 1:
            undone.append(history.pop())
    elif p[0] == "type":
        history.append(text + p[1])
        undone = []
    elif p[0] == "erase":
        history.append(text[: -int(p[1])])
        undone = []
    elif undone:
        history.append(undone.pop())
print("[" + history[-1] + "]")
