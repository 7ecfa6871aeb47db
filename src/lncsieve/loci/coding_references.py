"""Asking the model about reference transcripts whose file does not say what they are."""

import logging

import numpy as np
import polars as pl

from lncsieve.formats.annotation import Annotation
from lncsieve.formats.splicing import Spliced
from lncsieve.formats.transcripts import Transcripts
from lncsieve.runtime.executor import Workers
from lncsieve.scoring.predictor import Predictor
from lncsieve.scoring.stream import stream_calls

log = logging.getLogger(__name__)


def decide_coding(spliced: Spliced, predictor: Predictor, workers: Workers) -> Annotation:
    """Fill the gaps in `coding`. An uncertain or unscored transcript counts as coding."""
    reference = spliced.annotation
    rows = np.flatnonzero(reference.where(pl.col("coding").is_null()))
    transcripts = Transcripts(reference.name, spliced.batches(rows))
    stream = stream_calls(predictor, [transcripts], workers)
    coding = pl.concat(calls.table["label"] != "noncoding" for calls in stream)
    log.info(
        "%s: %s transcripts have neither a biotype nor a CDS; the model counts %s as coding.",
        reference.name,
        f"{len(rows):,}",
        f"{coding.sum():,}",
    )
    return reference.with_columns(
        coding=reference.transcripts["coding"].clone().scatter(rows, coding)
    )
