import re

for _ in range(int(input())):
    w = input()
    for pattern, plural in [
        ("^man$", "men"),
        ("^child$", "children"),
        ("^mouse$", "mice"),
        ("^sheep$", "sheep"),
        ("(s|x|ch|sh)$", r"\1es"),
        ("([^aeiou])y$", r"\1ies"),
        ("$", "s"),
    ]:
        if re.search(pattern, w):
            print(re.sub(pattern, plural, w))
            break
