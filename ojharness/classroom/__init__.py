"""Turns what a teacher downloads into programs to judge, and their results into marks and feedback.

    download --> hand-ins --> students --> programs --> marks --> feedback

1. A *download* (`download`) is a folder or a zip. It is sorted into *hand-ins*, each what one student or team
   sent, by the naming of its system (`systems/`).
2. `matching` gives each hand-in to the students of the `class_list` whose it surely is. That list comes from
   the *roster*, a gradebook's export. `doubts` finds the students whose work may lie elsewhere.
3. `reading` opens one hand-in, within limits. `entry_point` finds the *candidates*, the files that could
   start a program, and `project` the other files of each.
4. `marks` chooses among a student's candidates, has that one judged, and works out the mark.
5. `feedback/` makes the record of what that student is told.

`commands/grade` runs these steps for a class. `run --gradescope` runs the last three for one student.

Invariants:

- Nothing here guesses whose work something is. A hand-in that may be either of two students' is neither's.
- A student whose work may be unmatched or unread gets no mark, never a 0. So does one who met a JE.
- One student's broken or hostile archive spoils no other student's result.
- Of a hidden test, feedback holds only the name and the verdict. Pages are made from that record alone.
"""
