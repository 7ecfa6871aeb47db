"""Homology as evidence against a lncRNA call."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from lncsieve.loci.assembly import Assembly
from lncsieve.loci.comparison import spread
from lncsieve.loci.fates import FILTERED, LNCRNA
from lncsieve.runtime.executor import Workers
from lncsieve.scoring.homology.search import same_strand_hits
from lncsieve.scoring.model import Model
from lncsieve.scoring.predictor import Predictor
from lncsieve.sequence.batch import Batch

VETO_RULES = {"pfam": "hit to a protein profile", "proteins": "hit to a protein"}


def with_vetoes(
    table: pl.DataFrame,
    assembly: Assembly,
    searches: Sequence[Model],
    predictor: Predictor,
    workers: Workers,
) -> pl.DataFrame:
    """Search the would-be lncRNAs, add `NAME_hit` for each search, and filter those with a hit."""
    wanted = table["biotype"] == LNCRNA
    batch = Batch.concatenate(assembly.sequences(np.flatnonzero(wanted)))
    if predictor.strand == "both" or _is_unstranded_fasta(table, assembly):
        batch = replace(batch, unstranded=np.ones(len(batch), bool))
    table = table.with_columns(
        spread(same_strand_hits(searches, batch, predictor.code, workers), wanted)
    )
    for search in searches:
        rule, hit = pl.lit(VETO_RULES[search.name]), pl.col(f"{search.name}_hit")
        vetoed = pl.when(hit.is_not_null(), biotype=LNCRNA)
        table = table.with_columns(
            biotype=vetoed.then(pl.lit(FILTERED)).otherwise("biotype"),
            rule=vetoed.then(rule).otherwise("rule"),
            reason=vetoed.then(rule + ": " + hit).otherwise("reason"),
        )
    return table


def _is_unstranded_fasta(table: pl.DataFrame, assembly: Assembly) -> bool:
    """Records are turned round only in a file that was judged unstranded."""
    return assembly.spliced is None and "-" in table["orf_strand"]
