"""The interactor. It talks to the solution on its standard streams, and exits with 0 to accept it."""

import sys
from pathlib import Path

MOST_QUESTIONS = 10

n, broken = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for asked in range(MOST_QUESTIONS + 1):
    sign, *rest = sys.stdin.buffer.readline().split() or [b""]
    if sign not in (b"?", b"!") or len(rest) != 1 or not rest[0].isdigit() or len(rest[0]) > 9:
        sys.exit("expected ? or !, and a version")
    version = int(rest[0])
    if not 1 <= version <= n:
        sys.exit(f"there is no version {version}")
    if sign == b"!":
        sys.exit(0 if version == broken else f"the first broken version is {broken}, not {version}")
    if asked < MOST_QUESTIONS:
        print("broken" if version >= broken else "fine", flush=True)
sys.exit(f"more than {MOST_QUESTIONS} questions")
