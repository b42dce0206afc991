"""Wrong: only lines longer than five are searched, which leaves out the diagonal of five in each corner."""

import re
import sys

SPAN = range(19)
LINES = [[(r, c) for c in SPAN] for r in SPAN] + [[(r, c) for r in SPAN] for c in SPAN]
LINES += [[(c + k, c) for c in SPAN if c + k in SPAN] for k in range(-18, 19)]
LINES += [[(k - c, c) for c in SPAN if k - c in SPAN] for k in range(37)]
LINES = [line for line in LINES if len(line) > 5]

digits = "".join(sys.stdin.read().split()[1:])
for offset in range(0, len(digits), 361):
    output = "0"
    for line in LINES:
        text = "".join(digits[offset + 19 * r + c] for r, c in line)
        for run in re.finditer("1+|2+", text):
            if len(run[0]) == 5:
                r, c = line[run.start()]
                output = f"{run[0][0]}\n{r + 1} {c + 1}"
    print(output)
