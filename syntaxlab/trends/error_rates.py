"""How often a parser misses or invents each variant in gold trees, and the shares that follow in any other text.

Only chances that are conditional on the true variant carry over, so the gold trees' own share does not (Rogan and
Gladen 1978). A false find may be bred by tokens of its variant, by the context in either variant, or by any running
text. The estimate takes a third of each, and the intervals allow for any.
"""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from syntaxlab._io.errors import UserError
from syntaxlab.trends.regression import Floats

_FEWEST = 10  # tokens of each variant that the parser must have found rightly
_PRIOR = 0.5
_ONE_SOURCE = 0.2  # a prior under which each source alone often breeds nearly all false finds
_CELLS = ["new_as_new", "new_as_old", "new_missed", "old_as_new", "old_as_old", "old_missed", "false_new", "false_old"]
_TEXT = "{}: new {} {} {}; old {} {} {}; false {} {}; words {:.0f} {:.2f}; design {:.2f}"
_READ = re.compile("(.*)" + r"(\d+(?:\.\d+)?)".join(re.split(r"\{[^}]*\}", _TEXT)[1:]))


@dataclass(frozen=True)
class ErrorRates:
    """What became of the tokens of some gold `texts`, such as "letters of PCEEC2", which have so many `words`.

    `fates` has a row for the new and the old variant: so many were found as new, found as old, and missed. `false` has
    the finds of each that were no token. The corpus that is to be corrected has `words_per_token` for each of the
    parser's tokens. So many errors as the `design` effect says are worth one independent one, since writers differ.
    As text, it fills the tokens' column `parser_errors`.
    """

    texts: str
    fates: Floats
    false: Floats
    words: float
    words_per_token: float
    design: float

    @classmethod
    def of(cls, by_text: pd.DataFrame, *, texts: str, words: float, words_per_token: float) -> "ErrorRates":
        """From the table of `fates_by_text`."""
        cells = by_text[_CELLS].to_numpy(float)
        fates = cells[:, :6].reshape(-1, 2, 3)
        gold = fates.sum(axis=2)
        # A text's net error in each variant, beyond what its tokens lead one to expect, against that of chance.
        net = fates[:, :, :2].sum(axis=1) + cells[:, 6:] - gold
        squares = ((net - gold * net.sum(axis=0) / np.maximum(gold.sum(axis=0), 1)) ** 2).sum()
        errors = cells.sum() - fates[:, [0, 1], [0, 1]].sum()
        design = max(1, squares / max(errors, 1))
        return cls(texts, fates.sum(axis=0), cells[:, 6:].sum(axis=0), words, words_per_token, design)

    @classmethod
    def read(cls, text: str) -> "ErrorRates":
        if not (found := _READ.fullmatch(text)):
            raise UserError(f'The column parser_errors holds "{text[:80]}". Restore what count wrote, or delete it.')
        numbers = np.array(found.groups()[1:], float)
        return cls(found[1], numbers[:6].reshape(2, 3), numbers[6:8], *numbers[8:])

    def __str__(self) -> str:
        counts = np.r_[self.fates.ravel(), self.false].astype(int)
        return _TEXT.format(self.texts, *counts, self.words, self.words_per_token, self.design)

    @property
    def suffice(self) -> bool:
        """Whether the gold trees have enough tokens to tell, and the parser tells the variants apart."""
        return bool(self.fates.diagonal().min() >= _FEWEST and np.linalg.det(self.fates[:, :2]) > 0)

    def corrected(self, parsed: Floats) -> Floats:
        """The true tokens of the two variants, for each row of the parser's counts of them."""
        chances = self.fates / self.fates.sum(axis=1, keepdims=True)
        return self._solved(parsed[None], chances[None], self.false[None], np.full((1, 3), 1 / 3))[0]

    def drawn(self, parsed: Floats, chance: np.random.Generator) -> Floats:
        """`corrected` under other plausible rates of error. `parsed` has a table of counts for each draw."""
        draws = len(parsed)
        chances = np.stack([chance.dirichlet(own / self.design + _PRIOR, draws) for own in self.fates], axis=1)
        false = self.design * chance.gamma(self.false / self.design + _PRIOR, size=(draws, 2))
        return self._solved(parsed, chances, false, chance.dirichlet([_ONE_SOURCE] * 3, draws))

    def _solved(self, parsed: Floats, chances: Floats, false: Floats, sources: Floats) -> Floats:
        """`sources` has the parts of the false finds that their variant, their context and running text breed."""
        (own, either, text), gold = sources.T[:, :, None, None] * false[:, None], self.fates.sum(axis=1)
        rest = parsed - parsed.sum(axis=2, keepdims=True) * text / self.words * self.words_per_token
        return np.maximum(rest @ np.linalg.inv(chances[:, :, :2] + own / gold * np.eye(2) + either / gold.sum()), 0)


