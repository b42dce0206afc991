"""Wrong: it follows the rule of Caro, in which a five with the other colour at both ends does not win."""

WINNING = {
    before + colour * 5 + after
    for colour, rival in (("1", "2"), ("2", "1"))
    for before, after in (("0", "0"), ("0", rival), (rival, "0"))
}
WIDTH = 21


def play() -> str:
    # Rows padded with empty points, so that each window is one slice.
    text = "0" * 6 * WIDTH + "".join(f"0{input().replace(' ', '')}0" for _ in range(19)) + "0" * 6 * WIDTH
    for at, colour in enumerate(text):
        for step in (1, WIDTH, WIDTH + 1, 1 - WIDTH) if colour != "0" else ():
            if text[at - step :: step][:7] in WINNING:
                return f"{colour}\n{at // WIDTH - 5} {at % WIDTH}"
    return "0"


for _ in range(int(input())):
    print(play())
