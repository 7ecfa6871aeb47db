"""Searching for ORFs by length, as the published methods do."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lncsieve.arrays import Bools, Bytes, Ints
from lncsieve.runtime.kernel import kernel
from lncsieve.sequence.batch import Batch
from lncsieve.sequence.genetic_code import START_CODON, GeneticCode, codon_at

_COMPLETE, _START_ONLY, _STOP_ONLY, _OPEN = range(4)
_TIES = ("leftmost", "frame", "complete")
_LEFTMOST, _BY_FRAME, _BY_COMPLETENESS = range(3)
_KINDS_OF_TYPE = np.array(
    [[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 0], [1, 1, 1, 1]], bool
)


@dataclass(frozen=True)
class OrfRule:
    """Which ORFs count, and how many of a record's longest are wanted."""

    type: Literal[0, 1, 2, 3, 4] = 1
    """FEELnc's types. 0: ATG to stop. 1: the stop may be missing. 2: the ATG may be missing.
    3: either may be. 4: as 3, and failing that a frame without a stop, to the record's end."""
    min_length: int = 3
    ties: Literal["leftmost", "frame", "complete"] = "leftmost"
    count: int = 1

    def search(self, batch: Batch, code: GeneticCode) -> Ints:
        """Spans indexed by record, rank and start or end; empty where there are too few.

        An annotated ORF is its record's only one.
        """
        found = np.zeros((len(batch), self.count, 3), np.int64)
        kinds, ties = _KINDS_OF_TYPE[self.type], _TIES.index(self.ties)
        _search(batch.bases, batch.offsets, code.stops, kinds, self.min_length, ties, found)
        spans = found[:, :, :2]
        if batch.cds is not None:
            annotated = batch.cds[:, 0] >= 0
            spans[annotated] = 0
            spans[annotated, 0] = batch.cds[annotated]
        return spans


@kernel
def _search(
    bases: Bytes, offsets: Ints, stops: Bools, kinds: Bools, min_length: int, ties: int, found: Ints
) -> None:
    for row in range(len(found)):
        record, best = bases[offsets[row] : offsets[row + 1]], found[row]
        for frame in range(min(3, len(record))):
            end = len(record) - (len(record) - frame) % 3
            start, seen_stop = -1, False
            for position in range(frame, end, 3):
                codon = codon_at(record, position)
                if stops[codon]:
                    if start >= 0 and position + 3 - start >= min_length:
                        _keep(best, start, position + 3, _COMPLETE, ties)
                    if not seen_stop and kinds[_STOP_ONLY] and position + 3 - frame >= min_length:
                        _keep(best, frame, position + 3, _STOP_ONLY, ties)
                    start, seen_stop = -1, True
                start = position if (codon == START_CODON) & (start < 0) else start
            if start >= 0 and kinds[_START_ONLY] and end - start >= min_length:
                _keep(best, start, end, _START_ONLY, ties)
            if not seen_stop and kinds[_OPEN] and end - frame >= min_length:
                _keep(best, frame, len(record), _OPEN, ties)


@kernel
def _keep(best: Ints, start: int, end: int, kind: int, ties: int) -> None:
    """Insert an ORF into rows of (start, end, merit), which are in order of falling merit."""
    merit = 1 if kind == _OPEN else (end - start) << 34
    if kind != _OPEN and ties != _BY_FRAME:
        merit -= start + (kind << 32 if ties == _BY_COMPLETENESS else 0)
    rank = len(best)
    while rank > 0 and merit > best[rank - 1, 2]:
        rank -= 1
        if rank + 1 < len(best):
            for field in range(3):
                best[rank + 1, field] = best[rank, field]
    if rank < len(best):
        best[rank, 0], best[rank, 1], best[rank, 2] = start, end, merit


def all_orfs(batch: Batch, code: GeneticCode) -> Ints:
    """A row of (record, start, end) for every ATG, nested ones too, in order of position."""
    found = np.empty((len(batch.bases) // 3, 3), np.int64)
    return found[_list_orfs(batch.bases, batch.offsets, code.stops, np.empty(3, np.int64), found) :]


@kernel
def _list_orfs(bases: Bytes, offsets: Ints, stops: Bools, ends: Ints, found: Ints) -> int:
    """Fill `found` from its end, and return the first row filled."""
    first = len(found)
    for row in range(len(offsets) - 2, -1, -1):
        record = bases[offsets[row] : offsets[row + 1]]
        for position in range(len(record) - 3, -1, -1):
            codon = codon_at(record, position)
            if stops[codon] or position + 6 > len(record):
                ends[position % 3] = position + 3
            if codon == START_CODON:
                first -= 1
                found[first, 0], found[first, 1] = row, position
                found[first, 2] = ends[position % 3]
    return first
