"""The Game: find a run of exactly five stones, and name the stone that it starts from."""

import sys

Point = tuple[int, int]
Stones = dict[Point, str]

SIZE = 19
# Right, down, falling and rising. Each leads away from the stone that the answer names.
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (-1, 1))


def find_five(stones: Stones) -> "Point | None":
    for (row, col), colour in stones.items():
        for down, right in DIRECTIONS:
            if stones.get((row - down, col - right)) == colour:
                continue  # The run starts further back, and is measured from there.
            length = 1
            while stones.get((row + length * down, col + length * right)) == colour:
                length += 1
            if length == 5:
                return row, col
    return None


def read_stones() -> Stones:
    """Keep only the stones: a point off the board then looks just like an empty one."""
    return {
        (row, col): colour
        for row in range(1, SIZE + 1)
        for col, colour in enumerate(sys.stdin.readline().split(), start=1)
        if colour != "0"
    }


def main() -> None:
    for _ in range(int(sys.stdin.readline())):
        stones = read_stones()
        start = find_five(stones)
        if start is None:
            print(0)
        else:
            print(stones[start])
            print(*start)


if __name__ == "__main__":
    main()
