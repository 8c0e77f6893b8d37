"""Regressions on the date, of a metric and of a rate. The observation is the unit, such as a document or an author.

Sentences of one unit share a style, so a metric's test is a weighted regression on the units' means. Values and dates
are first centred within each exact length, so that a drift of length cannot pass for a trend. The standard error is the
greater of the usual one, which holds for skewed values, and the sandwich one (HC2), which holds when some periods vary
more than others. The degrees of freedom are those of Bell and McCaffrey (2002). statsmodels has no such degrees of
freedom, and the shuffles need thousands of fits.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, special

from syntaxlab.tables import as_names

Floats = NDArray[np.float64]

FEWEST_UNITS = 8
FEWEST_AUTHORS, FEWEST_TOKENS = 5, 5  # the latter of each variant in a rate
ONE_DATE = "all from one date"
_FLAT = 1e-9
_STEPS, _NARROW = 100, 12


def units_of(table: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """Each row's unit: its value in the first of these columns that has one. Without any, the row is its own unit."""
    units = pd.Series(np.arange(len(table)), table.index).astype(str)
    for name in reversed([name for name in columns if name in table]):
        values = as_names(table[name])
        units = (f"{name}\t" + values).where(values != "", units)
    return units


class Fit(NamedTuple):
    """For each column: the change in a century, its standard error, and their degrees of freedom."""

    slope: Floats
    error: Floats
    freedom: Floats

    @property
    def t(self) -> Floats:
        return self.slope / np.maximum(self.error, _FLAT)

    @property
    def p(self) -> Floats:
        return 2 * special.stdtr(self.freedom, -np.abs(self.t))

    @property
    def margin(self) -> Floats:
        """Half the width of the 95% interval."""
        return special.stdtrit(self.freedom, 0.975) * self.error


@dataclass(frozen=True)
class Groups:
    """Rows numbered by group, from 0."""

    numbers: NDArray[np.intp]
    sizes: NDArray[np.intp]

    @classmethod
    def of(cls, labels: Any) -> "Groups":
        numbers = pd.factorize(np.asarray(labels))[0]
        return cls(numbers, np.bincount(numbers))

    def means(self, values: Floats) -> Floats:
        return np.bincount(self.numbers, values) / self.sizes

    def centred(self, values: Floats) -> Floats:
        return values - self.means(values)[self.numbers]


class Cell:
    """Sentences with a value in each of some columns, as their units' means. It can be fitted to any dates."""

    def __init__(self, values: Floats, lengths: ArrayLike, units: ArrayLike) -> None:
        self.lengths, self.units = Groups.of(lengths), Groups.of(units)
        adjusted = [self.lengths.centred(column) for column in values.T]
        self.means = np.column_stack([self.units.means(column) for column in adjusted])
        #: The standard deviation among sentences of one length.
        self.sd = np.sqrt(np.square(adjusted).sum(axis=1) / max(1, len(values) - len(self.lengths.sizes)))
        self.varies = self.sd > _FLAT
        sizes = self.units.sizes[:, None]
        #: A unit of n sentences weighs as n / (1 + (n - 1) r), where r is how alike the sentences of a unit are.
        self.weights = sizes / (1 + (sizes - 1) * self._likeness())

    def _likeness(self) -> Floats:
        """The intraclass correlation of each column, by analysis of variance."""
        sizes, n, count = self.units.sizes, len(self.units.numbers), len(self.units.sizes)
        if not 1 < count < n:
            return np.zeros(len(self.sd))
        between = sizes @ self.means**2
        within = (self.sd**2 * max(1, n - len(self.lengths.sizes)) - between) / (n - count)
        shared = np.maximum(between / (count - 1) - within, 0) * (count - 1) / (n - sizes @ sizes / n)
        return shared / np.maximum(shared + np.maximum(within, 0), _FLAT**2)

    def centuries(self, years: Floats) -> Floats:
        """Each unit's mean date, in centuries from the mean for its sentences' lengths."""
        return self.units.means(self.lengths.centred(years)) / 100

    def fit(self, years: Floats) -> Fit:
        w, total = self.weights, self.weights.sum(axis=0)
        x = self.centuries(years)[:, None]
        x, y = x - (w * x).sum(axis=0) / total, self.means - (w * self.means).sum(axis=0) / total
        # In the weighted problem, a and b are the unit vectors of the intercept and of the date.
        spread = np.maximum((w * x**2).sum(axis=0), _FLAT**2)
        a, b, slope = np.sqrt(w / total), np.sqrt(w / spread) * x, (w * x * y).sum(axis=0) / spread
        leverage = np.minimum(a**2 + b**2, 1 - _FLAT)
        share = b**2 / (1 - leverage)
        squares = w * (y - slope * x) ** 2
        error = np.sqrt(np.maximum((share * squares).sum(axis=0), squares.sum(axis=0) / max(1, len(w) - 2)) / spread)
        aa, ab, bb = ((share * product).sum(axis=0) for product in (a * a, a * b, b * b))
        square = (share**2 * (1 - 2 * leverage)).sum(axis=0) + aa**2 + 2 * ab**2 + bb**2
        return Fit(slope, error, np.maximum(1 / np.maximum(square, _FLAT), 1))


