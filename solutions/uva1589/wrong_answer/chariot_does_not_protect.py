"""Wrong: a chariot's ray stops before the first piece it meets, so black may take a protected piece."""

import sys


def paint(board: list[list[str]], r: int, c: int, marks: set[tuple[int, int]]) -> None:
    kind = board[r][c]
    for dr, dc in (0, 1), (0, -1), (1, 0), (-1, 0):
        i, j = r + dr, c + dc
        if kind == "H":
            if not board[i][j]:
                marks.update([(i + dr + dc, j + dc + dr), (i + dr - dc, j + dc - dr)])
            continue
        to_jump = 1 if kind == "C" else 0
        while 1 <= i <= 10 and 1 <= j <= 9 and to_jump >= 0:
            if kind == "R" and board[i][j]:
                break
            if to_jump == 0:
                marks.add((i, j))
            to_jump -= bool(board[i][j])
            i += dr
            j += dc


def main() -> None:
    words = iter(sys.stdin.read().split())
    while n := int(next(words)):
        x, y = int(next(words)), int(next(words))
        board = [[""] * 11 for _ in range(12)]
        pieces = [(next(words), int(next(words)), int(next(words))) for _ in range(n)]
        for kind, r, c in pieces:
            board[r][c] = kind
        marks: set[tuple[int, int]] = set()
        for _, r, c in pieces:
            paint(board, r, c, marks)
        left = {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)} - marks
        print("NO" if any(1 <= r <= 3 and 4 <= c <= 6 for r, c in left) else "YES")


main()
