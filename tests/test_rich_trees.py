"""Trees with all function tags and empty categories: preparing, learning, marking, searching and scoring them."""

import re
import shutil

import pytest

from syntaxlab import UserError, historical
from syntaxlab.cli import main
from syntaxlab.evaluation.brackets import empty_scores
from syntaxlab.historical.contexts import classified, contexts_of
from syntaxlab.historical.query_scores import causes, paired_hits, query_scores
from syntaxlab.historical.reviewing import _gold
from syntaxlab.parsers.constituency import ConstituencyParser
from syntaxlab.parsers.held_out import read_held_out
from syntaxlab.parsers.networks.empty_categories import _linked
from syntaxlab.parsers.networks.folder import VECTORS, read_card
from syntaxlab.parsers.networks.modern_spelling import Moderniser
from syntaxlab.parsers.networks.phrases import phrases_of
from syntaxlab.parsers.networks.pretrained import Reader
from syntaxlab.parsers.training import loop
from syntaxlab.parsers.training.data import span_data
from syntaxlab.penn import read_psd
from syntaxlab.penn.bracketing import clauses, joined, reduced, with_possessives
from syntaxlab.penn.rows import as_rows, from_rows
from syntaxlab.penn.training_trees import normalise
from syntaxlab.query import Treebank, read_query
from syntaxlab.query.choices import named_query
from syntaxlab.study import open_study
from tests.helpers import ROOT
from tests.letters import TINY, line, trees, whole, write_early_study
from tests.treebank import write_encoder

MARKED = ROOT / "tests/fixtures/mark-2.psd"
RELATIVE = (
    "(IP-MAT (CONJ and) (NP-SBJ *con*) (VBD saw) (NP-OB1 (NP-POS (N king) ($ 's)) (N man) (CP-REL (WNP-1 0) (C 0) "
    "(IP-SUB (NP-OB1 *T*-1) (NP-SBJ (PRO we)) (VBP know) (ADVP-TMP (ADV now))))) (PUNC ;))"
)
QUESTION = "(CP-QUE-MAT (WNP-1 (WPRO who)) (IP-SUB (NP-SBJ *T*-1) (MD will) (PP (P *) (NP *))) (PUNC ?))"


def test_empty_categories_survive_storing_joining_and_dividing():
    sentences = from_rows(as_rows([whole(RELATIVE), whole(QUESTION)]))
    assert list(map(line, clauses(joined(sentences)))) == [RELATIVE, QUESTION]
    attached = clauses(with_possessives(joined(sentences)))
    assert list(map(line, attached)) == [RELATIVE.replace("(N king) ($ 's)", "(N$ king's)"), QUESTION]


def test_only_wh_movement_keeps_its_indices_and_traces():
    sentence = whole(
        "(IP-MAT=3 (NP-SBJ-1 *exp*) (NP-OB1 (N man) (CP-REL *ICH*-2)) (NP-MSR (NUM 0)) (CP-REL-2 (NP *-1) (VB go)))"
    )
    assert line(sentence) == "(IP-MAT (NP-SBJ *exp*) (NP-OB1 (N man)) (NP-MSR (NUM 0)) (CP-REL (NP *) (VB go)))"
    assert "(CP (WNP-1 0) (C 0) (IP (NP *T*-1) (NP-SBJ (PRO we))" in line(
        reduced(whole(RELATIVE), ["SBJ"], empties=True)
    )
    assert reduced(whole(RELATIVE), ["SBJ"]) == normalise(trees(f"( {RELATIVE})")[0], keep=["SBJ"])[0]


def test_each_wh_phrase_binds_one_trace_in_each_conjunct_and_no_trace_is_unbound():
    sentence = whole(
        "(IP-MAT (VBP see) (CP-REL (WNP (WPRO who)) (IP-SUB (IP-SUB (VBP come)) (CONJP (CONJ and) (IP-SUB (VBP go))))))"
    )
    traces = {(0, 0): 0.9, (4, 2): 0.6, (4, 3): 0.2, (6, 4): 0.8}
    found = _linked(sentence, phrases_of(sentence), {}, {slot: (p, "(NP-SBJ *T*)") for slot, p in traces.items()})
    assert line(found) == (
        "(IP-MAT (VBP see) (CP-REL (WNP-1 (WPRO who)) (IP-SUB (IP-SUB (NP-SBJ *T*-1) (VBP come)) "
        "(CONJP (CONJ and) (IP-SUB (NP-SBJ *T*-1) (VBP go))))))"
    )


def test_empty_categories_are_scored_by_kind_and_a_trace_by_its_antecedent():
    wrong = RELATIVE.replace("*con*", "*pro*").replace("WNP-1", "WADVP-1")
    scores = empty_scores([(whole(RELATIVE), whole(wrong)), (whole(QUESTION), whole(QUESTION))]).set_index("kind")
    assert scores.gold.tolist() == scores.system.tolist() == [1, 1, 1, 2, 2, 2]
    assert scores.match.tolist() == [0, 1, 0, 2, 1, 2]