def same_gaps(values: Floats) -> list[tuple[NDArray[np.bool_], list[int]]]:
    """Each set of columns that have the same missing values: the rows that are not missing, and the columns."""
    known, patterns = np.isfinite(values), dict[bytes, list[int]]()
    for column in range(values.shape[1]):
        patterns.setdefault(known[:, column].tobytes(), []).append(column)
    return [(known[:, columns[0]], columns) for columns in patterns.values()]


def cells_of(values: Floats, lengths: ArrayLike, units: ArrayLike) -> list[tuple[NDArray[np.bool_], list[int], Cell]]:
    """Columns with the same missing values share a cell: its rows, its columns, and the cell itself."""
    return [
        (rows, columns, Cell(values[rows][:, columns], np.asarray(lengths)[rows], np.asarray(units)[rows]))
        for rows, columns in same_gaps(values)
        if rows.any()
    ]


def least_squares(design: Floats, values: Floats, weights: Floats) -> tuple[Floats, Floats, float]:
    """A weighted fit's coefficients, their variances for an error variance of 1, and its sum of squares."""
    inverse = np.linalg.inv((design.T * weights) @ design)
    slopes = inverse @ (design.T @ (weights * values))
    return slopes, np.diag(inverse), max(float(weights @ (values - design @ slopes) ** 2), 1e-18)


def ridge_logits(columns: sparse.csr_array, new: Floats, tokens: Floats, sizes: Floats, *, penalties: Floats) -> Floats:
    """The fitted log-odds of `new` among `tokens`, by Fisher scoring. `sizes` are the tokens to be expected.

    statsmodels takes neither sparse columns nor the negative counts that a correction can give.
    """
    coefficients = np.zeros(columns.shape[1])
    columns = columns.toarray() if columns.shape[1] <= _NARROW else columns  # far faster, when there are many fits
    for _ in range(_STEPS):
        shares = special.expit(columns @ coefficients)
        score = columns.T @ (new - tokens * shares) - penalties * coefficients
        curvature = columns.T @ (columns * (sizes * shares * (1 - shares))[:, None])
        step = np.linalg.solve(curvature + np.diag(penalties), score)
        coefficients += step / max(1, np.abs(step).max() / 2)
        if np.abs(columns @ step).max() < 1e-7:
            break
    return columns @ coefficients


@dataclass(frozen=True)
class Logistic:
    """`shifts` has, for each author, how the level and the slope move without them: the cluster jackknife."""

    middle: float
    level: float
    slope: float
    shifts: pd.DataFrame

    @property
    def freedom(self) -> int:
        return len(self.shifts) - 1


def fit_logistic(own: pd.DataFrame) -> Logistic | str:
    """The logistic curve of tokens with `year`, `new` and `unit`; or the reason why there is none."""
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    new, old = own.year[own.new], own.year[~own.new]
    if min(len(new), len(old)) < FEWEST_TOKENS:
        return f"fewer than {FEWEST_TOKENS} tokens of one variant"
    if own.unit.nunique() < FEWEST_AUTHORS:
        return f"fewer than {FEWEST_AUTHORS} authors"
    if new.min() >= old.max() or old.min() >= new.max():
        return "the variants do not overlap in time"
    design, outcome = np.c_[np.ones(len(own)), (own.year - own.year.mean()) / 100], own.new.to_numpy(float)
    with warnings.catch_warnings(action="ignore"):
        result = GLM(outcome, design, family=Binomial()).fit()
    fitted, (units, names) = result.fittedvalues, pd.factorize(own.unit)
    scores, information = np.zeros((len(names), 2)), np.zeros((len(names), 2, 2))
    np.add.at(scores, units, design * (outcome - fitted)[:, None])
    np.add.at(information, units, design[:, :, None] * design[:, None, :] * (fitted * (1 - fitted))[:, None, None])
    without = information.sum(0) - information
    if np.linalg.cond(without).max() > 1e10:
        return "the slope rests on one author"
    shifts = np.linalg.solve(without, scores[..., None])[..., 0] * np.sqrt((len(names) - 1) / len(names))
    level, slope = result.params
    return Logistic(own.year.mean(), level, slope, pd.DataFrame(shifts, names, ["level", "slope"]))
