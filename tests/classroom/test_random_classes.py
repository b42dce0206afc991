"""Seeded classes with overlapping names, teams and stray files, in each layout."""

import csv
import random
from dataclasses import dataclass, field
from pathlib import Path

import pytest

import ojharness
from ojharness.classroom.download import open_download
from ojharness.classroom.matching import match
from ojharness.classroom.roster import read_roster
from ojharness.execution.programs.languages import load_languages
from tests.classroom.classes import LAYOUTS, ZERO, sum_problem, zipped
from tests.support import SUM, SUM_OF_POSITIVES

pytestmark = pytest.mark.usefixtures("here")

FIRST_NAMES = ("Ann", "Anna", "Maria", "Jose", "José", "Maria Jose", "Kim", "Lee", "Wei")
LAST_NAMES = ("Lee", "Kim", "Garcia", "Garcia Lopez", "Lopez", "Li", "Ann")
TEAM_NAMES = ("Team 1", "Team 11", "Group B", "Owls", "Lee", "Red Pandas")
PROGRAMS = {SUM: 100, SUM_OF_POSITIVES: 50, ZERO: 0}


@dataclass(eq=False)
class Person:
    id: int
    first: str
    last: str
    user: str
    team: str = ""

    @property
    def name(self):
        return f"{self.first} {self.last}"


@dataclass
class Upload:
    authors: list
    program: str
    is_clear: bool  # Whether its name and the roster leave no doubt about all its authors.
    path: str = ""


@dataclass
class Course:
    """A class, and the truth about it. A tidy one has only clear uploads and harmless strays."""

    layout: str
    seed: int
    people: list = field(default_factory=list)
    uploads: list = field(default_factory=list)

    def __post_init__(self):
        self.rng = rng = random.Random(f"{self.layout} {self.seed}")
        self.is_tidy = self.seed % 3 == 0
        for id in rng.sample(range(101, 125), rng.randint(6, 10)):
            first, last = rng.choice(FIRST_NAMES), rng.choice(LAST_NAMES)
            user = (
                f"{rng.choice((first[0], first))}{last.split()[0]}".lower().replace(" ", "").replace("é", "e")
            )
            while any(one.user == user for one in self.people):
                user += rng.choice(("2", "-1", "-dev"))
            self.people.append(Person(id, first, last, user))
        self.lists_teams = rng.random() < 0.5 or self.is_tidy
        alone = rng.sample(self.people, len(self.people))
        for team in rng.sample(TEAM_NAMES, rng.choice((0, 0, 1, 2))):
            if not any(one.user == team.lower() for one in self.people):
                self._add_team(team, [alone.pop(), alone.pop()])
        for number, person in enumerate(alone):
            if number < 2 or rng.random() < 0.7:
                self._add_single(person, is_clear=self.is_tidy or number == 0 or rng.random() < 0.6)

    def _add(self, authors, name, is_clear):
        if all(one.path.casefold() != name.casefold() for one in self.uploads):
            self.uploads.append(Upload(authors, self.rng.choice(list(PROGRAMS)), is_clear, name))

    def _add_team(self, team, members):
        for member in members:
            member.team = team
        names = {
            "canvas": f"{team.lower().replace(' ', '')}_{members[0].id}_{self.rng.randrange(9999)}_a.py",
            "moodle": f"{team}_{self.rng.choice(self.people).id}_assignsubmission_file/a.py",
            "blackboard": f"Lab_{team}_attempt_2026-10-09-14-03-22_a.py",
            "github": f"lab-1-{team.lower().replace(' ', '-')}/a.py",
            "plain": f"{team}/a.py",
        }
        self._add(members, names[self.layout], self.lists_teams)

    def _add_single(self, one, is_clear):
        names = {
            "canvas": [
                f"{one.last}{one.first}_{one.id}_{self.rng.randrange(9999)}_a.py".lower().replace(" ", "")
            ],
            "moodle": [f"{one.name}_{one.id}_assignsubmission_file/a.py"],
            "blackboard": [f"Lab_{one.user}_attempt_2026-10-09-14-03-22_a.py"],
            "github": [f"lab-1-{one.user}/a.py"],
            "plain": [f"{one.id}/a.py", f"{one.name} {one.id} hw1/a.py", f"{one.id}_{one.user}/a.py"],
        }
        if is_clear:
            self._add([one], self.rng.choice(names[self.layout]), is_clear=True)
        elif self.layout == "github":
            self._add([one], f"lab-1-{one.user}-old{one.id}/a.py", is_clear=False)
        else:  # In a system's download, these came by mail.
            labels = [one.name, f"{one.last}, {one.first}", f"{one.name} Diaz", f"coder{one.id}x", one.first]
            self._add([one], self.rng.choice(labels) + self.rng.choice(("/a.py", ".py")), is_clear=False)

    def write(self):
        files = {one.path: f"{one.program}# {number}\n" for number, one in enumerate(self.uploads)}
        files |= dict.fromkeys(["rubric.pdf", "README.md", ".DS_Store"], "")
        if not self.is_tidy and self.rng.random() < 0.3:
            files["model.py"] = SUM
        Path("class.zip").write_bytes(zipped(files))
        with open("roster.csv", "w", newline="", encoding="utf-8") as file:
            id_heading, prefix = ("Identifier", "Participant ") if self.layout == "moodle" else ("ID", "")
            rows = [[f"{prefix}{one.id}", one.name, one.user, one.team] for one in self.people]
            rows = [[id_heading, "Name", "Username", "Group"], *rows]
            csv.writer(file).writerows(row[: 3 + self.lists_teams] for row in rows)

    def upload_of(self, person):
        return next((one for one in self.uploads if person in one.authors), None)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nobody_gets_anothers_work_or_a_zero_for_work_that_was_handed_in(layout):
    languages, seen = load_languages(), set()
    for seed in range(60):
        (course := Course(layout, seed)).write()
        with open_download(Path("class.zip"), languages, (), layout) as download:
            students, _ = match(download, read_roster(Path("roster.csv")))
        for person, student in zip(course.people, students, strict=True):
            upload, where = course.upload_of(person), f"seed {seed}: {person}"
            if student.hand_in:
                assert upload and student.hand_in.entries == (upload.path.partition("/")[0],), where
            elif upload:
                assert student.doubt and not upload.is_clear, where
            elif course.is_tidy:
                assert not student.doubt, where
            seen.add((bool(upload), bool(student.hand_in), bool(student.doubt) and not student.hand_in))
    assert seen == {(True, True, False), (True, False, True), (False, False, True), (False, False, False)}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", [0, 1])
def test_the_gradebook_has_each_students_own_mark_or_a_reason(layout, seed):
    sum_problem()
    (course := Course(layout, seed)).write()
    ojharness.grade("sum", "class.zip", roster="roster.csv", csv="marks.csv", layout=layout, groups=False)
    _, *rows = csv.reader(Path("marks.csv").read_text(encoding="utf-8-sig").splitlines())
    for person, (*_, mark, status) in zip(course.people, rows, strict=True):
        upload = course.upload_of(person)
        if mark or course.is_tidy or (upload and upload.is_clear):
            assert mark == str(PROGRAMS[upload.program] if upload else 0), person
            assert status.startswith("missing") == (upload is None), person
        else:
            assert status.startswith("no mark: "), person
