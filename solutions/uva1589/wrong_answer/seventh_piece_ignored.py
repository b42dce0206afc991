"""Wrong: there are six slots, for two chariots, two horses and two cannons, but the general takes one too."""

import sys

SLOTS = 6


def attack(i: int, x: int, y: int, kinds: list[str], xs: list[int], ys: list[int]) -> bool:
    dx, dy = x - xs[i], y - ys[i]
    offsets = [(xs[j] - xs[i], ys[j] - ys[i]) for j in range(len(kinds))]
    if kinds[i] == "H":
        return abs(dx * dy) == 2 and (int(dx / 2), int(dy / 2)) not in offsets
    if (dx == 0) == (dy == 0):
        return False
    length = abs(dx + dy)
    inner = sum((k * dx // length, k * dy // length) in offsets for k in range(1, length))
    return inner == (kinds[i] == "C")


data = sys.stdin.read().split()
while data[0] != "0":
    n, gx, gy = map(int, data[:3])
    fields, data = data[3 : 3 + 3 * min(n, SLOTS)], data[3 + 3 * n :]
    kinds, xs, ys = fields[::3], list(map(int, fields[1::3])), list(map(int, fields[2::3]))
    dead = True
    for x, y in (gx, gy + 1), (gx, gy - 1), (gx + 1, gy), (gx - 1, gy):
        if 1 <= x <= 3 and 4 <= y <= 6:
            dead &= any(attack(i, x, y, kinds, xs, ys) for i in range(len(kinds)))
    print("YES" if dead else "NO")
