"""Users' own metrics: functions from a `Tree` to a number, each named after its function."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from syntaxlab.dependency.trees import Tree
from syntaxlab.errors import UserError
from syntaxlab.names import METRICS, STANDARD_COLUMNS

Metric = Callable[[Tree], float | None]


def check_names(metrics: Sequence[Metric], taken: Iterable[str] = ()) -> None:
    used = {*METRICS, *STANDARD_COLUMNS, *taken}
    for metric in metrics:
        name = getattr(metric, "__name__", "")
        if not callable(metric) or not name.isidentifier():
            raise UserError(f"{metric!r} cannot be a metric. Write it with def: its name becomes the column's.")
        if name in used:
            raise UserError(f'There is a column "{name}" already. Give your metric\'s function another name.')
        used.add(name)


def custom_columns(trees: Iterable[Tree], metrics: Sequence[Metric]) -> dict[str, NDArray[np.float64]]:
    rows = [[_value(metric, tree) for metric in metrics] for tree in (trees if metrics else ())]
    return {metric.__name__: np.array([row[i] for row in rows], float) for i, metric in enumerate(metrics)}


def _value(metric: Metric, tree: Tree) -> float:
    try:
        value = metric(tree)
        number = math.nan if value is None else float(value)
    except Exception as error:
        raise UserError(
            f'Your metric {metric.__name__} failed on sentence {tree.sent_id} ("{" ".join(tree.forms)}") with '
            f"{type(error).__name__}: {error}. Make it return a number, or None where it is undefined."
        ) from error
    return number if math.isfinite(number) else math.nan
