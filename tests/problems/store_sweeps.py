"""Rewrites `testcases/<id>/sweep/` from the `sweep` generators: `python -m tests.problems.store_sweeps`."""

from tests.problems.bundled import ROOT, load

CASES_PER_FILE = {"uva1589": 40, "poj1970": 11}


def sweep_files(name: str) -> dict[str, str]:
    problem, per_file = load(name), CASES_PER_FILE[name]
    cases = list(problem.generators.sweep())
    files = {}
    for number, start in enumerate(range(0, len(cases), per_file), start=1):
        text = problem.text(cases[start : start + per_file])
        files.update({f"{number:02}.in": text, f"{number:02}.ans": problem.solve(text)})
    return files


def main() -> None:
    for name in CASES_PER_FILE:
        files, folder = sweep_files(name), ROOT / "testcases" / name / "sweep"
        for old in folder.iterdir():
            old.unlink()
        for file, text in files.items():
            (folder / file).write_text(text)


if __name__ == "__main__":
    main()
