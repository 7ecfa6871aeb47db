"""One transcript's coding signal: a score for every position, and the best path through them."""

import numpy as np

from lncsieve.arrays import Bytes, Ints
from lncsieve.runtime.kernel import kernel
from lncsieve.scoring.sieve.tables import CODON_KINDS, UNIT
from lncsieve.sequence.batch import UNKNOWN, C, G
from lncsieve.sequence.genetic_code import UNKNOWN_CODON

FRAMESHIFT_PENALTY = 7 * UNIT
_POSITION_BITS = 24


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
    """Score each position as the start of a codon, given the codon before it."""
    for at in range(min(3, len(codons))):
        scores[at] = table[UNKNOWN_CODON * CODON_KINDS + codons[at]]
    later, later_scores = codons[3:], scores[3:]
    for at in range(len(later)):
        later_scores[at] = table[np.uint32(codons[at] * CODON_KINDS + later[at])]


@kernel
def best_path(codons: Bytes, scores: Ints, totals: Ints, path: Ints) -> tuple[int, int]:
    """Find the best run of codons, like a local alignment; return its score and its length.

    A codon follows the one 3 nt back for free, or the one 2 or 4 nt back at a penalty, which a
    gap of unknown bases waives. The run's positions end up at the end of `path`.
    """
    back1 = back2 = back3 = back4 = best = 0
    for at in range(len(scores)):
        penalty = 0 if codons[at] == UNKNOWN_CODON else FRAMESHIFT_PENALTY
        total = max(max(back3, max(back2, back4) - penalty) + scores[at], 0)
        totals[at] = total
        best = max(best, (total << _POSITION_BITS) - at)
        back1, back2, back3, back4 = total, back1, back2, back3
    score = -(-best >> _POSITION_BITS)
    at = (score << _POSITION_BITS) - best
    length, remaining = 0, score
    while remaining > 0:
        length += 1
        path[np.uint64(len(path) - length)] = at
        remaining = totals[np.uint64(at)] - scores[np.uint64(at)]
        if at >= 3 and totals[np.uint64(at - 3)] == remaining:
            at -= 3
        elif at >= 4 and totals[at - 4] > totals[at - 2]:
            at -= 4
        else:
            at -= 2
    return score, length


@kernel
def best_stretch(scores: Ints) -> tuple[int, int]:
    """The best sum of consecutive codons in one frame, and where it ends."""
    back1 = back2 = back3 = best = 0
    for at in range(len(scores)):
        total = max(back3 + scores[at], 0)
        best = max(best, (total << _POSITION_BITS) + at)
        back1, back2, back3 = total, back1, back2
    return best >> _POSITION_BITS, best & ((1 << _POSITION_BITS) - 1)
