"""Fitting time to period effects by generalised least squares, averaged over the possible mixes of noise.

No corpus can say how much of its noise is due to sampling, documents, authors and eras. So each mix of a grid is
fitted, and weighs as its restricted likelihood does (Harville 1974). Libraries for mixed models pick the one best mix.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from syntaxlab.trends.engine.periods import ERA_LENGTHS, Design, Periods
from syntaxlab.trends.regression import Floats

_ERA_SHARES = np.arange(0.05, 1, 0.1)
_OTHER_SHARES = np.vstack([np.full(3, 1 / 3), 0.05 + 0.85 * np.eye(3)])  # of sampling, documents and authors
_COMMON_SHARES = (0.0, 0.6, 0.95)  # of habits and eras that compared groups have in common
_DRAWS = 2000


class Estimate(NamedTuple):
    """A coefficient with its 95% interval, and the two-sided p of its being 0."""

    slope: float
    low: float
    high: float
    p: float


def covariances(periods: Periods, design: Design) -> Floats:
    """The covariance of the period effects under each mix."""
    lengths = ERA_LENGTHS if design.eras else ()

    def sources(shared: bool) -> Floats:
        styles = [periods.styles(units, shared=shared) for units in (design.documents, design.authors)]
        return np.array([sampling, *styles, *(periods.eras(length, shared=shared) for length in lengths)])

    sampling = periods.sampling()
    versions = [common := sources(shared=True)]
    if design.groups.any():
        own = sources(shared=False)
        versions = [share * common + (1 - share) * own for share in _COMMON_SHARES]
    grid = product(_ERA_SHARES, _OTHER_SHARES, np.eye(len(lengths)))
    mixes = np.array([[*(1 - share) * others, *share * length] for share, others, length in grid])
    return np.concatenate([np.tensordot(mixes if lengths else _OTHER_SHARES, version, 1) for version in versions])


class Mixture:
    """The distribution of the coefficients of `terms` for each column of `effects`: a mixture of Student's t."""

    def __init__(self, terms: Floats, effects: Floats, covariances: Floats) -> None:
        roots, count = np.linalg.cholesky(covariances), terms.shape[1]
        white = np.linalg.solve(roots, np.c_[terms, effects][None])
        x, y = white[..., :count], white[..., count:]
        self._freedom = len(terms) - count
        self._inverses = np.linalg.inv(x.swapaxes(1, 2) @ x)
        self._centres = self._inverses @ (x.swapaxes(1, 2) @ y)
        squares = ((y - x @ self._centres) ** 2).sum(axis=1)
        squares = np.maximum(squares, 1e-18 * (y**2).sum(axis=1) + 1e-200)  # a perfect fit
        self._variances = squares / self._freedom
        sizes = np.linalg.slogdet(self._inverses)[1] / 2 - np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        self._weights = special.softmax(sizes[:, None] - self._freedom / 2 * np.log(squares), axis=0)

    def estimate(self, contrast: Floats, column: int) -> Estimate:
        """Of a weighted sum of the coefficients."""
        weights, centres = self._weights[:, column], self._centres[..., column] @ contrast
        errors = np.sqrt(self._inverses @ contrast @ contrast * self._variances[:, column])

        def beyond(value: float, side: int, share: float = 0) -> float:
            return float(weights @ special.stdtr(self._freedom, side * (centres - value) / errors)) - share

        reach = 1.01 * special.stdtrit(self._freedom, 0.975) * errors
        ends, tolerance = ((centres - reach).min(), (centres + reach).max()), 1e-9 * errors.min()
        low, high = (optimize.brentq(beyond, *ends, args=(side, 0.025), xtol=tolerance) for side in (-1, 1))
        return Estimate(float(weights @ centres), low, high, min(1, 2 * min(beyond(0, -1), beyond(0, 1))))

    def p_of_any(self, contrasts: Floats, column: int) -> float:
        """The p of all these sums of the coefficients being 0: the mean of the mixes' F tests."""
        centres = (self._centres[..., column] @ contrasts.T)[..., None]
        squares = (centres * np.linalg.solve(contrasts @ self._inverses @ contrasts.T, centres)).sum(axis=(1, 2))
        ratios = squares / len(contrasts) / self._variances[:, column]
        return float(self._weights[:, column] @ special.fdtrc(len(contrasts), self._freedom, ratios))

    def mean(self, column: int) -> Floats:
        return self._weights[:, column] @ self._centres[..., column]

    def margins(self, contrasts: Floats, column: int) -> Floats:
        """A margin for each row of `contrasts`. All of them lie within their margins at once, 95% of the time."""
        chance, weights = np.random.default_rng(0), self._weights[:, column]
        mixes = chance.choice(len(weights), _DRAWS, p=weights)
        normal = np.linalg.cholesky(self._inverses)[mixes] @ chance.normal(size=(_DRAWS, contrasts.shape[1], 1))
        scales = np.sqrt(self._variances[mixes, column] * self._freedom / chance.chisquare(self._freedom, _DRAWS))
        draws = self._centres[mixes, :, column] + normal[..., 0] * scales[:, None]
        deviations = (draws - self.mean(column)) @ contrasts.T
        spread = deviations.std(axis=0)
        return spread * np.quantile(np.abs(deviations / spread).max(axis=1), 0.95)
