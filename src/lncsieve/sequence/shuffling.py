"""Shuffles that keep every k-mer count of each record exactly.

A record is a walk along all edges of a graph whose vertices are (k-1)-mers and whose edges are
k-mers. Any other such walk spells a shuffle. One is drawn uniformly by giving each vertex a last
exit from a random spanning tree and taking its other exits in random order (Kandel et al. 1996).
"""

from dataclasses import replace

import numpy as np

from lncsieve.arrays import Array, Bytes, Ints
from lncsieve.errors import UsageError
from lncsieve.runtime.kernel import kernel
from lncsieve.sequence.batch import Batch

MAX_SHUFFLE_K = 12

Seed = int | np.random.Generator

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def shuffle(batch: Batch, k: int, seed: Seed) -> Batch:
    """Shuffle each record. Unknown bases count as a fifth letter; the first k-1 bases stay."""
    if not 1 <= k <= MAX_SHUFFLE_K:
        raise UsageError(f"a shuffle keeps k-mers of 1 to {MAX_SHUFFLE_K} nt, not {k}")
    states = np.random.default_rng(seed).integers(2**64, size=(len(batch), 1), dtype=np.uint64)
    room = int(batch.lengths.max(initial=0)) + 2
    letters = batch.letters.copy()
    work, slots = np.empty((5, room), np.int32), np.empty((4 * room, 2), np.int64)
    _shuffle(batch.bases, batch.letters, batch.offsets, k, states, work, slots, letters)
    return replace(batch, letters=letters, cds=None)


@kernel
def _shuffle(
    bases: Bytes,
    letters: Bytes,
    offsets: Ints,
    k: int,
    states: Array,
    work: Ints,
    slots: Ints,
    shuffled: Bytes,
) -> None:
    """Edge `e` leads from `walk[e]` to `walk[e + 1]`, and spells the record's letter e + k - 1."""
    walk, bounds, exits, cursors, in_tree = work[0], work[1], work[2], work[3], work[4]
    for row in range(len(states)):
        start, end = offsets[row], offsets[row + 1]
        edges = end - start - k + 1
        if edges < 2:
            continue
        vertices = _number_words(bases[start:end], k - 1, slots, walk)
        _group_exits(walk[:edges], bounds[: vertices + 1], exits)
        for vertex in range(vertices):
            in_tree[vertex] = vertex == walk[edges]
        _draw_last_exits(walk, bounds, exits, in_tree[:vertices], states[row])
        for vertex in range(vertices):
            cursors[vertex] = bounds[vertex]
        vertex = walk[0]
        for position in range(start + k - 1, end):
            at = cursors[vertex]
            free = bounds[vertex + 1] - at - (vertex != walk[edges])
            pick = at + _random_below(states[row], free)
            edge, exits[pick] = exits[pick], exits[at]
            shuffled[position] = letters[start + edge + k - 1]
            cursors[vertex] += 1
            vertex = walk[edge + 1]


@kernel
def _number_words(record: Bytes, width: int, slots: Ints, walk: Ints) -> int:
    """Number the words of a record from 0 into `walk`, and count the distinct ones.

    `slots` is a hash table of words and their numbers, of which only a record's worth is used.
    """
    size = 2
    while size < 2 * len(record):
        size *= 2
    for slot in range(size):
        slots[slot, 0] = -1
    word = count = 0
    for end in range(len(record) + 1):
        if end:
            word = (word << 3 | record[end - 1]) & ((1 << 3 * width) - 1)
        if end >= width:
            slot = int(np.int64(np.uint64(word) * _GOLDEN_RATIO >> np.uint64(40))) & (size - 1)
            while slots[slot, 0] != word and slots[slot, 0] != -1:
                slot = (slot + 1) & (size - 1)
            if slots[slot, 0] == -1:
                slots[slot, 0], slots[slot, 1] = word, count
                count += 1
            walk[end - width] = slots[slot, 1]
    return count


@kernel
def _group_exits(sources: Ints, bounds: Ints, exits: Ints) -> None:
    """Make `exits[bounds[v]:bounds[v + 1]]` the edges that leave vertex `v`."""
    for vertex in range(len(bounds)):
        bounds[vertex] = 0
    for edge in range(len(sources)):
        bounds[sources[edge]] += 1
    for vertex in range(1, len(bounds)):
        bounds[vertex] += bounds[vertex - 1]
    for edge in range(len(sources)):
        bounds[sources[edge]] -= 1
        exits[bounds[sources[edge]]] = edge


@kernel
def _draw_last_exits(walk: Ints, bounds: Ints, exits: Ints, in_tree: Ints, state: Array) -> None:
    """Grow a uniform spanning tree by Wilson's loop-erased walks; its edges go last in `exits`."""
    for first in range(len(in_tree)):
        vertex = first
        while not in_tree[vertex]:
            last = bounds[vertex + 1] - 1
            pick = last - _random_below(state, last + 1 - bounds[vertex])
            exits[pick], exits[last] = exits[last], exits[pick]
            vertex = walk[exits[last] + 1]
        vertex = first
        while not in_tree[vertex]:
            in_tree[vertex] = True
            vertex = walk[exits[bounds[vertex + 1] - 1] + 1]


@kernel
def _random_below(state: Array, bound: int) -> int:
    """The next SplitMix64 value, scaled; 0 where there is no choice."""
    if bound <= 1:
        return 0
    state[0] += _GOLDEN_RATIO
    value = (state[0] ^ state[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(value >> np.uint64(32)) * bound >> 32  # type: ignore[return-value]
