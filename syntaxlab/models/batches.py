"""Batches of sentences of like length, halved when memory runs out."""

import gc
import random
import sys
from collections.abc import Callable, Sequence
from typing import TypeVar

from syntaxlab.errors import UserError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Attention tables grow with the square of the length, so batches of longer sentences than this hold fewer words.
_LONG = 60


def by_length(lengths: Sequence[int], *, words: int, chance: random.Random | None = None) -> list[list[int]]:
    """Indices in batches of at most `words`, padding included. With `chance`, they differ each time."""
    keys = [length * chance.uniform(0.8, 1.2) if chance else length for length in lengths]
    batches: list[list[int]] = []
    longest = 0
    for index in sorted(range(len(lengths)), key=keys.__getitem__):
        longest = max(longest, lengths[index])
        if not batches or (len(batches[-1]) + 1) * longest * max(1, longest / _LONG) > words:
            batches.append([])
            longest = lengths[index]
        batches[-1].append(index)
    if chance:
        chance.shuffle(batches)
    return batches


def in_batches(
    function: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item], lengths: Sequence[int], *, words: int
) -> list[Result]:
    """`function`'s result for each item, in the items' order."""
    results: dict[int, Result] = {}
    for batch in by_length(lengths, words=words):
        results.update(zip(batch, halving(function, [items[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(items))]


def halving(function: Callable[[Sequence[Item]], Sequence[Result]], batch: Sequence[Item]) -> list[Result]:
    """Try the batch whole; when memory runs out, each half."""
    if (results := unless_out_of_memory(lambda: function(batch), last_try=len(batch) == 1)) is not None:
        return list(results)
    return [*halving(function, batch[: len(batch) // 2]), *halving(function, batch[len(batch) // 2 :])]


def unless_out_of_memory(work: Callable[[], Result], *, last_try: bool) -> Result | None:
    try:
        return work()
    except (MemoryError, RuntimeError) as error:
        signs = ("out of memory", "allocate memory", "not enough memory", "alloc_failed")
        if isinstance(error, RuntimeError) and not any(sign in str(error).lower() for sign in signs):
            raise
    # Only here, outside the handler, are the failed attempt's tensors free.
    gc.collect()
    if "torch" in sys.modules:
        sys.modules["torch"].cuda.empty_cache()
    if last_try:
        raise UserError(
            "Memory ran out on a single sentence. Close other programs, lower max_words, or set device=cpu."
        )
    return None
