"""The JSON Schema of problem.yaml, for editors. The loader is stricter: it also reads the contract."""

import json
from typing import Any

from ojharness.problems.formats.native.reader import LICENSES

SCHEMA_FILE = "problem.schema.json"

Schema = dict[str, Any]


def _value(description: str, *types: str, **more: Any) -> Schema:
    return {"description": description, "type": list(types or ["string"]), **more}


def _record(description: str, **properties: Schema) -> Schema:
    return _value(description, "object", "null", properties=properties, additionalProperties=False)


def _either(description: str, *forms: Schema) -> Schema:
    return {"description": description, "anyOf": list(forms)}


def _choice(description: str, *words: str) -> Schema:
    return {"description": description, "enum": list(words)}


def _text(description: str) -> Schema:
    """An editor's YAML reader takes `5` for a number and `NO` for a boolean; the judge keeps both as text."""
    return _value(description, "string", "number", "boolean")


def _program(description: str, **more: Schema) -> Schema:
    record = _record(
        description,
        program=_value("A source file or folder, relative to the spec."),
        protocol=_choice("How it is called; testlib by default.", "testlib", "kattis"),
        **more,
    )
    return _either(
        description,
        _value("A source file or folder, in the testlib protocol."),
        {**record, "required": ["program"]},
    )


def _domain() -> Schema:
    return _either(
        "A domain: lo..hi, A | B | C, or a mapping for strings, decimals and padded integers.",
        _text("lo..hi, or A | B | C."),
        _record(
            "A string, a decimal or a padded integer.",
            chars=_text("The characters of a word; a-z is a range."),
            text=_text("The characters of the rest of a line, besides spaces."),
            length=_text("A length or a range of lengths."),
            pattern=_text("A regular expression that a word matches in full."),
            integer=_text("lo..hi, for integers with leading zeros."),
            digits=_text("How many digits the zeros make up."),
            decimal=_text("lo..hi."),
            places=_text("How many decimal places, or a range."),
        ),
    )


def _contract(description: str, framing: dict[str, Schema], **more: Schema) -> Schema:
    return _record(
        description,
        cases=_record(
            "How the cases of a file are set apart.",
            **framing,
            blank_line=_choice("Where blank lines go.", "after", "between", "before"),
            label=_value('Text in front of each case, with k for its number: "Case #k:".'),
            label_line=_value("A label on a line of its own."),
        ),
        lines=_value(
            "The layout of one case, top to bottom: `n m`, `a[n]`, `edges[m]: u v`, `if x != 0: y`.", "array"
        ),
        values=_value(
            "The domain of each name. `u v: 1..n` declares two.", "object", additionalProperties=_domain()
        ),
        rules=_value(
            "distinct, sorted, permutation, tree, simple, connected, acyclic, parents, or a condition.",
            "array",
            items={"type": "string"},
        ),
        **more,
    )


def _group() -> Schema:
    counts = (
        _value("So many in each file.", "integer", minimum=1),
        _choice("As many as the contract allows.", "max"),
    )
    source = {
        "generator": _value("A function of generators.py, `default`, or a program, with any arguments."),
        "files": _value("How many files to make.", "integer", minimum=1),
        "cases": _either("Cases in each file; by default those that make a file of moderate size.", *counts),
        "args": _value("Parameters of the generator, or pins for the contract's.", "object"),
    }
    entry = _either(
        "One source of tests.",
        _value("A program with its own arguments, such as `gen.cpp 100 5`; or several, one on each line."),
        _record("A generator, and how often to call it.", **source),
    )
    limits = _record(
        "Narrower than the contract's, for this group.",
        count=_text("How many cases a file holds, as lo..hi."),
        total=_value("Bounds on sums over the cases, such as {n: 1000}.", "object"),
    )
    return _record(
        "A group of tests, stored in a folder of this name.",
        **{**source, "cases": _either("Cases in each file, or the group's limits on them.", *counts, limits)},
        generate=_either(
            "Sources, in place of the four keys above.", entry, _value("Several.", "array", items=entry)
        ),
        values=_value(
            "Domains within the contract's, for this group.", "object", additionalProperties=_domain()
        ),
        rules=_value(
            "Rules beside the contract's, for this group.", "array", "string", items={"type": "string"}
        ),
        advisory=_value("A failure is only a warning, unless --strict.", "boolean"),
        points=_value("What the group is worth.", "number", minimum=0),
        score=_choice("min: all or nothing. sum: each test has its share.", "min", "sum"),
        needs=_value("Earlier groups that must pass for this one to score.", "array", "string", "integer"),
    )


def schema() -> Schema:
    scores = _choice("The unit of a partial score.", "points", "fraction", "percent")
    modes = ("tokens", "lines", "exact")
    validator = _program("A program that accepts or refuses an input.")
    score = _value("A number, or a range such as 30..50.", "number", "string", "array")
    spec = _record(
        "A problem for the judge. Every key is optional.",
        format={"description": "The version of this format.", "const": 1},
        name=_text("The title."),
        source=_text("Where the problem comes from."),
        author=_value("Who wrote it.", "string", "array", items={"type": "string"}),
        license=_value(f"One of: {', '.join(LICENSES)}."),
        limits=_record(
            "For one run on one test.",
            time=_text("CPU time, such as 1s or 500ms; 2s by default."),
            memory=_text("Such as 64MiB; 256MiB by default."),
            output=_text("Such as 8MiB; 64MiB by default."),
        ),
        checker=_either(
            "How an output is judged; tokens by default.",
            _choice("A built-in comparison.", *modes),
            _record(
                "A built-in comparison with settings, or a Python function.",
                mode=_choice("What is compared.", *modes),
                float=_text("The absolute or relative error allowed."),
                absolute=_text("The absolute error allowed."),
                relative=_text("The relative error allowed."),
                ignore_case=_value("Whether letter case is ignored.", "boolean"),
                function=_value("file.py:function, called with the input, the output and the answer."),
            ),
            _program("A checker program.", scores=scores),
        ),
        validator=_either(
            "Programs that check inputs.", validator, _value("Several.", "array", items=validator)
        ),
        interactor=_program("The program that a solution talks to.", scores=scores),
        input=_contract(
            "The contract of the input.",
            {
                "count": _text(
                    "How many cases a file holds, as lo..hi, or the name of a value of the header."
                ),
                "until": _text("The closing line, or EOF. Without it, the count is the first line."),
                "total": _value("Bounds on sums over the cases, such as {n: 2e5}.", "object"),
            },
            header=_value("Lines that come once, before the cases, which may use their names.", "array"),
            check=_value("file.py:function, which returns None or why a case is illegal."),
        ),
        output=_contract("The layout of one case's answer.", {}),
        files=_record(
            "Files that the program uses in place of standard input and output.",
            input=_text("The name that it reads, such as sum.in."),
            output=_text("The name that it writes, such as sum.out."),
        ),
        function=_text(
            "The Python function that is called: a test is its arguments and its result, as JSON."
        ),
        tests=_value(
            "The test plan, in the order of judging.", "object", "null", additionalProperties=_group()
        ),
        expect=_value(
            "The scores of solutions, by their paths under solutions/<id>/.",
            "object",
            additionalProperties=_either("Its score.", score, _record("What it must get.", score=score)),
        ),
        reference=_value("The solution that gives the answers; reference.* by default."),
        testcases=_value("The folder of the tests, relative to the spec."),
    )
    return {"$schema": "http://json-schema.org/draft-07/schema#", "title": "problem.yaml", **spec}


def schema_bytes() -> bytes:
    return json.dumps(schema(), indent=1).encode() + b"\n"
