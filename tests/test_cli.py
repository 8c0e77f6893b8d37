import subprocess
import sys

import pandas as pd
import pytest

from syntaxlab.cli import main
from syntaxlab.metrics import METRICS
from tests.helpers import conllu


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_help_loads_no_heavy_library():
    code = "import sys, syntaxlab.cli; syntaxlab.cli._parser(); print({'pandas', 'numba', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_measure(tmp_path, capsys):
    (tmp_path / "a.conllu").write_text(conllu(("ok", [2, 0]), ("loop", [0, 3, 2]), ("one", [0])))
    (tmp_path / "b.conllu").write_text(conllu(("", [0, 1]), ("long", [0, 1, 1, 1]), ("roots", [0, 0])))
    assert main(["measure", "a.conllu", "b.conllu", "--out", "m.csv", "--max-words", "3", "--problems", "p.csv"]) == 0
    table = pd.read_csv("m.csv")
    assert list(table) == ["sent_id", "length", *METRICS]
    assert list(table.sent_id) == ["ok", "one", "b.conllu:1"]
    assert list(pd.read_csv("p.csv").problem) == ["cycle", "one word", "over 3 words", "several roots"]
    assert "cycle: 1 sentence left out. The first is loop (a.conllu, line 6)" in capsys.readouterr().err


def test_bad_input_exits_2_and_loses_nothing(tmp_path, capsys):
    (tmp_path / "a.conllu").write_text("1 broken\n")
    (tmp_path / "m.csv").write_text("old")
    assert main(["measure", "a.conllu", "--out", "m.csv"]) == 2
    assert capsys.readouterr().err.startswith("a.conllu, line 1: ")
    assert main(["trends", "m.csv", "--out", "m.csv"]) == 2
    assert main(["trends", "missing.csv", "--out", "m.csv"]) == 2
    assert (tmp_path / "m.csv").read_text() == "old"


def test_trends(capsys):
    dates = [*range(1900, 1928), "", 1950]
    table = pd.DataFrame({"document": "d", "date": dates, "length": [6] * 29 + [9], "up": range(30), "flat": 1})
    table.to_csv("m.csv.gz", index=False)
    assert main(["trends", "m.csv.gz", "--method", "paper", "--out", "t.csv"]) == 0
    results = pd.read_csv("t.csv")
    assert list(results)[:8] == ["corpus", "parser", "metric", "length_bin", "trend", "p", "q", "slope"]
    assert results[["metric", "length_bin", "trend", "n"]].values.tolist() == [
        ["up", 5, "increasing", 28],
        ["flat", 5, "no trend", 28],
    ]
    report = capsys.readouterr().err
    assert "Tested 28 of 30 rows" in report
    assert "no date: 1 row; the first is row 30" in report

    options = ["--length-bins", "1", "--bin-width", "20", "--metrics", "up", "--method", "means"]
    assert main(["trends", "m.csv.gz", "--out", "t.csv", *options]) == 0
    assert pd.read_csv("t.csv")[["length_bin", "trend", "n"]].values.tolist() == [[1, "increasing", 29]]
