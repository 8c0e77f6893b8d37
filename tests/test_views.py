import pandas as pd

from syntaxlab import trends, views
from tests.test_agreement import verdicts


def test_corpus_text_stays_text():
    markup = views.show(pd.DataFrame({"text": ["<script>x</script> cost $5 or $6"]})).data
    assert "&lt;script&gt;" in markup
    assert "<script>" not in markup
    assert markup.count("<span>$</span>") == 2


def test_the_vote_table_shows_each_cell(tmp_path):
    votes = trends.vote(verdicts(metric="costs $^ or $", a="+-0", b="+-+"))
    chart = views.vote_table(votes, bins=trends.LengthBins())
    assert [text.get_text() for text in chart.figure.axes[0].texts] == ["+2", "−2", "·"]
    chart.save(tmp_path / "vote")
    assert (tmp_path / "vote.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "vote.pdf").read_bytes().startswith(b"%PDF")
    assert list(pd.read_csv(tmp_path / "vote.csv").votes) == [2, -2, 0]


def test_one_parser_gets_an_explanation():
    for chart in (
        views.cohen_kappa(trends.cohen_kappa(verdicts(a="+0"))),
        views.fleiss_kappa(trends.fleiss_kappa(verdicts(a="+0"))),
    ):
        assert "at least two parsers" in chart.figure.axes[0].texts[0].get_text()
