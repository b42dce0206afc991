# precision: multiplies the position as a complex number, whose parts are doubles
n, k = map(int, input().split())
s = input()


def run(times):
    x = y = 0
    dx, dy = 0, 1
    for c in s * times:
        if c == "F":
            x, y = x + dx, y + dy
        elif c == "L":
            dx, dy = -dy, dx
        else:
            dx, dy = dy, -dx
    return x, y


if (s.count("L") - s.count("R")) % 4 == 0:
    x, y = run(1)
    z = complex(x, y) * k
    print(int(z.real), int(z.imag))
else:
    print(*run(k % 4))
