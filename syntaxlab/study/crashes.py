"""Finding the sentences that crash a model, so that the others need not be lost."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from syntaxlab.errors import UserError

Result = TypeVar("Result")

_MOST = 5  # in one batch; more are the model's fault and no sentence's


def despite_crashes(
    items: Any,
    run: Callable[[Any], Result],
    stand_in: Callable[[Any, str], Result],
    *,
    first: Callable[[], Result] | None = None,
) -> list[Result]:
    """`run` on the items, or what `first` gives; after a crash, on each half of them, and so on.

    For a single item that crashes, `stand_in` gets it and the error. The results are in the items' order.
    """
    crashes = 0

    def attempt(part: Any, work: Callable[[], Result]) -> list[Result]:
        nonlocal crashes
        try:
            return [work()]
        except UserError:
            raise
        except Exception as error:
            if len(part) == 1:
                crashes += 1
                if crashes > _MOST or crashes == len(items) > 1:
                    raise
                died = type(error).__name__ == "KilledWorker"
                return [stand_in(part, "its worker died" if died else f"{type(error).__name__}: {error}"[:200])]
        halves = (part[: len(part) // 2], part[len(part) // 2 :])
        return [result for half in halves for result in attempt(half, partial(run, half))]

    return attempt(items, first or partial(run, items))
