"""A change of code never reuses a shard, and a new figure never repeats a parse."""

import shutil
from functools import partial

import grimp
import pandas as pd
import pytest

from syntaxlab import hashing
from syntaxlab.stages.constituency import books, counting, reviewing, treebank
from syntaxlab.stages.constituency import parsing as brackets
from syntaxlab.stages.dependency import extraction, measuring, parsing, tagging
from syntaxlab.study.shards import Stored
from syntaxlab.study.workers import WithModel
from tests.helpers import ROOT, Chain

STEPS = [extraction, tagging, parsing, measuring, books, treebank, brackets, counting, reviewing]


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.__name__.removeprefix("syntaxlab.stages."))
def test_a_key_covers_every_module_that_its_step_imports(step):
    graph = grimp.build_graph("syntaxlab", cache_dir=None)
    graph.remove_import(importer="syntaxlab.study", imported="syntaxlab.commands.running")
    files = (path.relative_to(ROOT).with_suffix("").as_posix() for path in hashing.code_files(step.__name__))
    covered = {name.removesuffix("/__init__").replace("/", ".") for name in files}
    assert graph.find_upstream_modules(step.__name__) - covered == set()
    assert [name for name in covered if name.split(".")[1:2] in (["views"], ["report"], ["cli"])] == []


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the package's code, from which the keys are made."""
    ignored = shutil.ignore_patterns("starters", "__pycache__")
    monkeypatch.setattr(hashing, "_PACKAGE", shutil.copytree(ROOT / "syntaxlab", tmp_path / "copy", ignore=ignored))
    yield hashing._PACKAGE
    hashing._digest_module.cache_clear()


@pytest.mark.parametrize(
    ("changed", "parsed_again", "measured_again"),
    [
        ("dependency/rows.py", True, True),
        ("stages/dependency/new_step.py", True, True),
        ("names.py", True, True),
        ("parsers/Loopback.java", True, True),
        ("models/stackptr.py", True, True),
        ("metrics/kernels.py", False, True),
        ("views/new_figure.py", False, False),
        ("views/chart.py", False, False),
        ("report/report.html.jinja", False, False),
        ("trends/grid.py", False, False),
    ],
)
def test_which_changes_repeat_the_work(package, tmp_path, changed, parsed_again, measured_again):
    row = {"sent_id": "s", "text": "We met", "words": ["We", "met"], "tags": ["X", "X"]}
    shard = pd.DataFrame([row | {"heads": [2, 0], "relations": ["nsubj", "root"]}])

    def computed():
        hashing._digest_module.cache_clear()
        functions = WithModel(parsing._parse, Chain()), partial(measuring._measure, {})
        steps = [Stored(function, folder=tmp_path / str(at), recipe=1) for at, function in enumerate(functions)]
        return [bool(list(step.map([shard]))) and not step.reused for step in steps]

    assert computed() == [True, True]
    with (package / changed).open("a") as file:
        file.write("# changed\n")
    assert computed() == [parsed_again, measured_again]
