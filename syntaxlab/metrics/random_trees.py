"""The random tree that each sentence is compared with.

It depends on the seed, the sentence's id and its length alone, so that sharding, order and parser
do not change it. Hash (FNV-1a) and generator (SplitMix64) are written out, so that no library update
changes it either.
"""

import hashlib
from collections.abc import Iterable

import numpy as np
from numba import njit
from numpy.typing import NDArray

from syntaxlab.errors import UserError
from syntaxlab.metrics.flat import FlatTrees, Ints

States = NDArray[np.uint64]


def random_trees(sent_ids: Iterable[str], offsets: Ints, *, seed: int) -> FlatTrees:
    """Shuffle the positions; the last is the root, and each other takes a later one as its head."""
    names = bytearray("\n".join([*sent_ids, ""]).encode(errors="replace"))
    if names.count(b"\n") != len(offsets) - 1:
        raise UserError("A sentence's id holds a line break. Take it out.")
    start = np.uint64(int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:8]))
    return FlatTrees(_random_heads(_states(np.frombuffer(names, np.uint8), len(offsets) - 1, start), offsets), offsets)


@njit(cache=True, nogil=True)
def _states(names: NDArray[np.uint8], count: int, start: np.uint64) -> States:
    """The FNV-1a hash of each line of `names`."""
    states, state, t = np.empty(count, np.uint64), start, 0
    for byte in names:
        state = (state ^ np.uint64(byte)) * np.uint64(0x100000001B3)
        if byte == 10:
            states[t], state, t = state, start, t + 1
    return states


@njit(cache=True, nogil=True)
def _below(states: States, t: int, bound: int) -> int:
    states[t] += np.uint64(0x9E3779B97F4A7C15)
    z = states[t]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z = z ^ (z >> np.uint64(31))
    return np.int64(((z >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))  # type: ignore[return-value]


@njit(cache=True, nogil=True)
def _random_heads(states: States, offsets: Ints) -> Ints:
    heads = np.zeros(offsets[-1], np.int64)
    for t in range(len(states)):
        start, n = offsets[t], offsets[t + 1] - offsets[t]
        shuffled = np.zeros(n, np.int64)
        for i in range(n):
            j = _below(states, t, i + 1)
            shuffled[i] = shuffled[j]
            shuffled[j] = i + 1
        for i in range(n - 1):
            heads[start + shuffled[i] - 1] = shuffled[i + 1 + _below(states, t, n - 1 - i)]
    return heads
