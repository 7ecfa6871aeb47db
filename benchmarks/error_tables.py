"""Tables of balanced error on the measuring sets, made by `evaluate`."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean

import polars as pl

from lncsieve.workflows.evaluate import evaluate
from recipes.corpus import HEADLINE_SPECIES

MEAN = "six-species mean"
SETS = {
    "dev": [*HEADLINE_SPECIES, "zebrafish", "fragments", "indels"],
    "published": [
        "cppred_small_orf_human",
        "lncfinder_chicken",
        "lncfinder_zebrafish",
        "lncfinder_wheat",
        "validated_plant_lncrnas",
    ],
}

Columns = dict[str, dict[str, float]]
"""Percent error by set, then by model or program."""


def class_files(data: Path, folder: str, name: str) -> list[Path | None]:
    """A set's mRNAs and lncRNAs; None for a class that it lacks."""
    paths = (data / folder / f"{name}.{kind}.fa.gz" for kind in ("mrna", "lncrna"))
    return [path if path.exists() else None for path in paths]


def errors(
    data: Path, folder: str, name: str, models: Sequence[object], peers: Mapping[str, str]
) -> dict[str, float]:
    """`peers` maps each program's title to its column in peer-calls/."""
    calls = pl.read_csv(data / "peer-calls" / f"{name}.tsv.gz", separator="\t")
    with tempfile.TemporaryDirectory() as scratch:
        files = {title: Path(scratch, column) for title, column in peers.items()}
        for path in files.values():
            calls.select("id", label=path.name).write_csv(path, separator="\t")
        classes = class_files(data, folder, name)
        result = evaluate(*classes, models, predictions=files, strand="forward", robustness=False)
    accuracy = pl.mean_horizontal("sensitivity", "specificity")
    return dict(result.metrics.select("model", 100 * (1 - accuracy)).rows())


def error_tables(
    data: Path,
    models: Sequence[object],
    peers: Mapping[str, str],
    only: Sequence[str] | None = None,
) -> dict[str, Columns]:
    tables = {
        folder: {
            name: errors(data, folder, name, models, peers)
            for name in names
            if name in (only or names)
        }
        for folder, names in SETS.items()
    }
    dev = tables["dev"]
    if set(HEADLINE_SPECIES) <= set(dev):
        dev[MEAN] = {key: mean(dev[name][key] for name in HEADLINE_SPECIES) for key in dev["human"]}
    return tables


def print_table(columns: Columns, rows: Mapping[str, str]) -> None:
    """`rows` maps each row's label to its model or program."""
    print(f"\n| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for label, key in rows.items():
        print(f"| {label} | {' | '.join(f'{each[key]:.1f}' for each in columns.values())} |")
    print()
