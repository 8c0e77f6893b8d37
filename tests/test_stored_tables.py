"""Tables that a stage keeps for a rerun."""

import pandas as pd

from syntaxlab.stages.stored import Stored
from syntaxlab.study import open_study
from tests.letters import write_early_study


def test_a_slow_table_is_made_once_and_again_when_its_file_is_damaged(tmp_path):
    study, made = open_study(write_early_study(tmp_path), out=tmp_path / "run"), []

    def table():
        return Stored(study, "trends").table("slow", lambda: made.append(1) or pd.DataFrame({"year": [1600]}))

    assert table().year.tolist() == table().year.tolist() == [1600] and len(made) == 1
    next((study.folder / "shards/findings").rglob("*.parquet")).write_bytes(b"PAR1")
    assert table().year.tolist() == [1600] and len(made) == 2
