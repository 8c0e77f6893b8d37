"""A program written against any release must keep working. The files in fixtures/released are frozen.

The columns of the tables are checked where the notebooks run, with `released.lost_columns`.
"""

import json

import pytest

from tests import released

POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


@pytest.fixture(params=released.RELEASES, ids=lambda path: path.stem)
def then(request):
    return json.loads(request.param.read_text("utf-8"))


def breaks(old, new):
    """The arguments because of which a call that fitted the old signature may not fit the new one."""
    arguments = {name: (kind, default) for name, kind, default in new}
    before, after = ([name for name, kind, _ in one if kind in POSITIONAL] for one in (old, new))
    gone = [name for name, _, _ in old if name not in arguments]
    moved = [name for at, name in enumerate(before) if after[at : at + 1] != [name]]
    defaults = [
        (name, default, arguments.get(name, (None, None))[1]) for name, _, default in old if default is not None
    ]
    changed = [name for name, then, now in defaults if now != then and (then != "<factory>" or now is None)]
    known = {name for name, _, _ in old}
    needed = [name for name, kind, default in new if name not in known and default is None and "VAR" not in kind]
    return sorted({*gone, *moved, *changed, *needed})


def test_what_counts_as_a_break():
    def old(a, b=1, *, c=2): ...
    def longer(a, b=1, d=3, *, c=2, e=4, **more): ...
    def worse(b, a, e, *, f=2): ...

    assert breaks(released.signature(old), released.signature(longer)) == []
    assert breaks(released.signature(old), released.signature(worse)) == ["a", "b", "c", "e"]


def test_names_and_signatures_stay(then):
    now = released.python()
    assert [name for name in then["python"] if name not in now] == []
    broken = {name: breaks(old, now[name] or []) for name, old in then["python"].items() if old}
    assert {name: arguments for name, arguments in broken.items() if arguments} == {}


def test_commands_and_flags_stay(then):
    now = released.commands()
    for flag, (*old, choices) in then["commands"].items():
        assert now[flag][:3] == old, flag
        assert set(choices) <= set(now[flag][3]), flag
    added = [flag for flag in now if flag not in then["commands"] and f"{flag.split()[0]} -h" in then["commands"]]
    assert [flag for flag in added if now[flag][0]] == []  # an old command has no new flag that is required


def test_parameter_keys_and_defaults_stay(then):
    now = released.parameters()
    for key, old in then["parameters"].items():
        assert key in now
        assert now[key] == (now[key] | old if isinstance(old, dict) and old else old), key  # a section may gain keys