def test_old_spellings_become_the_encoders():
    modern = Moderniser(["the", "have", "loves", "king", "commission", "doe", "until", "received", "lord"])
    old = ["ye", "haue", "loueth", "Kynge", "co~myssyon", "doe", "vntill", "receyued", "lorde's", "Pecardy", "."]
    new = ["the", "have", "loves", "King", "commission", "do", "until", "received", "lord's", "Pecardy", "."]
    assert list(map(modern.spelling, old)) == new


def test_misses_are_sorted_by_cause_and_counted_by_the_verb():
    clause = "(IP-MAT (NP-SBJ (PRO I)) (VBP know) (NEG not) (ADVP (ADV now)))"
    second = "(IP-MAT (NP-SBJ (PRO we)) (VBP go))"
    gold = [*[clause] * 5, second, f"(IP-MAT (VBP say) {clause.replace('MAT', 'SUB')})"]
    system = [
        clause,
        clause.replace("VBP", "N"),
        clause.replace("MAT", "INF"),
        clause.replace("(NEG not) (ADVP", "(ADVP (NEG not)"),
        f"{clause[:-1]} {second.replace('MAT', 'SUB')})",
        "(IP-MAT (VBP say) (IP-SUB (NP-SBJ (PRO I)) (VBP know) (NEG not)) (ADVP (ADV now)))",
    ]
    sides, contexts = (
        (list(map(whole, gold)), list(map(whole, system))),
        {"": list(map(named_query, ["do-not", "verb-not"]))},
    )
    hits = paired_hits(*sides, contexts)
    (found,) = causes(hits, *sides).to_dict("records")
    assert found == {"query": "verb-not", "division": 1, "edges": 1, "tag": 1, "label": 1, "inside": 1}
    scores = query_scores(hits, contexts).iloc[1]
    assert (scores.gold, scores.system, scores.match, scores.verb_match) == (6, 3, 1, 3)
    assert (scores.f1, scores.verb_f1) == pytest.approx((200 / 9, 600 / 9))


@pytest.mark.parametrize(
    ("right", "wrong", "cause"), [("VBP", "N", "tag"), ("(NEG not) (ADVP (ADV", "(ADVP (NEG not) (ADJ", "inside")]
)
def test_empty_categories_do_not_shift_the_words_that_explain_a_miss(right, wrong, cause):
    clause = "(IP-MAT (CONJ and) (NP-SBJ *con*) (VBP know) (NEG not) (ADVP (ADV now)))"
    sides = [whole(clause)], [whole(clause.replace(right, wrong))]
    found = causes(paired_hits(*sides, {"": list(map(named_query, ["do-not", "verb-not"]))}), *sides)
    assert found[cause].tolist() == [1]


def test_questions_and_imperatives_can_be_repeated():
    sentences = [whole(RELATIVE), whole(QUESTION)]
    data = span_data(list(enumerate(sentences)), sentences, words=None, joined_share=0, repeat_rare=3, seed=0)
    assert data.train == [*sentences, sentences[1], sentences[1]]


def search(folder, text, corpus=MARKED):
    (folder / "a.q").write_text(f"node: $ROOT\nquery: {text}")
    return Treebank(corpus).search(read_query(folder / "a.q"), quiet=True)


@pytest.mark.parametrize(
    "text",
    [r"(NP-SBJ iDoms \*con\*)", "(C iDoms 0)", r"(NP-OB1 iDoms \*T*) AND (WNP* sameIndex \*T*)", "(WNP-# iDoms 0)"],
)
def test_the_second_mark_opens_and_answers_for_what_it_holds(tmp_path, text):
    assert search(tmp_path, text).hits == 1


@pytest.mark.parametrize(
    ("text", "lack"),
    [
        (r"(CP-REL* iDomsViaTrace \*ICH* IP-SUB*)", "other empty categories"),
        (r"(NP-SBJ iDoms \*-#)", "other empty categories or indices"),
        ("(NP-SBJ* sameIndex CP*)", "indices other than those of wh-movement"),
        ("(IP-SUB=# exists)", "indices other than those of wh-movement"),
        ("(NP-VOC exists)", "the function tag VOC"),
    ],
)
def test_a_query_is_refused_for_what_is_still_missing(tmp_path, text, lack):
    with pytest.raises(UserError, match=f"needs {lack}"):
        search(tmp_path, text)


def test_a_pattern_for_any_trace_gets_a_warning(tmp_path):
    assert "which have no *ICH*" in search(tmp_path, r"(NP* iDoms \**)").warnings[0]


def test_a_file_with_both_marks_holds_only_what_both_do(tmp_path):
    text = MARKED.read_text()
    (tmp_path / "both.psd").write_text(text + re.sub(r"2:([^:]*):[^)]*", r"1:\1", text))
    with pytest.raises(UserError, match=r"needs empty categories.*with_empty_categories"):
        search(tmp_path, "(C iDoms 0)", tmp_path / "both.psd")
    (tmp_path / "later.psd").write_text(text.replace("SYNTAXLAB 2", "SYNTAXLAB 3"))
    with pytest.raises(UserError, match="Update syntaxlab"):
        search(tmp_path, "(C iDoms 0)", tmp_path / "later.psd")


