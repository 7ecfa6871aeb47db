"""How models fare on damaged copies of the transcripts."""

from collections.abc import Iterator
from typing import get_args

import numpy as np
import polars as pl

from lncsieve.arrays import Bools
from lncsieve.evaluation.accuracy import subset_figures
from lncsieve.evaluation.dataset import SEED, Damaged, Dataset
from lncsieve.evaluation.degradation import End, cut_end, fragments, mutate
from lncsieve.evaluation.panel import Panel, Run

CUT_PERCENTAGES = (10, 25, 50)
FRAGMENT_LENGTHS = (200, 500)
ERROR_RATES = {"insertions": 0.0025, "deletions": 0.0025, "substitutions": 0.005}


def _damaged_copies(dataset: Dataset, flipped: Bools) -> Iterator[Damaged]:
    rows = dataset.sample()
    intact = dataset.batch.take(rows)
    # A reversed record's 5' end is its last base.
    upright = intact.reverse_complement(flipped[rows])
    for end in get_args(End):
        for percentage in CUT_PERCENTAGES:
            cut = cut_end(upright, percentage / 100, end).reverse_complement(flipped[rows])
            yield Damaged(f"cut_{end}_{percentage}", rows, cut)
    yield Damaged("fragments", rows, fragments(intact, *FRAGMENT_LENGTHS, SEED))
    yield Damaged("indels", rows, mutate(intact, SEED, **ERROR_RATES))
    yield from dataset.misspliced


def robustness_table(panel: Panel, dataset: Dataset, intact: Run) -> pl.DataFrame:
    """A row per condition and model; `unchanged` is the share of calls that stayed the same."""
    table = []
    for copy in _damaged_copies(dataset, intact.flipped):
        damaged = panel.run(copy.batch, intact.both[copy.rows])
        for before, after in zip(intact.verdicts, damaged.verdicts, strict=True):
            labels = before.labels[copy.rows]
            row = {"condition": copy.condition, "model": before.name, "transcripts": len(labels)}
            row["unchanged"] = np.mean(labels == after.labels)
            if dataset.is_coding is not None:
                truth = dataset.is_coding[copy.rows]
                row |= subset_figures(after.labels, truth)
                row["intact_balanced_error"] = subset_figures(labels, truth)["balanced_error"]
            table.append(row)
    return pl.DataFrame(table).fill_nan(None)
