"""The checker. It returns True to accept an output, or the reason why it is wrong."""

import re


def check(given: str, output: str, answer: str) -> bool | str:
    words, is_prime = output.split(), answer.split() == ["-1"]
    if words == ["-1"]:
        return is_prime or "it says that there are no such factors, but there are"
    if len(words) != 2 or not all(re.fullmatch(r"[0-9]{1,10}", word) for word in words):
        return "expected two numbers, or -1"
    first, second = map(int, words)
    if min(first, second) < 2 or first * second != int(given):
        return f"{first} and {second} are not two factors of {int(given)}"
    return True
