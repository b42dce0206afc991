from types import SimpleNamespace

from ojharness.execution.isolation import seccomp


def test_a_call_that_an_old_libseccomp_cannot_name_is_added_by_number():
    added = []
    old = SimpleNamespace(
        Arch=SimpleNamespace(NATIVE=0), resolve_syscall=lambda _, name: {"read": 0}.get(name, -1)
    )
    rules = SimpleNamespace(add_rule=lambda _, number: added.append(number))
    seccomp._add(old, rules, 0, "read stat64 landlock_restrict_self")
    assert added == [0, 446]
