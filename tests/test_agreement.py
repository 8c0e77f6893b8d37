import numpy as np
import pandas as pd
import pytest

from syntaxlab import UserError
from syntaxlab.trends import cohen_kappa, compare, count_outcomes, fleiss_kappa, vote

SIGNS = {"+": "increasing", "-": "decreasing", "0": "no trend"}


def verdicts(metric="mdd", corpus="c", **parsers):
    """Each parser's verdicts as a string with one sign for each length bin."""
    rows = [(corpus, name, metric, i, SIGNS[s]) for name, signs in parsers.items() for i, s in enumerate(signs)]
    return pd.DataFrame(rows, columns=["corpus", "parser", "metric", "length_bin", "trend"])


@pytest.mark.parametrize("options", [{"thresholds": {"crossings": 2}}, {"projective": ["corenlp"]}])
def test_vote_gives_the_papers_table_6b(reference, options):
    expected = pd.read_csv(reference / "trends" / "german-vote.csv", index_col="metric").rename(columns=int)
    votes = vote(pd.read_csv(reference / "trends" / "german-verdicts.csv"), **options)
    found = votes.pivot(index="metric", columns="length_bin", values="votes")
    assert found.size == 135
    assert found.to_dict() == expected.to_dict()


def test_the_papers_kappas(reference):
    table = pd.read_csv(reference / "trends" / "german-verdicts.csv")
    pairs = cohen_kappa(table).set_index(["parser", "other"]).round(2)
    assert pairs.kappa["biaffine", "stackpointer"] == 0.79
    assert pairs.kappa["stanza", "stackpointer"] == 0.76
    assert (pairs.kappa["corenlp"].min(), pairs.kappa["corenlp"].max()) == (0.44, 0.58)
    assert set(pairs["mean"]["stanza"]) == {0.69}
    assert fleiss_kappa(table).set_index("metric").kappa["tree_degree"] == pytest.approx(0.8, abs=0.05)


def test_kappas_by_hand():
    table = verdicts(a="++00", b="+000")
    assert list(cohen_kappa(table).kappa) == pytest.approx([(3 / 4 - 1 / 2) / (1 - 1 / 2)] * 2)
    chance = (3 / 8) ** 2 + (5 / 8) ** 2
    assert list(fleiss_kappa(table).kappa) == pytest.approx([(3 / 4 - chance) / (1 - chance)])


def test_kappa_is_undefined_without_variation_or_a_second_parser():
    alike, alone = verdicts(a="000", b="000"), verdicts(a="+0-")
    assert np.isnan([*cohen_kappa(alike).kappa, *fleiss_kappa(alike).kappa]).tolist() == [True] * 3
    assert cohen_kappa(alone).empty
    assert fleiss_kappa(alone).empty


def test_more_than_half_must_agree():
    assert list(vote(verdicts(a="++-+", b="++--", c="+0-0", d="00-0")).votes) == [3, 0, -4, 0]


def test_projective_parsers_have_no_vote_on_crossings():
    signs = {"a": "+", "b": "+", "c": "0", "d": "0"}
    table = pd.concat([verdicts("crossings", **signs), verdicts("mdd", **signs)])
    assert vote(table, projective=["d"])[["votes", "voters"]].values.tolist() == [[2, 3], [0, 4]]


def test_thresholds_and_ties():
    table = verdicts(a="+++", b="+++", c="0--", d="0--", e="00-")
    assert list(vote(table, thresholds={"mdd": 2}).votes) == [2, 0, -3]
    with pytest.raises(UserError, match='mean "mdd"'):
        vote(table, thresholds={"mdx": 2})
    with pytest.raises(UserError, match="is 6, with 5 parsers"):
        vote(table, thresholds={"mdd": 6})


def test_two_corpora_compared():
    votes = vote(pd.concat([verdicts(corpus="en", a="+-+0000"), verdicts(corpus="de", a="+--+-00")]))
    comparison = compare(votes)
    assert list(comparison.outcome) == ["same", "same", "different", *["incomparable"] * 4]
    assert count_outcomes(comparison).values.tolist() == [["en", "de", 2, 1, 4, 2, 0, 2]]
    assert list(count_outcomes(comparison, by=["length_bin"]).same) == [1, 1, 0, 0, 0, 0, 0]
    assert compare(votes[votes.corpus == "en"]).empty
