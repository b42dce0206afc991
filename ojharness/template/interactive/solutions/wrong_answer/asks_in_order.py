"""Asks about one version after another, and so runs out of questions."""

for version in range(1, int(input()) + 1):
    print("?", version, flush=True)
    if input() == "broken":
        print("!", version, flush=True)
        break
