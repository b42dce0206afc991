"""Wrong: a horse's jump is traced backward from its target, and the leg is taken to be next to the target."""

import sys

WAYS = (1, -1, 1j, -1j)


def unsafe(board: dict[complex, str], at: complex) -> bool:
    for way in WAYS:
        line = "".join(board.get(at + k * way, "") for k in range(1, 10))
        if line.startswith(("R", "G")) or line[1:].startswith("C"):
            return True
        if at + way not in board and any(board.get(at + way * jump) == "H" for jump in (2 + 1j, 2 - 1j)):
            return True
    return False


def main() -> None:
    words = sys.stdin.read().split()[::-1]

    def point() -> complex:
        return complex(int(words.pop()), int(words.pop()))

    while count := int(words.pop()):
        king = point()
        board = {at: kind for kind, at in [(words.pop(), point()) for _ in range(count)]}
        steps = [king + way for way in WAYS if abs(king + way - (2 + 5j)) < 1.5]
        print("YES" if all(unsafe(board, step) for step in steps) else "NO")


main()
