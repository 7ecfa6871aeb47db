"""Which of an annotation's transcripts may stand for mRNAs, and which for lncRNAs."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from lncsieve.errors import InputError
from lncsieve.formats.annotation import Annotation
from lncsieve.formats.annotation_reader import read_annotation
from lncsieve.formats.biotypes import PSEUDOGENE, STRUCTURAL_RNA
from lncsieve.formats.fasta import read_fasta
from lncsieve.formats.inputs import FilePath, open_input
from lncsieve.formats.splicing import splice
from lncsieve.formats.transcripts import (
    Source,
    holds_annotation,
    open_transcripts,
    require_genome,
    source_paths,
)
from lncsieve.sequence.batch import Batch

log = logging.getLogger(__name__)

_NOT_LNCRNA = (
    pl.col("coding")
    | (pl.col("gene_biotype") == "protein_coding")
    | pl.col("biotype").str.contains(f"{STRUCTURAL_RNA}|miRNA|{PSEUDOGENE}")
)
_OTHER_KINDS = {"coding": ~pl.col("coding"), "non-coding": _NOT_LNCRNA}


def read_kind(
    source: Source,
    kind: str,
    genome: FilePath | None,
    annotated_cds: bool = False,
    seen: list[Annotation] | None = None,
) -> Iterator[Batch]:
    """A `coding` or `non-coding` set. Each annotation is added, whole, to `seen`."""
    if not source_paths(source):
        for part in open_transcripts(source):
            yield from part.batches
    for path in source_paths(source):
        with open_input(path) as file:
            if not holds_annotation(file):
                yield from read_fasta(file)
                continue
            sequences, whole = require_genome(file, genome), read_annotation(file)
        if seen is not None:
            seen.append(whole)
        annotation = of_kind(whole, kind)
        genes = iter(annotation.transcripts["gene_id"])
        for batch in splice(annotation, sequences).batches(annotated_cds=annotated_cds):
            yield replace(batch, descriptions=[f"gene={next(genes)}" for _ in batch.ids])


def of_kind(annotation: Annotation, kind: str) -> Annotation:
    """Leave out what the annotation itself says is of another kind."""
    others = annotation.where(_OTHER_KINDS[kind])
    if others.any():
        biotypes = annotation.transcripts["biotype"].filter(others).fill_null("no CDS")
        named = ", ".join(name for name, _ in Counter(biotypes).most_common(3))
        if others.all():
            raise InputError(f"{annotation.name}: no {kind} transcripts, only such as {named}")
        log.info(
            "%s: %s transcripts do not belong in the %s set (most are %s).",
            *(annotation.name, f"{others.sum():,}", kind, named),
        )
    return annotation.take(~others)
