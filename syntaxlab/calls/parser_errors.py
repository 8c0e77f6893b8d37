"""Counting a construction in a model's held-out trees too, so that its tokens say how often the parser errs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from syntaxlab._io.cache import cache_folder
from syntaxlab.calls.trees import PennTrees
from syntaxlab.parsers.held_out import HeldOut
from syntaxlab.query.choices import Choice, Predictor
from syntaxlab.query.counter import TokenCounter, joined
from syntaxlab.query.rejection import exclude_verbs
from syntaxlab.steps.store import Store, file_shards
from syntaxlab.tokens import PARSER_ERRORS, SET_ASIDE
from syntaxlab.trends.error_rates import error_marks


def held_out_tokens(held_out: HeldOut, choices: Sequence[Choice], verbs: Sequence[str] = ()) -> list[pd.DataFrame]:
    """The tokens in the gold trees, and those in the parser's, without those of the `verbs`.

    They are kept in the user's cache, unless a function finds them, whose result may depend on anything.
    """
    choices = [replace(one, predictors=_kinds_of(one)) for one in choices]
    store = Store(None if any(one.predicate for one in choices) else cache_folder() / "shards")
    search = partial(_search, choices, f"the {held_out.title}")
    found = store.map("held-out", search, file_shards(held_out.paths), recipe=[one.recipe for one in choices])
    sides = (exclude_verbs(side, verbs) for side in found)
    return [side[(side.variant != SET_ASIDE) & (side.rejected == "")] for side in sides]


def _search(choices: Sequence[Choice], name: str, shard: pd.DataFrame) -> pd.DataFrame:
    trees = PennTrees(Path(shard.path.iloc[0]), {}, keep_copies=True, name=name, language="", parser="")
    counters = list(map(TokenCounter, choices))
    return joined(count(part) for part in trees.suiting(choices[0]).treebanks() for count in counters)


def with_errors(
    tokens: pd.DataFrame, choices: Sequence[Choice], held_out: HeldOut, *, words: int, verbs: Sequence[str] = ()
) -> pd.DataFrame:
    """The tokens of a parsed corpus of so many `words`, with the column by which `fit` corrects them."""
    sides, marks = held_out_tokens(held_out, choices, verbs), pd.Series("", tokens.index, str)
    kept = exclude_verbs(tokens.assign(rejected=""), verbs)
    for choice in choices:
        own, gold, parsed = (rows[rows.context == choice.name] for rows in (kept, *sides))
        own, by = own[(own.variant != SET_ASIDE) & (own.rejected == "")], next(iter(_kinds_of(choice)), "")
        marks[own.index] = error_marks(own, words, gold, parsed, texts=held_out.title, size=held_out.words, by=by)
    return tokens.assign(**{PARSER_ERRORS: marks})


def _kinds_of(choice: Choice) -> dict[str, Predictor]:
    """Its first predictor that sorts the tokens into cases, such as questions and declaratives."""
    return dict([(name, one) for name, one in choice.predictors.items() if one.kind == "cases"][:1])
