# edge: takes a version with trailing zeros for a newer one
import sys


def parse(version):
    return [int(x) for x in version.split(".")]


for line in sys.stdin:
    a, b = map(parse, line.split())
    print("older" if a < b else "newer" if a > b else "same")