def fates_by_text(gold: pd.DataFrame, parsed: pd.DataFrame) -> pd.DataFrame:
    """For each `document`, what became of the gold tokens, and the false finds. Both sides are tables of tokens.

    They are compared within each printed sentence, whose trees share their ID up to its last stop.
    """
    keys = ["document", "sent_id"]
    both = pd.concat([own[[*keys, "new"]].assign(side=side) for side, own in enumerate((gold, parsed))])
    both = both.assign(sent_id=both.sent_id.str.replace(r"\.\d+$", "", regex=True), new=both.new.astype(bool))
    counts = both.groupby([*keys, "side", "new"]).size().unstack(["side", "new"], fill_value=0)
    counts = counts.reindex(columns=pd.MultiIndex.from_product([[0, 1], [True, False]]), fill_value=0)
    true, found = np.split(counts.to_numpy(int), 2, axis=1)
    right = np.minimum(true, found)
    swapped = np.minimum(true - right, (found - right)[:, ::-1])
    missed, false = true - right - swapped, found - right - swapped[:, ::-1]
    cells = np.c_[right[:, 0], swapped[:, 0], missed[:, 0], swapped[:, 1], right[:, 1], missed[:, 1], false]
    return pd.DataFrame(cells, counts.index, _CELLS).groupby("document").sum()


def variant_fates(by_text: pd.DataFrame) -> pd.DataFrame:
    """The sums of `fates_by_text`, with a row for the new variant and one for the old, and their shares."""
    cells = by_text[_CELLS].sum().to_numpy(int)
    table = pd.DataFrame([cells[[0, 1, 2, 6]], cells[[4, 3, 5, 7]]], columns=["found", "mistaken", "missed", "false"])
    gold, parsed = table.found + table.mistaken + table.missed, table.found + table.false + cells[[3, 1]]
    return table.assign(gold=gold, gold_share=gold / gold.sum(), parsed_share=parsed / parsed.sum())


def error_marks(
    tokens: pd.DataFrame, words: int, gold: pd.DataFrame, parsed: pd.DataFrame, *, texts: str, size: int, by: str = ""
) -> pd.Series:
    """The column `parser_errors` for the tokens of one context, in a corpus of so many `words`.

    `gold` and `parsed` are its tokens in the gold `texts`, which have `size` words. Each value of the column `by`, such
    as a kind of clause, has its own rates if the gold trees suffice for each.
    """

    def rates(rows: pd.DataFrame, gold: pd.DataFrame, parsed: pd.DataFrame) -> ErrorRates:
        per_token = words / max(len(rows), 1)
        return ErrorRates.of(fates_by_text(gold, parsed), texts=texts, words=size, words_per_token=per_token)

    sides, values = (tokens, gold, parsed), tokens[by].unique() if by else ()
    each = {value: rates(*(own[own[by] == value] for own in sides)) for value in values}
    if each and all(own.suffice for own in each.values()):
        return tokens[by].map({value: str(own) for value, own in each.items()})
    return pd.Series(str(rates(*sides)), tokens.index, str)
