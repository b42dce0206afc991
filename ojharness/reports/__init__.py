"""Renders result records for a person or for another program. It decides no verdict.

A command returns a record from `ojharness.results`, and each format here is a view of it:

    terminal/                    drawn with rich
    html/                        a self-contained page, a student's feedback, or a booklet of statements
    as_json, as_junit, as_csv    for scripts, CI and spreadsheets
    gradebook, as_gradescope     a teacher's roster filled in, and Gradescope's results.json

`cli.output` chooses the formats from the flags, and writes them. Words and figures that several formats show
come from `wording`, `score_wording`, `feedback_wording` and `class_figures`, so that the formats agree.

Invariants:

- The JSON is the record, field for field. So a field is public, and a new fact starts in `results`.
- Text from programs, statements and file names is a stranger's. Each format escapes it, so that it stays text
  and never becomes markup or a terminal's control code.
- What a student sees is made from a `Feedback` record, and never from the teacher's result.
"""
