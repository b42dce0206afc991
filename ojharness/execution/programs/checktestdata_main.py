"""The main file of a Checktestdata validator: translates script.ctd into Python, and runs that.

It is never imported. A copy runs confined, beside the script and the library, since merely parsing a script
can take any time and memory. With --translate it replaces itself by the translation, which starts sooner.
"""

import sys
from pathlib import Path


def translation(folder: Path) -> str:
    sys.path.insert(0, str(folder))
    from checktestdata import parser, tokenizer

    try:
        script = parser.parse(tokenizer.tokenize((folder / "script.ctd").read_bytes()))
        code: str = script.python_code(standalone=True)
    except (
        parser.ParserException,
        tokenizer.EOFException,
        tokenizer.UnexpectedTokenException,
        tokenizer.UnknownTokenException,
        RecursionError,
    ) as error:
        sys.exit(f"it is not valid Checktestdata: {str(error) or 'it ends early'}")
    # A script takes no flags, and the library would take a group's for the name of the input.
    return "import sys; del sys.argv[1:]\n" + code


if __name__ == "__main__":
    own_file = Path(__file__)
    python = translation(own_file.parent)
    if sys.argv[1:] == ["--translate"]:
        own_file.write_text(python, encoding="utf-8")
    else:
        exec(compile(python, "script.ctd", "exec"))
