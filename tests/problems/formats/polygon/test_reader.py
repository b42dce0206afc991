"""A small Polygon package, judged end to end."""

from tests.support import ADD, ONLY_SMALL, judge, write

POLYGON = """
    <problem short-name="add"><names><name language="english" value="Add"/></names>
    <judging input-file="" output-file=""><testset name="tests">
      <time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test sample="true" group="0" points="10"/>
        <test group="1" points="20"/><test group="1" points="30"/></tests>
      <groups><group name="0" points-policy="each-test"/>
        <group name="1" points-policy="complete-group">
          <dependencies><dependency group="0"/></dependencies></group></groups>
    </testset></judging>
    <assets><checker><source path="files/check.py" type="python.3"/></checker>
      <validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
      <solutions><solution tag="main"><source path="solutions/add.py" type="python.3"/></solution>
        <solution tag="wrong-answer"><source path="solutions/small.py" type="python.3"/></solution>
    </solutions></assets></problem>
"""


def test_a_polygon_package(here):
    write(
        {
            "p/problem.xml": POLYGON,
            "p/files/check.py": (
                "import sys\nsys.exit(open(sys.argv[2], "
                "'rb').read().split() != open(sys.argv[3], 'rb').read().split())\n"
            ),
            "p/files/val.py": "import sys\nassert '--group' in sys.argv\na, b = map(int, input().split())\n",
            "p/solutions/add.py": ADD,
            "p/solutions/small.py": ONLY_SMALL,
        }
    )
    for number in (1, 2, 3):
        write({f"p/tests/0{number}": f"{number} 1\n", f"p/tests/0{number}.a": f"{number + 1}\n"})
    outcome = judge("compare", "p", "--json")
    assert [(one["verdict"], one["score"]) for one in outcome.json["submissions"]] == [("AC", 60), ("WA", 10)]
    assert (outcome.code, outcome.json["time_limit_s"], judge("verify", "p").code) == (0, 1.5, 0)
    (here / "p/tests/02").unlink()
    assert "download the full Linux package" in judge("verify", "p").err
