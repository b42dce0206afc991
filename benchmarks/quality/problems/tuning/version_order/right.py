import sys


def parse(version):
    parts = [int(x) for x in version.split(".")]
    return parts + [0] * (5 - len(parts))


for line in sys.stdin:
    a, b = map(parse, line.split())
    print("older" if a < b else "newer" if a > b else "same")
