"""`compare`: many programs on one suite, with their shared faults, disagreements, timings and scores.

    inputs           the stored tests, or generated ones
    score_mode       under --score: the problem recast so that any number is a score, and every run needs one
    scoreboard       from the scores of single runs to ranks, pairs, and the inputs that differ most
    significance     whether the lead of one program over another could be chance
    disagreements    without answers or a checker: how the programs split
    timing           repeated runs of the right programs

Invariants of the scoreboard:

- A failed run is worse than any score. Where counting it as 0 would improve a total, there is no total.
- JE is neither a score nor a failure. Its input is left out of that program's pairs, and it has no rank.
"""
