"""The two kinds of outcome, a metric and a rate, each as working values that are fitted like measurements."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse, special

from syntaxlab.trends.engine.periods import Codes, Design, Working, codes_of, indicators
from syntaxlab.trends.regression import FEWEST_TOKENS, Floats, ridge_logits

CONSTANT = "constant"
_FLAT = 1e-9
_RIDGE = 0.1  # keeps the fit finite where a verb or a genre has only one variant


class Scale(NamedTuple):
    """For each outcome, what a working value of 0 stands for, and what a step of 1 is in the outcome's own unit."""

    origin: Floats
    unit: Floats


class Response(Protocol):
    @property
    def covariates(self) -> list[Codes]:
        """Those that every fit allows for."""

    def obstacles(self, design: Design) -> list[str]:
        """For each outcome, why it cannot show a trend, or ""."""

    def working(self, design: Design, terms: Floats) -> tuple[Working, Scale]:
        """`terms` are the functions of each row's date that will be fitted."""

    def take(self, rows: np.ndarray) -> "Response": ...


@dataclass(frozen=True)
class Measured:
    """Metrics, a column each. They are centred at each exact length, and divided by their spread in each length bin.

    The `unit` is the harmonic mean of those spreads, which makes a slope a weighted mean of the bins' own slopes.
    """

    values: Floats
    lengths: Codes
    bins: Codes

    @property
    def covariates(self) -> list[Codes]:
        return [self.lengths]

    def obstacles(self, design: Design) -> list[str]:
        return ["" if (column > _FLAT).any() else CONSTANT for column in np.abs(self.centred(design.groups)).T]

    def working(self, design: Design, terms: Floats) -> tuple[Working, Scale]:
        centred, weights = self.centred(design.groups), design.weights
        inverses = self.inverse_spreads(centred)
        unit = 1 / np.maximum(np.average(inverses, axis=0, weights=weights), _FLAT)
        origin = np.average(self.values - centred, axis=0, weights=weights)
        return Working(centred * inverses, weights, np.ones(len(weights))), Scale(origin, unit)

    def take(self, rows: np.ndarray) -> "Measured":
        return Measured(self.values[rows], self.lengths[rows], self.bins[rows])

    def centred(self, groups: Codes) -> Floats:
        return self.values - _means(self.values, codes_of(groups, self.lengths))

    def inverse_spreads(self, centred: Floats) -> Floats:
        """0 in a bin where a metric is constant, so that the bin has no say."""
        spreads = np.sqrt(_means(centred**2, codes_of(self.bins)))
        return np.divide(1, spreads, out=np.zeros_like(spreads), where=spreads > _FLAT)


def _means(values: Floats, codes: Codes) -> Floats:
    return (indicators(codes).T @ values / np.bincount(codes)[:, None])[codes]


@dataclass(frozen=True)
class Counted:
    """A rate: each row has so many `new` tokens among its `tokens`. The working values are log-odds.

    Counts that are estimates can be fractions, and even negative. So the design's `sizes` say how many tokens each row
    is expected to have.
    """

    new: Floats
    tokens: Floats

    @property
    def covariates(self) -> list[Codes]:
        return []

    def obstacles(self, design: Design) -> list[str]:
        old = self.tokens - self.new
        if min(self.new.sum(), old.sum()) <= 0:
            return ["one variant never occurs"]
        if min(self.new.sum(), old.sum()) < FEWEST_TOKENS:
            return [f"fewer than {FEWEST_TOKENS} tokens of one variant"]
        first, second = design.years[self.new > 0], design.years[old > 0]
        apart = first.min() > second.max() or second.min() > first.max()
        return ["the variants do not overlap in time" if apart else ""]

    def working(self, design: Design, terms: Floats) -> tuple[Working, Scale]:
        logits = self.logits(design, terms)
        shares = special.expit(logits)
        information = design.sizes * np.maximum(shares * (1 - shares), _FLAT)
        values = logits + (self.new - self.tokens * shares) / information
        working = Working(values[:, None], design.weights * information, 1 / information)
        return working, Scale(np.zeros(1), np.ones(1))

    def logits(self, design: Design, terms: Floats, ridge: float = _RIDGE) -> Floats:
        columns = sparse.hstack([design.nuisance, terms / np.abs(terms).max(axis=0)], format="csr")
        penalties = np.full(columns.shape[1], ridge)
        penalties[: design.groups.max() + 1] = _FLAT  # a group's level is free
        counts = (design.weights * own for own in (self.new, self.tokens, design.sizes))
        return ridge_logits(columns, *counts, penalties=penalties)

    def take(self, rows: np.ndarray) -> "Counted":
        return Counted(self.new[rows], self.tokens[rows])
