from msgspec.structs import replace

from ojharness.execution.launchers import COLD, warm_launcher
from ojharness.execution.variants import PLAIN, BuildVariant
from tests.execution.harness import language, output_of, source_of

PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
int main() {
#ifdef __OPTIMIZE__
    printf("optimised ");
#endif
#ifdef CHECKED
    printf("checked %s", getenv("MODE"));
#endif
}
"""


def test_a_variant_is_built_and_run_apart_from_the_plain_build():
    source = source_of("c", PROGRAM)
    checked = BuildVariant(added=("-DCHECKED",), dropped=("-O2",), environment=(("MODE", "slowly"),))
    assert [output_of(one.of(source)) for one in (PLAIN, checked, PLAIN)] == [
        "optimised ",
        "checked slowly",
        "optimised ",
    ]


def test_a_language_without_a_warm_launcher_starts_cold():
    assert warm_launcher(language("python")).is_warm
    assert warm_launcher(replace(language("c"), processes=True)) is COLD
