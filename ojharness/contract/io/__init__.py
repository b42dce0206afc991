"""From the text of a file to its cases, and back.

`reader.read` turns bytes into cases, which are plain dicts, or raises an `InputError` with a line and a
column. `writer.write` turns cases into bytes. Reading what was written gives the same cases, if they are
legal.

How a file is read

1. A `Cursor` splits the file into tokens. `read_frame` reads what lies around the cases: the header, the
   count or closing line, labels and totals. `read_case` reads one case, and `tokens` converts its values.
2. The reader of a case is built once for each contract, as nested closures. Each takes the cursor, the
   *record* (the dict being filled) and the *environment* (the latest value of each name, for counts and
   bounds). A `Depth` says how much they check.
3. Reading goes by tokens, and meanwhile appends to the cursor's *template* the spaces and line breaks that
   the layout calls for. The template filled with the tokens is the *clean* file. A strict read compares that
   with the real one, and `diagnosis` explains the first difference.

Invariants

- Faults are reported by stage: syntax, then domains, then rules, then the problem's `check`. To ensure that,
  a faulty file may be read again at a lesser depth.
- Fast paths convert a whole column or table at once. They give None on anything unusual, and the slow path,
  which goes value by value, then names the fault. So speed never changes a message.
- Inside, a fault is an `InputFault` at a token. It becomes an `InputError` on its way out.

A line with brackets or commas is taken whole, like free text. `read_pictured` cuts it, reads each piece as a
plain line, and puts the line's strict spelling in place of its first token.

`streaming/` checks a large file in little memory, with the same findings. `standalone/` prints a contract as
a validator program. `answers` uses the same readers on outputs, to split them by case.
"""
