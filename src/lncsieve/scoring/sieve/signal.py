"""One transcript's coding signal: a score for every position, and the best path through them."""

import numpy as np

from lncsieve.arrays import Bytes, Ints
from lncsieve.runtime.kernel import kernel
from lncsieve.scoring.sieve.tables import CODON_KINDS, UNIT, forward_score, reverse_score
from lncsieve.sequence.batch import UNKNOWN, C, G
from lncsieve.sequence.genetic_code import UNKNOWN_CODON

FRAMESHIFT_PENALTY = 7 * UNIT


@kernel
def read_codons(bases: Bytes, codons: Bytes) -> tuple[int, float, float]:
    """Number the codon at each position. Returns the known bases, their GC and CpG ratio."""
    seconds, thirds = bases[1:], bases[2:]
    known = cytosines = guanines = cpgs = np.int32(0)
    for at in range(len(codons)):
        first, second, third = bases[at], seconds[at], thirds[at]
        unknown = np.uint8(first | second | third) >= UNKNOWN
        codons[at] = UNKNOWN_CODON if unknown else np.uint8(16 * first + 4 * second + third)
        known = np.int32(known + (first != UNKNOWN))
        cytosines = np.int32(cytosines + (first == C))
        guanines = np.int32(guanines + (first == G))
        cpgs = np.int32(cpgs + ((first == C) & (second == G)))
    gc = (cytosines + guanines + 0.5) / (known + 1)
    return int(known), gc, (cpgs + 1) / (float(cytosines) * guanines / (known + 1) + 1)


@kernel
def score_positions(codons: Bytes, table: Ints, scores: Ints) -> None:
    """Score each position as the start of a codon, given the codon before it.

    Both strands' scores stay packed, and two zeros follow them.
    """
    for at in range(min(3, len(codons))):
        scores[at] = table[UNKNOWN_CODON * CODON_KINDS + codons[at]]
    later, later_scores = codons[3:], scores[3:]
    for at in range(len(later)):
        later_scores[at] = table[np.uint32(codons[at] * CODON_KINDS + later[at])]
    scores[len(codons)] = scores[len(codons) + 1] = 0


@kernel
def sum_frames(scores: Ints, sums: Ints, stretches: Ints) -> None:
    """Make `sums[i]` the total of the scores before position `i` in its frame, and
    `stretches[j]` the best total on the other strand that ends in the `j`th triplet.
    """
    sums[0] = sums[1] = sums[2] = sum0 = sum1 = sum2 = run0 = run1 = run2 = 0
    for triplet in range(len(stretches)):
        at = 3 * triplet
        score0, score1, score2 = scores[at], scores[at + 1], scores[at + 2]
        sums[at + 3] = sum0 = sum0 + forward_score(score0)
        sums[at + 4] = sum1 = sum1 + forward_score(score1)
        sums[at + 5] = sum2 = sum2 + forward_score(score2)
        run0 = max(run0 + reverse_score(score0), 0)
        run1 = max(run1 + reverse_score(score1), 0)
        run2 = max(run2 + reverse_score(score2), 0)
        stretches[triplet] = max(run0, run1, run2)


@kernel
def peak(values: Ints) -> tuple[int, int]:
    """The largest value, at least 0, and its first position. Two loops, so that both vectorise."""
    largest, position = np.int32(0), np.int32(len(values))
    for at in range(len(values)):
        largest = max(largest, values[at])
    for at in range(len(values)):
        position = min(position, np.int32(at if values[at] == largest else len(values)))
    return int(largest), int(position)


@kernel
def best_path(scores: Ints, totals: Ints, room: Ints) -> tuple[int, Ints]:
    """Find the best run of codons, like a local alignment; return its score and positions.

    A codon follows the one 3 nt back for free, or the one 2 or 4 nt back at a penalty.
    """
    back1 = back2 = back3 = back4 = 0
    for at in range(len(totals)):
        score = forward_score(scores[at])
        totals[at] = total = max(
            max(back3, 0) + score, max(back2, back4) + (score - FRAMESHIFT_PENALTY)
        )
        back1, back2, back3, back4 = total, back1, back2, back3
    best, at = peak(totals)
    first, remaining = len(room), best
    while remaining > 0:
        first -= 1
        room[np.uint64(first)] = at
        remaining = totals[np.uint64(at)] - forward_score(scores[np.uint64(at)])
        if at >= 3 and totals[np.uint64(at - 3)] == remaining:
            at -= 3
        elif at >= 4 and totals[at - 4] > totals[at - 2]:
            at -= 4
        else:
            at -= 2
    return best, room[first:]
