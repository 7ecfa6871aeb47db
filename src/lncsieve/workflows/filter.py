"""The assembled transcripts that could be lncRNAs."""

import logging
from dataclasses import dataclass
from typing import BinaryIO, Unpack

import polars as pl

from lncsieve.formats.annotation import Annotation, join_notes
from lncsieve.formats.annotation_reader import read_annotation
from lncsieve.formats.annotation_writer import write_gtf
from lncsieve.formats.inputs import FilePath
from lncsieve.loci.comparison import Comparison
from lncsieve.loci.filtering import FilterOptions, FilterRules, find_removals
from lncsieve.loci.reference import log_biotypes, tally
from lncsieve.runtime.executor import Workers

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Filtered:
    transcripts: pl.DataFrame
    """One row per input transcript: `id`, `gene_id`, `kept`, `reason`, `reference_id`, `note`."""
    kept: Annotation

    def write_gtf(self, stream: BinaryIO) -> None:
        # Many GTF parsers split at every semicolon, quoted or not.
        write_gtf(self.kept, stream, lncsieve_note=pl.col("note").str.replace_all(";", ","))


def filter(
    assembly: FilePath,
    reference: FilePath,
    *,
    genome: FilePath | None = None,
    threads: int | None = None,
    **options: Unpack[FilterOptions],
) -> Filtered:
    """Apply the rules of `lncsieve filter`, whose options are the keywords.

    With a `genome`, the model judges references that have no biotype or CDS.
    """
    rules = FilterRules(**options)
    candidates = read_annotation(assembly, exon_attributes=True)
    known = read_annotation(reference)
    if genome is not None and known.transcripts["coding"].has_nulls():
        known = _with_model_calls(known, genome, Workers.threads(threads))
    log_biotypes(known)
    comparison = Comparison.of(candidates, known)
    removals = find_removals(candidates, comparison, rules)
    kept = removals["rule"].is_null()
    marks = pl.when(kept).then(comparison.marks())
    candidates = candidates.with_columns(note=join_notes("note", marks))
    log.info(
        "Kept %s of %s transcripts. Removed: %s.",
        f"{kept.sum():,}",
        f"{len(kept):,}",
        tally(removals["rule"]),
    )
    table = candidates.transcripts.select(
        "id", "gene_id", kept.alias("kept"), *removals.select("reason", "reference_id"), "note"
    )
    return Filtered(table, candidates.take(kept.to_numpy()))


def _with_model_calls(reference: Annotation, genome: FilePath, workers: Workers) -> Annotation:
    # Imported here, as most runs need no model.
    from lncsieve.formats.splicing import splice
    from lncsieve.loci.coding_references import decide_coding
    from lncsieve.scoring.predictor import Predictor

    return decide_coding(splice(reference, genome), Predictor.create(), workers)
