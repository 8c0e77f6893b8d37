"""The rate of a variant over time: shares by period, logistic curves, and the constant-rate test.

Each function takes a row for each token: its `year`, whether it is the `new` variant, and optionally its `context`
and its `author`. One writer's tokens are not independent, so every interval treats authors as the units.
"""

import warnings
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

from syntaxlab.errors import UserError

_LEAST_AUTHORS, _LEAST_TOKENS = 5, 5  # of a context, and of each variant in it
_SHARE = dict.fromkeys(["share", "low", "high"], float)
_SLOPE = dict.fromkeys(["slope", "low", "high", "p"], float)


def wilson(share: Any, size: Any, *, z: Any = 1.959964) -> tuple[Any, Any]:
    middle, half = share + z**2 / (2 * size), z * np.sqrt(share * (1 - share) / size + z**2 / (4 * size**2))
    return np.clip((middle - half) / (1 + z**2 / size), 0, 1), np.clip((middle + half) / (1 + z**2 / size), 0, 1)


def binned_shares(tokens: pd.DataFrame, *, width: int = 25, cluster: str = "author") -> pd.DataFrame:
    """For each context and period of `width` years: `tokens, new, authors`, and the `share` with its 95% interval.

    The interval, `low` to `high`, is Wilson's for as many independent tokens as would vary as much as these authors do.
    """
    table, rows = _checked(tokens, cluster), []
    for (context, period), own in table.groupby(["context", table.year // width * width], sort=True, observed=True):
        units, share = own.groupby("unit").new.agg(["sum", "size"]), own.new.mean()
        spread = ((units["sum"] - share * units["size"]) ** 2).sum() * len(units) / max(len(units) - 1, 1)
        effect = max(1, spread / (len(own) * share * (1 - share))) if 0 < share < 1 else 1
        row = (context, int(period), own.year.mean(), len(own), int(own.new.sum()), len(units), share)
        rows.append((*row, *wilson(share, len(own) / effect)))
    kinds = {"context": str, "period": int, "mean_year": float} | dict.fromkeys(["tokens", "new", "authors"], int)
    return _table(rows, kinds | _SHARE)


def logistic_slopes(tokens: pd.DataFrame, *, cluster: str = "author") -> pd.DataFrame:
    """For each context, the `slope` of its logistic curve in log-odds a century, with `low`, `high` and `p`.

    A context with too little data has the `reason` instead.
    """
    table, rows = _checked(tokens, cluster), []
    for context, fit in _fits(table).items():
        own = table[table.context == context]
        row = {"context": context, "tokens": len(own), "new": int(own.new.sum()), "authors": own.unit.nunique()}
        rows.append(
            row | ({"reason": fit} if isinstance(fit, str) else _tested(fit.slope, fit.shifts.slope, fit.freedom))
        )
    kinds = {"context": str} | dict.fromkeys(["tokens", "new", "authors"], int) | _SLOPE | {"reason": str}
    return _table([{"reason": ""} | row for row in rows], kinds)


def logistic_curves(tokens: pd.DataFrame, *, cluster: str = "author") -> pd.DataFrame:
    """The curves of `logistic_slopes` over each context's years: `context, year, share, low, high`."""
    table, parts = _checked(tokens, cluster), []
    for context, fit in _fits(table).items():
        if not isinstance(fit, str):
            years = np.linspace((own := table.year[table.context == context]).min(), own.max(), 60)
            design = np.c_[np.ones(len(years)), (years - fit.middle) / 100]
            logit = design @ [fit.level, fit.slope]
            half = stats.t.ppf(0.975, fit.freedom) * np.sqrt(((design @ fit.shifts.T.to_numpy()) ** 2).sum(1))
            ends = {name: special.expit(logit + sign * half) for name, sign in (("share", 0), ("low", -1), ("high", 1))}
            parts.append(pd.DataFrame({"context": context, "year": years} | ends))
    return pd.concat(parts, ignore_index=True) if parts else _table([], {"context": str, "year": float} | _SHARE)


def constant_rate(tokens: pd.DataFrame, *, cluster: str = "author", margin: float = 0.5) -> pd.DataFrame:
    """For each two contexts, the `difference` of their slopes with its 95% interval, and a `verdict`.

    It is "constant" if the interval lies within `margin` of 0, else "different" if it excludes 0, else "inconclusive":
    to find no difference is not to find that there is none.
    """
    rows = []
    for (first, one), (second, other) in combinations(_fits(_checked(tokens, cluster)).items(), 2):
        row: dict[str, Any] = {"context": first, "other": second, "verdict": "inconclusive", "reason": ""}
        if isinstance(one, str) or isinstance(other, str):
            row["reason"] = f"{first}: {one}" if isinstance(one, str) else f"{second}: {other}"
        else:  # an author who writes in both contexts moves both slopes
            shifts = one.shifts.slope.sub(other.shifts.slope, fill_value=0)
            row |= _tested(one.slope - other.slope, shifts, min(one.freedom, other.freedom))
            if -margin < row["low"] and row["high"] < margin:
                row["verdict"] = "constant"
            elif row["low"] > 0 or row["high"] < 0:
                row["verdict"] = "different"
        rows.append(row)
    table = _table(rows, {"context": str, "other": str} | _SLOPE | {"verdict": str, "reason": str})
    return table.rename(columns={"slope": "difference"})


def _table(rows: list[Any], kinds: dict[str, Any]) -> pd.DataFrame:
    """Typed even without rows, or joining it to another corpus's table would turn that one's numbers into objects."""
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)


@dataclass(frozen=True)
class _Fit:
    """`shifts` has, for each author, how the level and the slope move without them: the cluster jackknife."""

    middle: float
    level: float
    slope: float
    shifts: pd.DataFrame

    @property
    def freedom(self) -> int:
        return len(self.shifts) - 1


def _fits(table: pd.DataFrame) -> dict[str, "_Fit | str"]:
    return {str(context): _fit(own) for context, own in table.groupby("context", observed=True)}


def _fit(own: pd.DataFrame) -> "_Fit | str":
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    new, old = own.year[own.new], own.year[~own.new]
    if min(len(new), len(old)) < _LEAST_TOKENS:
        return f"fewer than {_LEAST_TOKENS} tokens of one variant"
    if own.unit.nunique() < _LEAST_AUTHORS:
        return f"fewer than {_LEAST_AUTHORS} authors"
    if new.min() >= old.max() or old.min() >= new.max():
        return "the variants do not overlap in time"
    design, outcome = np.c_[np.ones(len(own)), (own.year - own.year.mean()) / 100], own.new.to_numpy(float)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = GLM(outcome, design, family=Binomial()).fit()
    fitted, (units, names) = result.fittedvalues, pd.factorize(own.unit)
    scores, information = np.zeros((len(names), 2)), np.zeros((len(names), 2, 2))
    np.add.at(scores, units, design * (outcome - fitted)[:, None])
    np.add.at(information, units, design[:, :, None] * design[:, None, :] * (fitted * (1 - fitted))[:, None, None])
    without = information.sum(0) - information
    if np.linalg.cond(without).max() > 1e10:
        return "the slope rests on one author"
    shifts = np.linalg.solve(without, scores[..., None])[..., 0] * np.sqrt((len(names) - 1) / len(names))
    return _Fit(own.year.mean(), result.params[0], result.params[1], pd.DataFrame(shifts, names, ["level", "slope"]))


def _tested(slope: float, shifts: pd.Series, freedom: int) -> dict[str, Any]:
    error = max(np.sqrt((shifts**2).sum()), 1e-12)
    half = stats.t.ppf(0.975, freedom) * error
    return {"slope": slope, "low": slope - half, "high": slope + half, "p": 2 * stats.t.sf(abs(slope) / error, freedom)}


def _checked(tokens: pd.DataFrame, cluster: str) -> pd.DataFrame:
    for name in {"year", "new", cluster} - {"author", *tokens}:
        raise UserError(
            f'The table of tokens has no column "{name}". It needs year and new, and may have context and author.'
        )
    years = pd.to_numeric(tokens.year, errors="coerce").astype(float)
    if (lacking := years.isna() | ~tokens.new.isin([True, False])).any():
        raise UserError(
            f"{lacking.sum():,} of the tokens lack a year, or a value of `new` that is True or False. "
            "Date their texts with a metadata table, or leave those rows out."
        )
    # A token without an author shares its unit with the others of its text.
    units = pd.Series("row " + np.arange(len(tokens)).astype(str).astype(object), tokens.index)
    for name in (name for name in ("document", "text", cluster) if name in tokens):
        own = tokens[name].astype("string").fillna("")
        units = (f"{name} " + own).where(own != "", units)
    context = tokens.context.astype(str) if "context" in tokens else pd.Series("all", tokens.index)
    order = pd.CategoricalDtype(context.unique())
    return pd.DataFrame(
        {"context": context.astype(order), "year": years, "new": tokens.new.astype(bool), "unit": units}
    )