@pytest.fixture(scope="module")
def strong(tmp_path_factory):
    """A strong model that was interrupted once, and a plain one."""
    folder = tmp_path_factory.mktemp("rich")
    write_encoder(folder / "encoder")
    settings = TINY | {"encoder": "./encoder", "epochs": 6}
    rich = {"with_function_tags": "all", "with_empty_categories": True, "settings": settings}
    models = {"plain": {"settings": TINY | {"epochs": 1}}, "strong": {"preset": "strong"} | rich}
    params = write_early_study(folder, models=models, parser="strong", scored_queries="queries/")
    relative = "(N king) (CP-REL (WNP-2 0) (C 0) (IP-SUB (NP-OB1 *T*-2) (NP-SBJ (PRO we)) (VBD saw)))"
    for path in sorted((folder / "letters").iterdir()):
        text = (
            path.read_text().replace("(N king)", relative).replace("(VBP see) (NEG not)", "(DOP do) (NEG not) (VB *)")
        )
        path.write_text(re.sub(r"(?<=IP-MAT )\(NP-SBJ \(PRO I\)\)", "(CONJ and) (NP-SBJ *con*)", text))
    (folder / "queries").mkdir()
    (folder / "queries/bound.q").write_text("node: CP*\nquery: (NP-OB1 iDoms \\*T*) AND (WNP* sameIndex \\*T*)")
    (folder / "queries/moved.q").write_text("node: IP*\nquery: (CP* iDoms \\*ICH*)")
    study, save, encode, read = open_study(params, out=folder / "run"), loop.save_checkpoint, Reader.encode, []

    def interrupted(model, checkpoint):
        save(model, checkpoint)
        if model.name == "strong":
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "save_checkpoint", interrupted)
        historical.train(study)
    kept = list((study.folder / "models" / VECTORS).rglob("*.npy"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Reader, "encode", lambda self, batch: read.extend(batch) or encode(self, batch))
        historical.train(study)
    return params, study, kept, read


def test_vectors_are_computed_once_and_deleted_at_the_end(strong):
    _, study, kept, read = strong
    assert kept and not any(path.exists() for path in kept)
    model = study.folder / "models/strong"
    assert sum(map(len, read)) <= read_card(model).data["dev_words"] + read_held_out(model).words


def test_a_strong_model_is_scored_on_all_that_it_has_learnt(strong):
    evaluation = historical.Evaluation(strong[1])
    tags = evaluation.function_tags()
    assert tags[tags.tag == "REL"].model.tolist() == ["strong"]
    empties = evaluation.empty_categories()
    assert set(empties.model) == {"strong"} and (empties.gold > 5).all() and (empties.f1 > 90).all()
    own = evaluation.own_queries().set_index(["query", "sentences"])
    assert (own.f1["bound"] > 90).to_dict() == {"treebank": True, "as in EEBO": True}
    assert own.refused["moved"].str.contains("ICH").all() and own.f1["moved"].isna().all()
    assert evaluation.own_queries(["do-not"], "plain")["query"].tolist() == ["do-not"] * 2
    with pytest.raises(UserError, match="holds no query"):
        evaluation.own_queries([strong[1].folder])


def test_its_trees_say_what_they_hold(strong, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = shutil.copytree(strong[1].folder / "models/strong", tmp_path / "moved")
    (tmp_path / "in.txt").write_text("and do not know the king we saw.\n")
    assert main(["parse", "in.txt", "--parser", str(model), "--language", "emode", "--out", "out.psd"]) == 0
    text = " ".join(str(next(iter(read_psd("out.psd")))).split())
    assert "(SYNTAXLAB 2:IMP,MAT,OB1,QUE,REL,SBJ,SUB:0,*,*T*,*con*)" in text
    assert "(NP-SBJ *con*)" in text and "(CP-REL (WNP-1 0) (C 0) (IP-SUB (NP-OB1 *T*-1)" in text
    assert ConstituencyParser(model).parse([["."]], whole=False)[0].words == ["."]


def test_a_reviewers_trees_count_with_what_the_parser_has_learnt(strong, tmp_path):
    (gold := tmp_path / "gold.psd").write_text("( (IP-MAT (NP-SBJ (PRO I)) (DOP do) (NEG not) (VB *)))")
    for parser, variant in (("strong", "do-not"), ("plain", "verb-not")):
        settings = {"historical.parser": parser, "historical.gold": str(gold)}
        study = open_study(strong[0], out=strong[1].folder, settings=settings)
        assert classified(*_gold(study), contexts_of(study))["query"].tolist() == [variant]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"historical.models.strong.with_function_tags": "most"}, 'or the word "all"'),
        ({"historical.models.strong.with_empty_categories": "false"}, "was trained with"),
    ],
)
def test_mistakes_in_the_models(strong, setting, message):
    with pytest.raises(UserError, match=message):
        historical.train(open_study(strong[0], out=strong[1].folder, settings=setting))
