"""Other judges' conventions for checkers and interactors: how each is called, and how its reply is read.

    table              a row for each `Helper.protocol`: its files, its arguments and how to read its reply
    calling            runs a helper by its row
    reply              what a finished helper left, and the shared steps from that to a `Ruling`
    cms, hydro, dmoj   the functions that read each judge's replies

testlib's and Kattis's own protocols, which a spec may use too, are in `judging/helpers`.

A helper that crashes, passes a limit or says nothing that its convention knows is JE, also where its own
judge would give the submission WA.
"""
