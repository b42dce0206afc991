"""Wrong: a run is judged when the colour changes, so one that reaches the end of its line never is."""

from collections import defaultdict

lines = defaultdict(list)
for c in range(19):
    for r in range(19):
        for name in f"row {r}", f"col {c}", f"fall {r - c}", f"rise {r + c}":
            lines[name].append((r, c))

for _ in range(int(input())):
    board = [input().split() for _ in range(19)]
    answer = "0"
    for line in lines.values():
        first = 0
        for i, (r, c) in enumerate(line):
            top, left = line[first]
            if board[r][c] != board[top][left]:
                if i - first == 5 and board[top][left] != "0":
                    answer = f"{board[top][left]}\n{top + 1} {left + 1}"
                first = i
    print(answer)
