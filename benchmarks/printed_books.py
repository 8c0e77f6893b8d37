"""A constituency model on the 31 books of EEBO: python benchmarks/printed_books.py MODEL

printed_books.csv lists a random sample of the books' sentences with a question mark and at most 40 words, and of their
cases of "not". It is model-labelled from the text alone, but for one overlooked question that a parser then found.
`word` is the place of a question's finite verb, or of "not". A label is the query that should find it, or none, or
unclear. The unclear ones are not scored.
"""

import argparse
from pathlib import Path

import pandas as pd
from common import data_folder

import syntaxlab as sl
from syntaxlab.historical.contexts import as_treebank, classified
from syntaxlab.historical.query_scores import matched_words
from syntaxlab.parsers.constituency import ConstituencyParser
from syntaxlab.penn.bracketing import Bracketing, clauses
from syntaxlab.query.choices import named_query
from syntaxlab.study.historical_schema import DO_SUPPORT
from syntaxlab.tokens import SET_ASIDE

FINITE = ("DOD", "DOP", "HVD", "HVP", "VBD", "VBP")
SAMPLES = {"question": ("Questions", FINITE), "not": ("Negative declaratives", ("NEG",))}


def finds(row: Bracketing, sample: str) -> set[tuple[int, str]]:
    """The place and the query of each token in one printed sentence."""
    (context, tags), own = SAMPLES[sample], list(clauses(row))
    hits = classified(as_treebank(own), {context: list(map(named_query, DO_SUPPORT[context].queries))})
    found = set()
    for hit in hits[hits.variant != SET_ASIDE].itertuples():
        before, clause = sum(map(len, own[: int(hit.sent_id)])), own[int(hit.sent_id)]
        found |= {
            (before + at, hit.query) for at in matched_words(clause, hit.matched_nodes) if clause.tags[at] in tags
        }
    return found


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("model", type=Path)
    parser = ConstituencyParser(flags.parse_args().model)
    words = sl.read(data_folder() / "eebo/p5", language="emode").sentences.set_index("sent_id").tokens.str.split(" ")
    labels, rows = pd.read_csv(Path(__file__).with_suffix(".csv")), []
    for (sample, name), own in labels[labels.label != "unclear"].groupby(["sample", "sent_id"]):
        found = finds(parser.parse([words[name]], whole=False)[0], sample)
        found = {(at, query) for at, query in found if sample == "question" or at in set(own.word)}
        right = {(at, query) for at, query in zip(own.word, own.label, strict=True) if query != "none"}
        for at, query in found | right:
            rows.append({"query": query, "tokens": (at, query) in right, "finds": (at, query) in found})
    table = pd.DataFrame(rows).eval("right = tokens & finds").groupby("query").sum()
    print(table.eval("precision = 100 * right / finds\nrecall = 100 * right / tokens").round(1).to_string())


if __name__ == "__main__":
    main()
