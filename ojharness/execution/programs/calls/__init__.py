"""Turns a Python file that defines a function into a program that calls it.

`wrapping.with_driver` gives an ordinary `Source` whose main file is a copy of `driver`. The driver reads one
test's arguments, loads the user's file, calls the function, and writes the result as JSON. `nodes` builds
linked lists and trees for it, and `usual_names` lists what a file may use without importing it.
`solution_class` reads source text to tell whether a file is meant to be called where no function is named.

Invariants:

- `driver` and `nodes` run in the jail, under any Python from 3.8 on. They import nothing of ours.
- The driver is given the arguments only. `judging/calls/` compares the result, outside the jail.
- The user's text is not changed, so its lines keep their numbers.
- No source is parsed here. It is only scanned, in linear time.
"""
