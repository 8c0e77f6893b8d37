"""Shares that are corrected by a parser's errors in gold trees, on simulated parsers whose errors are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import syntaxlab as sl
from syntaxlab.calls.changes import RateChange
from syntaxlab.trends.error_rates import ErrorRates, error_marks, fates_by_text, variant_fates


def corpus(chance, size, share, recall=(0.9, 0.45)):
    """Gold tokens and the parser's, with a sentence of ten words for each. `share` may be a function of the year."""
    years = chance.integers(1500, 1700, size)
    new = chance.random(size) < (share(years) if callable(share) else share)
    gold = pd.DataFrame({"sent_id": [f"t,{at}.1" for at in range(size)], "year": years, "new": new})
    gold = gold.assign(document=(years // 4).astype(str), corpus="books", context="questions")
    false = gold[chance.random(size) < 0.03].assign(sent_id=lambda own: "false " + own.sent_id, new=False)
    return gold, pd.concat([gold[chance.random(size) < np.where(new, *recall)], false], ignore_index=True)


def measured(chance, tokens, size, gold_size=400, **options):
    marks = error_marks(
        tokens, 10 * size, *corpus(chance, gold_size, 0.6, **options), texts="letters", size=10 * gold_size
    )
    return tokens.assign(parser_errors=marks)


def test_tokens_are_compared_within_a_printed_sentence():
    def tokens(*rows):
        return pd.DataFrame(rows, columns=["sent_id", "new"]).assign(document="a")

    gold = tokens(("a,1.1", True), ("a,1.2", False), ("a,2.1", True), ("a,3.1", False), ("a,11.1", False))
    parsed = tokens(("a,1.1", False), ("a,1.1", True), ("a,2.1", False), ("a,4.1", True))
    table = variant_fates(fates_by_text(gold, parsed))
    assert table[["gold", "found", "mistaken", "missed", "false"]].values.tolist() == [[2, 1, 1, 0, 1], [3, 1, 0, 2, 0]]
    assert table.gold_share[0] == 0.4 and table.parsed_share[0] == 0.5


def test_the_rates_are_undone_exactly_and_survive_as_text():
    rates = ErrorRates.read("letters: new 80 10 10; old 0 50 50; false 0 0; words 5000 10.00; design 1.00")
    assert rates.corrected(np.array([[8.0, 46.0]]))[0] == pytest.approx([10, 90])
    assert str(ErrorRates.read(str(rates))) == str(rates)
    with pytest.raises(sl.UserError, match="Restore what count wrote"):
        ErrorRates.read("letters: new many")


def test_the_interval_covers_shares_far_from_that_of_the_gold_trees():
    chance, truths = np.random.default_rng(0), np.repeat([0.1, 0.6, 0.9], 4)
    corpora = [measured(chance, corpus(chance, 1000, truth)[1], 1000) for truth in truths]
    shares = RateChange(pd.concat(own.assign(corpus=str(at)) for at, own in enumerate(corpora)), width=500).shares
    shares = shares.sort_values("corpus", key=lambda names: names.astype(int))
    assert ((shares.low < truths) & (truths < shares.high)).sum() >= 11
    assert abs((shares.share - truths).mean()) < 0.015 and (shares.parsed - truths).mean() > 0.05
    assert (shares.high - shares.low).mean() < 0.16


@pytest.mark.parametrize("false", [25, 100, 10], ids=["by their variant", "by the context", "by running text"])
def test_the_interval_holds_in_denser_texts_whatever_breeds_the_false_finds(false):
    """The texts have 900 and 100 tokens in a tenth of the words, and the parser misses none."""
    rates = ErrorRates.read("letters: new 600 0 0; old 0 400 0; false 0 100; words 100000 1.00; design 1.00")
    rates = replace(rates, words_per_token=10_000 / (1000 + false))
    drawn = rates.drawn(np.tile([900.0, 100 + false], (2000, 1, 1)), np.random.default_rng(0))[:, 0]
    low, high = np.quantile(drawn[:, 0] / drawn.sum(axis=1), [0.025, 0.975])
    assert low < 0.9 < high


def test_fit_corrects_the_curve_and_widens_its_band(tmp_path):
    chance = np.random.default_rng(1)
    gold, parsed = corpus(chance, 6000, lambda years: 1 / (1 + np.exp(-(years - 1600) / 50)))
    measured(chance, parsed, 6000, gold_size=150).to_csv(tmp_path / "tokens.csv", index=False)
    change, raw, true = sl.fit(pd.read_csv(tmp_path / "tokens.csv")), sl.fit(parsed), sl.fit(gold).curves.share
    assert true.between(change.curves.low, change.curves.high).all()
    assert true.between(raw.curves.low, raw.curves.high).mean() < 0.5
    assert (change.curves.high - change.curves.low).mean() > 1.5 * (raw.curves.high - raw.curves.low).mean()
    row = change.findings.iloc[0]
    assert row.slope_low < 2 < row.slope_high and row.finding == "changes" and row.tokens == len(parsed)
    assert "Corrected for the parser’s errors, as measured on the letters" in repr(change)
    assert "measured on the letters" in " ".join(
        " ".join(text.get_text().split()) for text in change.plot().figure.texts
    )


def test_too_few_gold_tokens_give_no_sure_share():
    chance = np.random.default_rng(2)
    change = sl.fit(measured(chance, corpus(chance, 900, lambda years: (years - 1500) / 200)[1], 900, gold_size=20))
    assert change.findings.finding.tolist() == ["untested"] and change.curves.empty
    assert change.shares.share.isna().all() and change.shares.parsed.notna().all()
    assert "too few tokens to tell how often the parser errs. So no share is sure" in repr(change)
    assert "%" not in repr(change) and change.plot().png()


def test_each_kind_of_clause_has_its_own_rates_and_gold_trees_have_none():
    chance = np.random.default_rng(3)

    def both(sizes):
        kinds = {"easy": corpus(chance, sizes[0], 0.5, (1, 1)), "hard": corpus(chance, sizes[1], 0.5, (0.9, 0.3))}
        named = [[own.assign(kind=kind, sent_id=kind + own.sent_id) for own in pair] for kind, pair in kinds.items()]
        return [pd.concat(side, ignore_index=True) for side in zip(*named, strict=True)]

    gold, tokens = both([300, 3000])
    tokens["parser_errors"] = error_marks(tokens, 33_000, *both([3000, 600]), texts="letters", size=36_000, by="kind")
    shares = RateChange(pd.concat([tokens, gold.assign(corpus="gold")]), width=500).shares.set_index("corpus")
    assert shares.parsed["books"] > 0.65 and shares.share["books"] == pytest.approx(0.5, abs=0.05)
    assert shares.errors_from.to_dict() == {"books": "letters", "gold": ""} and shares.share["gold"] == gold.new.mean()
