"""What earlier releases stored must keep opening. The fixtures are frozen: never make them again."""

import json
import shutil

import pandas as pd

from syntaxlab import stages
from syntaxlab.annotation import read_sheet
from syntaxlab.report import write_report
from syntaxlab.study import open_run, open_study
from tests.helpers import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


def test_a_run_folder_of_format_1_opens_whole_and_can_go_on(tmp_path):
    folder = shutil.copytree(FIXTURES / "run-1", tmp_path / "run")
    study = open_study(folder / "parameters-used.yml", out=folder)
    assert len(study.read("sentences")) == 660
    assert len(read_sheet(folder / "annotation" / "rising.xlsx").table) == 6
    stored, sample = study.read("metrics"), study.read("sample")
    assert set(sample.multiword) == {""}
    assert "Mann-Kendall" in write_report(open_run(folder)).read_text("utf-8")
    again = stages.measure(study, stages.parse(study, sample, stages.load_parsers(study))).table
    pd.testing.assert_frame_equal(again, stored, check_dtype=False)
    assert json.loads((folder / "manifest.json").read_text())["format"] == 3
