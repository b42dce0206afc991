"""The quality benchmark: whether a change to `judge stress` finds more faults or fewer.

Each problem has wrong programs, a right one, and a true contract that says which inputs are legal. Every
wrong program is searched against the right one in three ways, which differ in what the judge is told:

    samples     only the folder of samples
    statement   the statement, with its samples
    contract    the true contract, and the samples as tests

A search breaks a program if its counterexample keeps the true contract. Any other counterexample is illegal,
and one against a second right solution is a false accusation. Searches end after a number of files, so a busy
machine makes them slower and no shorter. They are repeated with several seeds, and the spread between those
is the noise that a difference must exceed. docs/quality.md is the manual.

    problem_set   reads the problems' folders
    staging       copies of them that hold only what one way may see
    worker        a process that loads one checkout's judge, and forks for each command
    judges        starts workers, and shares jobs among them
    searches      runs the searches, and says how each ended
    records       what is kept of each search, and the file that holds it
    figures       from records to figures and their noise
    comparison    two results side by side
    report        the tables
    soundness     `--check`
"""
