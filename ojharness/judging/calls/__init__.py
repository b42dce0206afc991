"""The judge's side of a function test. `execution/programs/calls/` has the program's side.

A called program meets its test as any other does, in `Batch`. Three things differ:

1. `arguments` reads the test's input, and the driver is given those values in one fixed form.
2. `endings` rules on a call that gave no result, and refuses an answer that is not JSON.
3. `results` compares the result with the answer as JSON values, unless the problem has its own checker.

Invariants:

- An input or an answer that is not JSON is JE and names its file, whatever the program does.
- The answer never reaches the program.
"""
