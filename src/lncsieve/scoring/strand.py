"""Which way round to read each record.

A `sieve` model judges this for every method: it is the only one trained on reversed mRNAs.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from lncsieve.arrays import Bools, Floats
from lncsieve.runtime.executor import Workers
from lncsieve.scoring.methods import sieve
from lncsieve.scoring.model import Model, Scores
from lncsieve.sequence.batch import Batch
from lncsieve.sequence.genetic_code import GeneticCode
from lncsieve.sequence.orf import Orfs

Strand = Literal["auto", "forward", "both"]

CLEARLY_CODING = 0.9
PROBED_RECORDS = 3_000
PROBED_BASES = 10_000_000
MIN_CLEAR_RECORDS = 20
_PROBE_SHARE = 750
"""Everything waits for the probe, so several workers share it."""
_MIN_CLEAR_SHARE = 0.1
_UNSTRANDED_SHARES = (0.3, 0.75)


@dataclass(frozen=True)
class Oriented:
    batch: Batch
    """The records the way round that they were scored."""
    flipped: Bools
    scores: Scores | None
    """The judge's, if it has scored the records."""
    reverse_is_coding: Bools


def orient(
    judge: Model, batch: Batch, both: Bools, code: GeneticCode, forward: Scores | None
) -> Oriented:
    """Read records forward, or in their better orientation where `both` is set.

    `forward` holds the judge's scores of the records as they are, if the caller has them.
    """
    if forward is None and both.any():
        forward = judge.score(batch, code)
    if forward:
        rows = np.flatnonzero(both | forward.details["reverse_signal"])
    else:
        rows = np.flatnonzero(sieve.worth_reversing(judge, batch, code))
    reverse_probabilities = np.zeros(len(batch))
    flipped = np.zeros(len(batch), bool)
    if len(rows):
        reverse = sieve.score(judge, batch.take(rows).reverse_complement(), code, rough=~both[rows])
        reverse_probabilities[rows] = reverse.probabilities
    if forward and both.any():
        flipped = both & (reverse_probabilities > forward.probabilities)
        starts, ends = forward.orfs.starts.copy(), forward.orfs.ends.copy()
        starts[flipped] = reverse.orfs.starts[flipped[rows]]
        ends[flipped] = reverse.orfs.ends[flipped[rows]]
        better = np.maximum(forward.probabilities, reverse_probabilities)
        either = _shift_odds(better, judge.recipe["unstranded_log_odds"])
        forward = Scores(np.where(both, either, forward.probabilities), Orfs(starts, ends))
        batch = batch.reverse_complement(flipped)
    return Oriented(batch, flipped, forward, reverse_probabilities >= CLEARLY_CODING)


def _shift_odds(probabilities: Floats, log_odds: float) -> Floats:
    """Two tries at looking coding favour lncRNAs' errors, so the better one is discounted."""
    scaled = probabilities * np.exp(log_odds)
    return scaled / (scaled + 1 - probabilities)


def probe_library(
    judge: Model, code: GeneticCode, head: Iterable[Batch], workers: Workers
) -> tuple[bool, str]:
    """Whether the input that begins with `head` is unstranded, and why."""
    shares = (
        share for batch in probed_records(head) for share in batch.split(records=_PROBE_SHARE)
    )
    return judge_library(workers.map(partial(count_clear_records, judge, code), shares))


def probed_records(head: Iterable[Batch]) -> Iterator[Batch]:
    """The same first records, however the input was cut into batches."""
    records, bases = PROBED_RECORDS, PROBED_BASES
    for batch in head:
        count = min(records, int(np.searchsorted(batch.offsets[:-1], bases)))
        yield batch if count == len(batch) else batch.take(np.arange(count))
        records, bases = records - count, bases - len(batch.letters)


def count_clear_records(judge: Model, code: GeneticCode, batch: Batch) -> tuple[int, int, int]:
    """The records that are clearly coding only forward, only in reverse, and all records."""
    scores = sieve.score(judge, batch, code, rough=True)
    forward = scores.probabilities >= CLEARLY_CODING
    reverse = orient(judge, batch, np.zeros(len(batch), bool), code, scores).reverse_is_coding
    return int((forward & ~reverse).sum()), int((reverse & ~forward).sum()), len(batch)


def judge_library(counts: Iterable[tuple[int, int, int]]) -> tuple[bool, str]:
    """Whether a file is unstranded, and why, from its first batches' clear records.

    An unstranded library reverses half its mRNAs. Far fewer, or far more, are antisense lncRNAs.
    """
    forward, reverse, records = map(sum, zip((0, 0, 0), *counts, strict=True))
    clear = forward + reverse
    if clear < max(MIN_CLEAR_RECORDS, _MIN_CLEAR_SHARE * records):
        return False, "too few clear mRNAs to judge the strand; reading forward"
    evidence = f"{reverse:,} of {clear:,} clear coding regions are reversed"
    if reverse / clear < _UNSTRANDED_SHARES[0]:
        return False, f"stranded ({evidence}); reading forward"
    if reverse / clear > _UNSTRANDED_SHARES[1]:
        return False, (
            f"antisense transcripts ({evidence}); reading forward. "
            "If these are reversed mRNAs, use --strand both"
        )
    return True, f"unstranded ({evidence}); scoring each record's better orientation"
