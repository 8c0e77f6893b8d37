"""A stored result is reused under its step's version, so a step's output may change only together with that number.

After raising a number in syntaxlab/steps/versions.py, put the new pair that the failure shows into fixtures/steps.json.
"""

import json
import shutil

import pandas as pd
import pytest

import syntaxlab as sl
from syntaxlab import historical, stages
from syntaxlab._io.hashing import digest_files, digest_value
from syntaxlab.calls.parser_errors import held_out_tokens
from syntaxlab.historical.evidence import evidence_of
from syntaxlab.parsers.dependency_parsing import Parsing, sentence_rows
from syntaxlab.parsers.held_out import HeldOut
from syntaxlab.parsers.registry import load_text_model
from syntaxlab.query.choices import choice_of
from syntaxlab.steps.store import Store
from syntaxlab.steps.versions import VERSIONS
from syntaxlab.study import open_study
from tests import test_constructions
from tests.helpers import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
TEXT = "The bill was passed. Mr. Lee didn't sign it, and we left.\n\nThey are building a house (in town)."


def digest(folder, root):
    """Of the shards' cells, without what differs between computers: paths, and the last digits."""
    tables = (pd.read_parquet(path).drop(columns="probabilities", errors="ignore") for path in folder.iterdir())
    texts = (table.to_json(orient="split", index=False, double_precision=4) for table in tables)
    return digest_value(sorted(text.replace(json.dumps(str(root))[1:-1].replace("/", "\\/"), "") for text in texts))


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    root = tmp_path_factory.mktemp("steps")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SYNTAXLAB_MIXED_PRECISION", "0")
        patch.setenv("SYNTAXLAB_CACHE", str(root))
        trees = sl.parse(pd.DataFrame({"date": [1900], "speaker": "Ann Lee", "text": TEXT}), language="en")
        model = load_text_model("starter", language="en", device="cpu")
        Parsing("", lambda: model, store=Store(root / "shards")).tags(sentence_rows(next(model.segment([TEXT])), "123"))
        test_constructions.write_corpus(root)
        study = test_constructions.prepared(root, more_metrics=True)
        stages.measure(study, stages.parse(study, study.read("sample"), stages.load_parsers(study)))
        folder = shutil.copytree(FIXTURES / "run-3", root / "early")
        early = open_study(folder / "early.yml", out=folder / "run")
        shutil.rmtree(early.folder / "shards", ignore_errors=True)
        historical.PreparedTreebank(early)
        historical.parse_books(early)
        evidence_of(counts := historical.Counts(early))
        next(iter(counts.reviews())).write_sheet()
        len(sl.read(FIXTURES / "mark-2.psd").dependencies)
        index = digest_files((root / "search").iterdir())
        choice = choice_of({"do": "do-not", "no do": "verb-not"}, bracketed=True)
        held_out_tokens(HeldOut(FIXTURES / "held-out-1", "letters", 537), [choice])
    folders = [*(root / "shards").iterdir(), study.folder / "shards/measure"]
    folders += [*(early.folder / "shards").iterdir()]
    lines = [line.rpartition("\t")[0] or line for line in trees.path.read_text("utf-8").splitlines()]
    found = {"trees": digest_value(lines), "index": index}
    return found | {folder.name: digest(folder, root) for folder in folders}


@pytest.mark.parametrize("step", VERSIONS)
def test_a_step_whose_output_changes_has_a_new_version(outputs, step):
    stored, now = json.loads((FIXTURES / "steps.json").read_text()).get(step), [VERSIONS[step], outputs[step][:12]]
    assert now == stored, f"The output of {step} differs. Raise its version, and then store the new pair: {now}"
