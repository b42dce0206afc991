"""Wrong: IndexError stands in for a bounds check, but index -1 raises none: it reads the far edge."""


def stone(board: list[list[str]], row: int, col: int) -> str:
    try:
        return board[row][col]
    except IndexError:
        return "0"


def judge(board: list[list[str]]) -> None:
    for row, stones in enumerate(board):
        for col, colour in enumerate(stones):
            if colour == "0":
                continue
            for down, right in (0, 1), (1, 0), (1, 1), (-1, 1):
                seen = "".join(stone(board, row + k * down, col + k * right) for k in range(-1, 6))
                if seen[1:6] == colour * 5 and colour not in (seen[0], seen[6]):
                    print(colour)
                    print(row + 1, col + 1)
                    return
    print(0)


for _ in range(int(input())):
    judge([input().split() for _ in range(19)])
