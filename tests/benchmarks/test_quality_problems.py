"""The layout of the quality benchmark's own problems. `--check` runs them."""

from benchmarks.quality.problem_set import ALSO_RIGHT, HELD_OUT, KINDS, PROBLEMS, TUNING, read_programs


def test_there_are_sixty_problems_and_a_third_are_held_out():
    tuning, held_out = (
        {program.problem.name for program in read_programs(PROBLEMS / part)} for part in (TUNING, HELD_OUT)
    )
    assert not tuning & held_out
    assert len(tuning | held_out) >= 60
    assert len(held_out) >= len(tuning | held_out) // 3


def test_each_problem_has_answers_and_labelled_wrong_programs():
    programs = [*read_programs(PROBLEMS / TUNING), *read_programs(PROBLEMS / HELD_OUT)]
    wrong = [program for program in programs if program.kind != ALSO_RIGHT]
    assert [program.name for program in wrong if program.kind not in KINDS] == []
    assert {program.problem.folder for program in wrong} == set(PROBLEMS.glob("*/*/"))
    samples = PROBLEMS.glob("*/*/samples/*.in")
    assert [sample for sample in samples if not sample.with_suffix(".ans").is_file()] == []
