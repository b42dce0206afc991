# rare_logic: packs a version into one number in base 1000, though a part can reach 9999
import sys


def parse(version):
    parts = [int(x) for x in version.split(".")]
    return sum(x * 1000 ** (4 - i) for i, x in enumerate(parts))


for line in sys.stdin:
    a, b = map(parse, line.split())
    print("older" if a < b else "newer" if a > b else "same")
