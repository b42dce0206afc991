"""Wrong: the counter goes back to 0 on reaching six, so a run of 11 or 17 ends on five."""


def scan(board: list[list[str]], r: int, c: int, dr: int, dc: int) -> str:
    colour, count = "0", 0
    while True:
        inside = 0 <= r < 19 and c < 19
        here = board[r][c] if inside else "edge"
        if here != colour:
            if count == 5 and colour != "0":
                return f"{colour}\n{r - 5 * dr + 1} {c - 5 * dc + 1}"
            colour, count = here, 0
        if not inside:
            return ""
        count += 1
        if count == 6:
            count = 0
        r, c = r + dr, c + dc


LINES = [
    line
    for i in range(19)
    for line in [(i, 0, 0, 1), (0, i, 1, 0), (i, 0, 1, 1), (0, i, 1, 1), (i, 0, -1, 1), (18, i, -1, 1)]
]
for _ in range(int(input())):
    board = [input().split() for _ in range(19)]
    print(next(filter(None, (scan(board, *line) for line in LINES)), "0"))
