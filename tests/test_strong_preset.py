"""The preset `strong`: its encoder's vectors on disk, and the models that it gave in earlier releases."""

import pytest
import torch

from syntaxlab import UserError, historical
from syntaxlab.parsers.networks.folder import VECTORS, digest_model, read_card
from syntaxlab.parsers.networks.pretrained import Reader
from syntaxlab.parsers.networks.settings import Settings
from syntaxlab.parsers.training.vectors import keep_vectors
from syntaxlab.study import open_study
from tests.letters import TINY, write_early_study
from tests.treebank import write_encoder

BRIEF = TINY | {"epochs": 1}
#: What earlier versions meant by the preset, apart from what BRIEF sets.
EARLIER = {"0.6": {"made_clauses": 0, "one_subject": False}}
EARLIER["0.5"] = EARLIER["0.6"] | {"joined_share": 0.6, "muon": True, "repeat_rare": 1}


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("strong") / "encoder")


@pytest.fixture
def read(monkeypatch):
    """The sentences that an encoder has been given to remember."""
    sentences, encode = [], Reader.encode

    def noting(self, batch):
        sentences.extend(map(tuple, batch) if self.remember else ())
        return encode(self, batch)

    monkeypatch.setattr(Reader, "encode", noting)
    return sentences


def study_in(folder, encoder, settings, **changes):
    models = {"one": {"preset": "strong", "settings": BRIEF | {"encoder": str(encoder)} | settings}}
    return open_study(write_early_study(folder, models=models, **changes), out=folder / "run")


def test_only_sentences_without_stored_vectors_are_read(encoder, tmp_path, read):
    first, second = (Reader(Settings(encoder=str(encoder))).eval() for _ in range(2))
    first.remember = second.remember = True
    old, shared, new = ("we", "saw"), ("þe", "king", '"', "came"), ("he", "went", "not")
    keep_vectors(first, [old, shared, old], tmp_path)
    keep_vectors(second, [new, shared], tmp_path)
    assert read == [old, shared, new] and set(second.remembered) == {shared, new}
    for words, vectors in second.remembered.items():
        assert torch.allclose(vectors.float(), first.encode([words])[0], atol=0.01)


def test_vectors_whose_writing_was_interrupted_are_read_again(encoder, tmp_path, read):
    reader = Reader(Settings(encoder=str(encoder))).eval()
    reader.remember = True
    keep_vectors(reader, [("we", "saw")], tmp_path)
    next(tmp_path.glob("*.json")).unlink()
    keep_vectors(reader, [("we", "saw")], tmp_path)
    assert len(read) == 2


def test_the_folds_share_the_vectors_and_the_last_deletes_them(encoder, tmp_path, read, monkeypatch):
    monkeypatch.setattr(Reader, "_remember", lambda self, batch: remember_quietly(self, batch, read))
    study = study_in(tmp_path, encoder, {}, folds=2)
    historical.train(study)
    assert any((study.folder / "models" / VECTORS).rglob("*.npy"))
    evaluation = historical.Evaluation(study)
    folds, pooled = evaluation.folds(), evaluation.fold_queries().set_index("query")
    assert set(folds.fold) == {1, 2} and pooled.gold["do-subj"] == folds.gold[folds.measure == "do-subj"].sum() > 30
    assert read and len(read) == len(set(read))
    assert not (study.folder / "models" / VECTORS).exists()


def remember_quietly(reader, batch, read, remember=Reader._remember):
    """Each model reads its own development part."""
    count = len(read)
    remember(reader, batch)
    del read[count:]


@pytest.mark.parametrize("version", EARLIER)
def test_a_model_of_an_earlier_strong_preset_is_kept_and_its_folds_are_like_it(encoder, tmp_path, version):
    historical.train(study_in(tmp_path, encoder, EARLIER[version], folds=2))
    models = tmp_path / "run/models"
    before, study = digest_model(models / "one"), study_in(tmp_path, encoder, {}, folds=2)
    today = study.params.historical.models["one"].resolved
    assert today.repeat_rare == 2 and today.one_subject
    historical.train(study)
    historical.Evaluation(study).folds()
    assert digest_model(models / "one") == before
    assert read_card(models / "one.fold-2-of-2").settings == read_card(models / "one").settings
    with pytest.raises(UserError, match=r"was trained with dropout = 0\.05, but now it is 0\.3"):
        historical.train(study_in(tmp_path, encoder, {"dropout": 0.3}))
