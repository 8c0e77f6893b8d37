"""What `syntaxlab run` skips, and what it runs at one time."""

import json
import os
import shutil
import threading

import pytest
import yaml

from syntaxlab import UserError, stages
from syntaxlab.commands import running
from syntaxlab.commands.overlapping import side_by_side
from syntaxlab.stages import forecast
from syntaxlab.study import open_study, run_study
from tests.helpers import ROOT
from tests.test_scans import study_file  # noqa: F401


def test_each_notebook_is_sealed():
    digests = {path.name: running.code_digest(path) for path in (ROOT / "notebooks").glob("*.ipynb")}
    assert not [name for name, (now, then) in digests.items() if now != then], "Run python -m tests.seal"


@pytest.fixture
def runs(tmp_path, monkeypatch):
    """A function that runs a study without executing its notebooks, and says whether it would have."""
    executed = []

    def execute(notebook, copy, parameters, **streams):
        executed.append(notebook)
        copy.parent.mkdir(exist_ok=True)
        shutil.copy(notebook, copy)
        (copy.parent.parent / "report.html").write_text("report")

    monkeypatch.setattr(running, "execute", execute)
    (tmp_path / "params/texts").mkdir(parents=True)
    (tmp_path / "params/texts/1900.txt").write_text("We met.")
    (tmp_path / "params/1950.txt").write_text("We met again.")
    (tmp_path / "params/s.yml").write_text(
        yaml.safe_dump(
            {"corpora": {"A": {"source": ["te*s", "1950.txt"], "language": "en"}}, "notebooks": ["01_prepare_corpus"]}
        )
    )

    def run(**options):
        executed.clear()
        run_study(tmp_path / "params/s.yml", out=tmp_path / "run", **options)
        return bool(executed)

    assert run() and not run()
    return run


@pytest.mark.parametrize("name", ["params/texts/1901.txt", "params/metadata.csv", "run/review/A.shall.csv"])
def test_a_new_text_or_answer_is_a_change(runs, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("new")
    assert runs() and not runs()


def test_so_is_an_edit_that_keeps_the_size_and_time_a_lost_result_and_a_setting(runs, tmp_path):
    before = (path := tmp_path / "params/texts/1900.txt").stat()
    path.write_text("We ate.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert runs()
    (tmp_path / "run/report.html").unlink()
    assert runs() and runs(again=True) and runs(settings={"seed": 5}) and not runs(settings={"seed": 5})


def test_an_edited_notebook_always_runs(runs, tmp_path):
    content = json.loads((ROOT / "notebooks/01_prepare_corpus.ipynb").read_bytes())
    next(cell for cell in content["cells"][::-1] if cell["cell_type"] == "code")["source"] = "open('mine.csv')"
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/01_prepare_corpus.ipynb").write_text(json.dumps(content))
    assert runs() and runs()


def test_jobs_overlap_but_are_shown_in_turn(capsys):
    both, ended = threading.Barrier(2, timeout=20), []

    def job(name):
        def work(out, err):
            print(name, list(ended) if name == "b" else "", file=out)
            if name != "b":
                both.wait()
            ended.append(name)

        return work

    side_by_side({name: job(name) for name in "abc"}, {"c": "", "a": "", "b": "a"})
    first, second, third = capsys.readouterr().out.splitlines()
    assert (first, second[0], third) == ("a ", "b", "c ") and "'a'" in second


def test_a_failure_is_raised_in_its_turn_and_ends_the_rest():
    ran = []

    def fail(out, err):
        raise UserError("bad")

    jobs = {"a": lambda *_: ran.append("a"), "b": fail, "c": lambda *_: ran.append("c")}
    with pytest.raises(UserError, match="bad"):
        side_by_side(jobs, {"b": "", "a": "", "c": "b"})
    assert ran == ["a"]


def test_two_notebooks_at_a_time_give_one_report_of_both(study_file, monkeypatch, capsys):  # noqa: F811
    monkeypatch.setattr(running, "_has_room", lambda study: True)
    monkeypatch.setattr(running, "core_count", lambda: 2)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    names = ["05_parse_and_measure", "09_count_constructions", "10_discover"]
    options = {"out": study_file.parent / "two", "settings": {"notebooks": names, "constructions": ["shall"]}}
    study = open_study(study_file, **options)
    stages.draw_sample(study, stages.read_sentences(study).sentences)
    run_study(study_file, **options)
    page, printed = (study.folder / "report.html").read_text("utf-8"), capsys.readouterr().out
    assert "shall" in page and "nobody asked about" in page and "The shape of" in page
    assert (
        printed.index("Estimate: parsing")
        < printed.index("[2/3]")
        < printed.index("tokens of")
        < printed.index("[3/3]")
    )
    run_study(study_file, **options)
    assert capsys.readouterr().out.startswith("Nothing has changed")


def test_the_estimate_grows_with_the_sample_and_warns_of_a_full_disk(tmp_path, caplog):
    for size in (100, "all"):
        study = open_study(out=tmp_path, settings={"per_cell": size})
        forecast.forecast_study(study, {"A": 10**13}, {"A": ["starter-biaffine"]})
    whole, warning = caplog.messages[-2:]
    days = [int(text.split("roughly ")[1].split()[0].replace(",", "")) for text in (caplog.messages[0], whole)]
    assert days[1] > 5 * days[0] and "GB of disk" in whole and "Free some space" in warning
