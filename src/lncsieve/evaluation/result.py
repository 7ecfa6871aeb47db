"""Everything that an evaluation found."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import polars as pl
from polars import selectors

from lncsieve.errors import UsageError
from lncsieve.evaluation.dataset import Dataset
from lncsieve.evaluation.verdicts import Verdicts
from lncsieve.formats.inputs import FilePath
from lncsieve.formats.outputs import open_output, refuse_overwriting, write_tsv
from lncsieve.scoring.cutoffs import LABELS

_P_VALUES = selectors.by_name("p_value", "p_bonferroni", "p_fdr", require_all=False)
_DECIMALS = 6


@dataclass(frozen=True)
class Evaluation:
    """One frame per file of `lncsieve evaluate`; None where it does not apply."""

    calls: pl.DataFrame
    agreement: pl.DataFrame
    unique_calls: pl.DataFrame
    robustness: pl.DataFrame | None = None
    metrics: pl.DataFrame | None = None
    roc: pl.DataFrame | None = None
    mcnemar: pl.DataFrame | None = None
    by_length: pl.DataFrame | None = None
    joint: pl.DataFrame | None = None

    @classmethod
    def paths(cls, folder: FilePath) -> dict[str, Path]:
        return {table.name: Path(folder, f"{table.name}.tsv") for table in fields(cls)}

    @classmethod
    def check_folder(cls, folder: FilePath, inputs: Sequence[FilePath | None]) -> None:
        """Refuse, before any work, a folder that `write` could not or must not fill."""
        nearest = next(path for path in (Path(folder), *Path(folder).parents) if path.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise UsageError(f"cannot write in {folder}: {nearest} is not a writable folder")
        refuse_overwriting(inputs, cls.paths(folder).values())

    def write(self, folder: FilePath) -> None:
        """Write every table or none. An earlier run's other tables go: they would mislead."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        tables = {path: getattr(self, name) for name, path in self.paths(folder).items()}
        with ExitStack() as stack:
            for path, table in tables.items():
                if table is not None:
                    write_tsv(_printable(table), stack.enter_context(open_output(path)))
        for path, table in tables.items():
            if table is None:
                path.unlink(missing_ok=True)


def _printable(table: pl.DataFrame) -> pl.DataFrame:
    """Only P-values get exponents; scores and cut-offs keep every digit."""
    exact = selectors.ends_with("_score") | selectors.matches("^cutoff$")
    return table.with_columns(
        _P_VALUES.map_elements("{:.6g}".format, pl.String),
        (selectors.float() - _P_VALUES - exact).round(_DECIMALS),
    )


def calls_table(verdicts: Sequence[Verdicts], dataset: Dataset) -> pl.DataFrame:
    """A row per transcript, with each model's label and score."""
    columns = {"id": pl.Series(dataset.batch.ids), "length": pl.Series(dataset.batch.lengths)}
    if dataset.is_coding is not None:
        columns["truth"] = pl.Series(LABELS).gather(dataset.is_coding.astype(np.uint32))
    for one in verdicts:
        columns[f"{one.name}_label"] = pl.Series(LABELS).gather(one.labels)
        columns[f"{one.name}_score"] = pl.Series(one.scores, nan_to_null=True)
    return pl.DataFrame(columns)
