"""Searching for ORFs by length, as the published methods do."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lncsieve.arrays import Bools, Bytes, Ints
from lncsieve.runtime.kernel import kernel
from lncsieve.sequence.batch import UNKNOWN, Batch
from lncsieve.sequence.genetic_code import START_CODON, UNKNOWN_CODON, GeneticCode, codon_at

_COMPLETE, _START_ONLY, _STOP_ONLY, _OPEN = range(4)
_TIES = ("leftmost", "frame", "complete")
_LEFTMOST, _BY_FRAME, _BY_COMPLETENESS = range(3)
_LENGTH_SHIFT = 34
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
        rule = _KINDS_OF_TYPE[self.type], max(3, self.min_length), _TIES.index(self.ties)
        longest = batch.lengths.max(initial=0)
        scratch = np.empty(longest, np.uint8), np.empty(longest // 3 + 1, np.int32)
        _search(batch.bases, batch.offsets, code.stops, rule, scratch, found)
        spans = found[:, :, :2]
        if batch.cds is not None:
            annotated = batch.cds[:, 0] >= 0
            spans[annotated] = 0
            spans[annotated, 0] = batch.cds[annotated]
        return spans


@kernel
def _search(
    bases: Bytes,
    offsets: Ints,
    stops: Bools,
    rule: tuple[Bools, int, int],
    scratch: tuple[Bytes, Ints],
    found: Ints,
) -> None:
    """List each frame's stops, and look for an ATG only between those far enough apart to rank."""
    (kinds, min_length, ties), (codons, ends) = rule, scratch
    for row in range(len(found)):
        record, best = bases[offsets[row] : offsets[row + 1]], found[row]
        _number_codons(record, codons)
        for frame in range(min(3, len(record))):
            count = 0
            for index in range((len(record) - frame) // 3):
                ends[np.uint64(count)] = frame + 3 * index + 3
                count += stops[codons[np.uint64(frame + 3 * index)]]
            ends[count] = len(record) - (len(record) - frame) % 3
            previous, worthy = frame, max(min_length, best[-1, 2] >> _LENGTH_SHIFT)
            for index in range(count + kinds[_START_ONLY]):
                start, end = previous, ends[np.uint64(index)]
                while end - start >= worthy and codons[np.uint64(start)] != START_CODON:
                    start += 3
                if end - start >= worthy:
                    _keep(best, start, end, _COMPLETE if index < count else _START_ONLY, ties)
                    worthy = max(min_length, best[-1, 2] >> _LENGTH_SHIFT)
                previous = end
            if ends[0] - frame >= min_length and kinds[_STOP_ONLY if count else _OPEN]:
                end, kind = (ends[0], _STOP_ONLY) if count else (len(record), _OPEN)
                _keep(best, frame, end, kind, ties)


@kernel
def _number_codons(record: Bytes, codons: Bytes) -> None:
    """As `codon_at` for every position, but in a loop that vectorises."""
    seconds, thirds = record[1:], record[2:]
    for position in range(len(thirds)):
        first, second, third = record[position], seconds[position], thirds[position]
        codon = np.uint8(16 * first + 4 * second + third)
        codons[position] = np.uint8(UNKNOWN_CODON) if (first | second | third) & UNKNOWN else codon


@kernel
def _keep(best: Ints, start: int, end: int, kind: int, ties: int) -> None:
    """Insert an ORF into rows of (start, end, merit), which are in order of falling merit."""
    merit = 1 if kind == _OPEN else (end - start) << _LENGTH_SHIFT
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
