done = []
live = 0
for _ in range(int(input())):
    p = input().split()
    if p[0] == "undo":
        live = max(0, live - 1)
    elif p[0] == "redo":
        live = min(len(done), live + 1)
    else:
        done[live:] = [p]
        live += 1
text = ""
for name, argument in done[:live]:
    text = text + argument if name == "type" else text[: max(0, len(text) - int(argument))]
print(f"[{text}]")
