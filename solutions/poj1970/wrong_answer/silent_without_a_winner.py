"""Wrong: nothing is printed for a board that nobody has won."""

for _ in range(int(input())):
    rows = [input().split() for _ in range(19)]
    for colour in "12":
        own = {(r + 1, c + 1) for r in range(19) for c in range(19) if rows[r][c] == colour}
        for r, c in own:
            for dr, dc in (0, 1), (1, 0), (1, 1), (-1, 1):
                window = [(r + k * dr, c + k * dc) in own for k in range(-1, 6)]
                if window == [False, True, True, True, True, True, False]:
                    print(colour)
                    print(r, c)
