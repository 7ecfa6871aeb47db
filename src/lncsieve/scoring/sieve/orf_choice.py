"""Choosing the ORF most likely to be translated, which need not be the longest."""

import math

import numpy as np

from lncsieve.arrays import Bytes, Ints
from lncsieve.runtime.kernel import kernel
from lncsieve.scoring.sieve.tables import SENSE, START, START_OFFSETS, UNIT
from lncsieve.sequence.genetic_code import UNKNOWN_CODON

OPEN_START_PENALTY = 5 * UNIT // 2
UPSTREAM_START_PENALTY = UNIT
LATER_START_MARGIN = 5 * UNIT
"""N-termini are often untypical, so an ORF's first ATG yields only to strong evidence."""
NO_ORF = -(1 << 30)

_OFFSETS = np.array(START_OFFSETS)


@kernel
def find_landmarks(codons: Bytes, roles: Bytes, landmarks: Ints) -> tuple[int, int]:
    """List the positions of starts and stops; return how many there are, and the stops."""
    count = np.uint64(0)
    for at in range(len(codons)):
        landmarks[count] = at
        count += np.uint64(roles[codons[at]] != SENSE)
    stops = 0
    for index in range(count):
        stops += roles[codons[np.uint32(landmarks[index])]] != START
    return np.int64(count), stops  # type: ignore[return-value]


@kernel
def start_context(bases: Bytes, position: int, start_scores: Ints) -> int:
    score = 0
    for index in range(len(_OFFSETS)):
        at = np.uint64(position + _OFFSETS[index])
        if at < np.uint64(len(bases)):
            score += start_scores[index, bases[at]]
    return score


@kernel
def accumulate(codons: Bytes, scores: Ints, surprise: int, sums: Ints) -> None:
    """Make `sums[i]` the worth of all the codons before position `i` in its frame.

    Scores count half, or a long ORF with an unusual composition would lose to a chance one.
    """
    sums[0] = sums[1] = sums[2] = back1 = back2 = back3 = 0
    later = sums[3:]
    for at in range(len(scores)):
        total = back3 + (scores[at] >> 1) + (0 if codons[at] == UNKNOWN_CODON else surprise)
        later[at] = total
        back1, back2, back3 = total, back1, back2


@kernel
def choose_orf(
    bases: Bytes,
    codons: Bytes,
    landmarks: Ints,
    sums: Ints,
    roles: Bytes,
    start_scores: Ints,
    frames: Ints,
) -> tuple[int, int, int, int, int, int]:
    """Return the best ORF's worth, start and end, the runner-up's worth and length, and the
    longest ORF's length.

    An ORF is worth its codons' scores, plus the surprise of so many codons without a stop, plus
    its start's context, less a penalty for the ATGs that a ribosome must pass to reach it.
    """
    # Per frame, since its last stop: the best start's worth and position, and the first ATG.
    worths, starts, firsts = frames[0], frames[1], frames[2]
    for frame in range(3):
        worths[frame], starts[frame], firsts[frame] = -OPEN_START_PENALTY, frame, -1
    best = second = NO_ORF
    best_start = best_end = second_length = longest = passed = 0
    for index in range(len(landmarks) + 3):
        at_end = index >= len(landmarks)
        at = len(codons) + index - len(landmarks) if at_end else landmarks[index]
        frame = np.uint32(at) % np.uint32(3)
        if not at_end and roles[codons[at]] == START:
            passed += 1
            worth = start_context(bases, at, start_scores) - sums[at]
            worth -= int(UPSTREAM_START_PENALTY * math.log(passed))
            if worth > worths[frame] + LATER_START_MARGIN * (starts[frame] >= firsts[frame] >= 0):
                worths[frame], starts[frame] = worth, at
            if firsts[frame] < 0:
                firsts[frame] = at
            continue
        if worths[frame] > NO_ORF and at > starts[frame]:
            worth, end = worths[frame] + sums[at], at if at_end else at + 3
            if firsts[frame] >= 0:
                longest = max(longest, end - firsts[frame])
            if worth > best:
                second, second_length = best, best_end - best_start
                best, best_start, best_end = worth, starts[frame], end
            elif worth > second:
                second, second_length = worth, end - starts[frame]
        worths[frame], firsts[frame] = NO_ORF, -1
    return best, best_start, best_end, second, second_length, longest
