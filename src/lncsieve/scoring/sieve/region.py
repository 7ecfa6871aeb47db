"""Describing a run of codons, an ORF or a path, for the networks."""

import numpy as np

from lncsieve.arrays import Bytes, Floats, Ints
from lncsieve.runtime.kernel import kernel
from lncsieve.scoring.sieve.tables import CODON_KINDS, STOP, UNIT, forward_score, reverse_score
from lncsieve.sequence.genetic_code import START_CODON, UNKNOWN_CODON

RUN_FEATURES = (
    "codons",
    "coverage",
    "bases_before",
    "bases_after",
    "score",
    "score_per_codon",
    "second_frame_per_codon",
    "third_frame_per_codon",
    "reverse_per_codon",
    "frameshifts",
    "stops",
)
FLANK_BASES = 800
WINDOW_CODONS = 128
HEAD_CODONS = 24
PADDING, HEAD, BODY = range(3)
"""A window's token is 65 times one of these, plus the codon. A head follows a start codon."""


@kernel
def describe_run(run: Ints, codons: Bytes, scores: Ints, roles: Bytes, features: Floats) -> None:
    """Fill RUN_FEATURES."""
    known = score = second = third = opposite = frameshifts = stops = 0
    first = run[0] if len(run) else 0
    expected = first
    for index in range(len(run)):
        at = np.uint32(run[index])
        known += codons[at] != UNKNOWN_CODON
        stops += roles[codons[at]] == STOP
        frameshifts += at != expected
        expected = at + 3
        score += forward_score(scores[at])
        second += forward_score(scores[at + np.uint32(1)])
        third += forward_score(scores[at + np.uint32(2)])
        opposite += reverse_score(scores[at])
    per_codon = 10 / (UNIT * (known + 5))
    features[0] = known
    features[1] = 10 * 3 * len(run) / (len(codons) + 2)
    features[2] = first
    features[3] = len(codons) + 2 - expected
    features[4] = score / UNIT
    features[5] = score * per_codon
    features[6] = second * per_codon
    features[7] = third * per_codon
    features[8] = opposite * per_codon
    features[9] = frameshifts
    features[10] = stops


@kernel
def count_codons(run: Ints, codons: Bytes, standard_codons: Bytes, counts: Ints) -> None:
    """Count the run's codons, and the 3-mers before and after it, into three rows of zeros."""
    start, end = (run[0], run[-1] + 3) if len(run) else (0, 0)
    for index in range(len(run)):
        counts[0, standard_codons[codons[np.uint32(run[index])]]] += 1
    for codon in codons[max(start - FLANK_BASES, 0) : max(start - 2, 0)]:
        counts[1, codon] += 1
    for codon in codons[end : end + FLANK_BASES]:
        counts[2, codon] += 1


@kernel
def write_window(run: Ints, codons: Bytes, standard_codons: Bytes, window: Bytes) -> int:
    """Write the run's first known codons as tokens; return how many."""
    head = HEAD_CODONS if len(run) and codons[run[0]] == START_CODON else 0
    size = 0
    for at in run:
        codon = standard_codons[codons[np.uint32(at)]]
        if codon != UNKNOWN_CODON:
            window[np.uint32(size)] = (HEAD if size < head else BODY) * CODON_KINDS + codon
            size += 1
            if size == len(window):
                break
    return size
