"""One step from books to a parser: the offer, the folds, the cache, and the errors that come with its tokens."""

import shutil
from pathlib import Path

import pytest

import syntaxlab as sl
from syntaxlab.calls import parser_errors
from syntaxlab.cli import main
from syntaxlab.parsers import early_english
from syntaxlab.parsers.constituency import ConstituencyParser
from syntaxlab.parsers.networks.folder import digest_model
from syntaxlab.parsers.training import measuring
from syntaxlab.parsers.training.made_clauses import made_clauses
from syntaxlab.penn.training_trees import normalise
from syntaxlab.study.historical_schema import Historical
from tests.letters import TINY, trees, write_books, write_letters
from tests.treebank import write_encoder

FIXTURES = Path(__file__).parent / "fixtures"
NEGATIVES = {"do": "do-not", "no do": "verb-not"}


@pytest.fixture
def books(tmp_path, monkeypatch):
    """With toy letters in the place of PCEEC2, a toy encoder, and an empty cache."""
    monkeypatch.setenv("SYNTAXLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(early_english, "TREEBANK", str(write_letters(tmp_path / "letters", texts=12, sentences=30)))
    monkeypatch.setattr(early_english, "credit", lambda _: "Terms: be kind.")
    return sl.read(write_books(tmp_path / "books", sentences=20), language="emode")


def test_the_offer_is_taken_and_an_interrupted_training_goes_on(books, tmp_path, monkeypatch, capsys):
    quick = early_english.PRESETS["quick"]
    changes = quick.changes | TINY | {"encoder": str(write_encoder(tmp_path / "encoder")), "quantize": False}
    monkeypatch.setitem(early_english.PRESETS, "quick", quick._replace(changes=changes | {"repeat_rare": 1}))
    with pytest.raises(sl.UserError, match=r"Terms: be kind.*quick takes up to an hour.*syntaxlab train"):
        sl.parse(books)
    folder = early_english.cached_folder("quick")
    assert not folder.exists()

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(measuring, "write_psd", interrupt)
        assert main(["train"]) == 130
    first, questions = digest_model(folder / "fold-1"), []
    capsys.readouterr()
    monkeypatch.setattr(early_english, "_answer", lambda question: questions.append(question) or "quick")
    parsed = sl.parse(books)
    assert "quick was begun" in questions[0] and "learns from" not in capsys.readouterr().out
    assert digest_model(folder / "fold-1") == first
    assert {path.name for path in folder.iterdir()} == {"fold-1", "fold-2", "held-out", "model.json"}

    one, other = ConstituencyParser(folder).folds
    assert not set(one.texts) & set(other.texts)
    gold, found = (sl.read(path).sentences for path in parsed.held_out.paths)
    assert len(gold) == 12 * 30 and " ".join(gold.words) == " ".join(found.words)
    change = sl.fit(sl.count(sl.parse(books), NEGATIVES))
    assert len(questions) == 1 and change.findings.errors_from.tolist() == ["letters of letters"]


def test_an_older_model_warns_until_one_command_has_measured_it(books, tmp_path, capsys):
    model = shutil.copytree(FIXTURES / "constituency-model-4", tmp_path / "old")
    before, letters = digest_model(model), tmp_path / "letters"
    assert "parser_errors" not in sl.count(sl.parse(books, model), NEGATIVES)
    assert f"syntaxlab train --measure {model}" in capsys.readouterr().err
    assert main(["train", "--measure", str(model), "--treebank", str(letters)]) == 0
    tokens = sl.count(parsed := sl.parse(books, model), NEGATIVES)
    assert tokens.parser_errors.str.startswith("letters of letters: new").all() and digest_model(model) == before
    measured = set(sl.read(parsed.held_out.paths[0]).sentences.document.str.lower())
    assert measured == {path.stem for path in letters.iterdir()} - set(ConstituencyParser(model).texts)


def test_held_out_trees_of_format_1_still_open(books, tmp_path):
    model = shutil.copytree(FIXTURES / "constituency-model-4", tmp_path / "old")
    shutil.copytree(FIXTURES / "held-out-1", model / "held-out")
    errors = sl.count(sl.parse(books, model), NEGATIVES).parser_errors[0]
    assert errors.startswith("letters of letters: new 20 0 0; old 0 34 0; false 0 0; words 537")


def test_questions_are_made_from_declaratives_and_indirect_questions():
    text = """( (CP-QUE-MAT (IP-SUB (MD May) (NP-SBJ (PRO we)) (VB go)) (. ?)))
    ( (IP-MAT (NP-SBJ (D The) (N king)) (VBD came) (. .)))
    ( (IP-MAT (ADVP (ADV Then)) (NP-SBJ (PRO he)) (VBD went) (. .)))
    ( (IP-MAT (NP-SBJ (PRO I)) (VBP ask) (CP-QUE-SUB (WNP-1 (WPRO what)) (C 0)
      (IP-SUB (NP-OB1 *T*-1) (NP-SBJ (PRO he)) (VBP saith)))))
    ( (IP-IMP (VBI Fear) (NP-OB1 (PRO him)) (. .)))
    ( (IP-MAT (NP-VOC (N Sir)) (NP-SBJ (PRO she)) (VBD sent) (NP-OB1 (D a) (N letter)) (. .)))
    """
    sentences = [normalise(tree, keep=None)[0] for tree in trees(text)]
    made = [one for seed in range(40) for one in made_clauses(sentences, share=1, seed=seed)]
    printed = {" ".join(str(one.tree()).split()) for one in made}
    assert printed >= {
        "( (IP-IMP (VBI Fear) (NP-OB1 (PRO him)) (NEG not) (. .)))",
        "( (IP-IMP (DOI Do) (NEG not) (VB fear) (NP-OB1 (PRO him)) (. .)))",
        "( (CP-QUE-MAT (IP-SUB (VBD came) (NP-SBJ (D the) (N king))) (. ?)))",
        "( (IP-MAT (ADVP (ADV Then)) (VBD went) (NP-SBJ (PRO he)) (. .)))",
        "( (CP-QUE-MAT (WNP-1 (WPRO what)) (IP-SUB (NP-OB1 *T*-1) (VBP saith) (NP-SBJ (PRO he))) (. ?)))",
        "( (CP-QUE-MAT (NP-VOC (N Sir)) (WNP-99 (WD what) (N letter)) "
        "(IP-SUB (NP-OB1 *T*-99) (VBD sent) (NP-SBJ (PRO she))) (. ?)))",
    }
    assert made_clauses(sentences[1:], share=1, seed=0) == []


def test_held_out_trees_are_searched_once_for_each_construction(books, tmp_path, monkeypatch):
    model = shutil.copytree(FIXTURES / "constituency-model-4", tmp_path / "old")
    shutil.copytree(FIXTURES / "held-out-1", model / "held-out")
    parsed, searched, search = sl.parse(books, model), [], parser_errors._search
    monkeypatch.setattr(parser_errors, "_search", lambda *given: searched.append(1) or search(*given))
    first, again = (sl.count(parsed, NEGATIVES, name="not").parser_errors[0] for _ in "12")
    assert first == again and len(searched) == 2
    reverse = sl.count(parsed, dict(reversed(NEGATIVES.items())), name="not").parser_errors[0]
    assert "new 34 0 0" in reverse and len(searched) == 4


def test_contexts_of_the_users_own_are_not_called_do_support():
    def variant(**keys):
        return Historical(treebank=["pceec2"], **keys).variant

    own = {"Subjects": {"new": "you.q", "old": "ye.q"}}
    assert variant(contexts=own) == "the new variant" and variant(contexts=own, variant="you") == "you"
    assert variant() == variant(contexts={"Questions": {"new": "do-subj", "old": "verb-subj"}}) == "do-support"
