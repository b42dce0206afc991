"""The checker that a user is given to fill in, where several answers are right."""

from itertools import count

from ojharness.base.cache import cache_folder, write_atomically, writing_to_cache
from ojharness.errors import MachineFault

STUB = '''\
"""A checker for a problem with several right answers. Fill in `check`, and pass this file to --checker."""

import sys


def check(data, output, answer):
    """Call `reject` if the output is wrong. Each argument is a list of words.

    `data` is the input, `output` is what the program printed, and `answer` is one right output.
    """
    # For "print any two positive numbers that add up to n", it would be:
    #
    #     n = int(data[0])
    #     a, b = numbers(output, 2)
    #     if min(a, b) < 1 or a + b != n:
    #         reject(f"{a} and {b} are not two positive numbers that add up to {n}")
    raise NotImplementedError("fill in check() first")


def numbers(words, count):
    """The words as whole numbers. Rejects the output unless they are just so many."""
    if len(words) != count:
        reject(f"expected {count} numbers, got {len(words)} words")
    try:
        return [int(word) for word in words]
    except ValueError:
        reject("expected whole numbers")


def reject(reason):
    print(reason, file=sys.stderr)
    sys.exit(1)


def words_in(path):
    with open(path, errors="replace") as file:
        return file.read().split()


try:
    check(*map(words_in, sys.argv[1:4]))
except Exception as error:
    print(f"{type(error).__name__}: {error}", file=sys.stderr)
    sys.exit(3)  # The checker's own failure, which is no verdict on the program.
'''


def offer_of_stub() -> str:
    """The end of a message that asks for a checker. A stub that somebody has edited is left alone."""
    try:
        with writing_to_cache():
            for number in count(1):
                path = cache_folder("blobs") / f"checker{number if number > 1 else ''}.py"
                if not path.exists():
                    write_atomically(path, STUB.encode())
                if path.read_bytes() == STUB.encode():
                    break
    except MachineFault:
        return f". Here is a checker to fill in:\n\n{STUB}"
    return f". For a checker to fill in, copy {path}"
