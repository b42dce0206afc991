"""What a teacher downloads: whose files are whose, which is the program, and who is on the roster.

A *download* is sorted into *hand-ins* by the naming of its system. `matching` gives each hand-in to the
students of the `class_list` whose it surely is, and `doubts` finds those whose work may lie elsewhere.
`reading` opens one hand-in, within limits, and finds the programs in it.

Nothing here guesses. A hand-in that may be either of two students' is neither's, and a student whose work may
be unmatched or unread gets no mark, never a 0.
"""
