"""Running a predictor over whole inputs, a batch at a time."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from lncsieve.arrays import Bools
from lncsieve.formats.transcripts import Transcripts
from lncsieve.runtime.executor import Workers
from lncsieve.scoring import strand
from lncsieve.scoring.portions import in_portions
from lncsieve.scoring.predictor import Calls, Predictor
from lncsieve.sequence.batch import Batch
from lncsieve.sequence.seen_ids import SeenIds

log = logging.getLogger(__name__)


def stream_calls(
    predictor: Predictor, inputs: Iterable[Transcripts], workers: Workers
) -> Iterator[Calls]:
    """Yield calls in input order. Under `auto`, each input's strand is judged on its own."""
    seen = SeenIds()
    tasks = (
        (batch, both, seen.add(batch.ids))
        for transcripts in inputs
        for batch, both in _settle_strand(predictor, transcripts, workers)
    )
    return workers.map(partial(_call, predictor), tasks)


def _call(predictor: Predictor, task: tuple[Batch, Bools, Bools]) -> Calls:
    return predictor.call(*task)


def _settle_strand(
    predictor: Predictor, transcripts: Transcripts, workers: Workers
) -> Iterator[tuple[Batch, Bools]]:
    """Pair each batch with the records of it to try both ways round."""
    batches = in_portions(transcripts.batches, predictor.models, workers)
    unstranded = predictor.strand == "both"
    head: deque[Batch] = deque()
    if predictor.strand == "auto":
        records = bases = 0
        for batch in batches:
            head.append(batch)
            records, bases = records + len(batch), bases + len(batch.letters)
            if records >= strand.PROBED_RECORDS or bases >= strand.PROBED_BASES:
                break
        if head and head[0].unstranded is None:
            probe = head if records >= strand.MIN_CLEAR_RECORDS else ()
            unstranded, reason = strand.probe_library(
                predictor.judge, predictor.code, probe, workers
            )
            log.info("%s: %s.", transcripts.name, reason)
    while (next_batch := head.popleft() if head else next(batches, None)) is not None:
        if predictor.strand == "auto" and next_batch.unstranded is not None:
            yield next_batch, next_batch.unstranded
        else:
            yield next_batch, np.full(len(next_batch), unstranded)
