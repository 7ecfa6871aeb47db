"""The published methods' errors beside the original programs', as the tables of docs/methods.md."""

import tempfile
from pathlib import Path
from statistics import mean

import polars as pl

from benchmarks.measure import argument_parser, report
from lncsieve.scoring.catalogue import shipped_models
from lncsieve.workflows.evaluate import evaluate
from recipes.corpus import HEADLINE_SPECIES

MEAN = "six-species mean"
TABLES = {
    "dev": [*HEADLINE_SPECIES, "zebrafish", "fragments", "indels"],
    "published": [
        "cppred_small_orf_human",
        "lncfinder_chicken",
        "lncfinder_zebrafish",
        "lncfinder_wheat",
        "validated_plant_lncrnas",
    ],
}
# Each model's original: its name in the tables, and its column in peer-calls/.
ORIGINALS = {
    "lgc": ("LGC", "lgc"),
    "cpc2": ("CPC2", "cpc2"),
    "cpat": ("CPAT, human model", "cpat_human"),
    "lncfinder": ("LncFinder, human model", "lncfinder_human"),
    "feelnc": ("FEELnc, retrained", "feelnc_retrained"),
}


def errors(data: Path, folder: str, name: str, models: list[str]) -> dict[str, float]:
    """Balanced error in percent, by model and by original program."""
    coding, noncoding = (data / folder / f"{name}.{kind}.fa.gz" for kind in ("mrna", "lncrna"))
    peers = pl.read_csv(data / "peer-calls" / f"{name}.tsv.gz", separator="\t")
    with tempfile.TemporaryDirectory() as scratch:
        files = {title: Path(scratch, column) for title, column in ORIGINALS.values()}
        for path in files.values():
            peers.select("id", label=path.name).write_csv(path, separator="\t")
        metrics = evaluate(
            coding if coding.exists() else None,
            noncoding,
            models,
            predictions=files,
            strand="forward",
            robustness=False,
        ).metrics
    accuracy = pl.mean_horizontal(pl.col("sensitivity", "specificity").fill_nan(None))
    return dict(metrics.select("model", 100 * (1 - accuracy)).rows())


def print_table(columns: dict[str, dict[str, float]], models: list[str]) -> None:
    print(f"\n| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for model in models:
        rows = {f"`{model}`": model} | {title: title for title in ORIGINALS.get(model, ())[:1]}
        for label, key in rows.items():
            print(f"| {label} | {' | '.join(f'{each[key]:.1f}' for each in columns.values())} |")
    print()


def main() -> None:
    parser = argument_parser(__doc__)
    quick = [name for name in shipped_models() if name not in ("sieve", "lncfinder-structure")]
    parser.add_argument("--models", nargs="+", default=quick, help="lncfinder-structure is slow")
    parser.add_argument("--sets", nargs="+", help="only these sets, without targets")
    options = parser.parse_args()
    tables = {
        folder: {
            name: errors(options.data, folder, name, options.models)
            for name in names
            if name in (options.sets or names)
        }
        for folder, names in TABLES.items()
    }
    dev = tables["dev"]
    if set(HEADLINE_SPECIES) <= set(dev):
        dev[MEAN] = {key: mean(dev[name][key] for name in HEADLINE_SPECIES) for key in dev["human"]}
    for columns in filter(None, tables.values()):
        print_table(columns, options.models)
    if options.sets:
        return
    met = [
        report(f"{model}, points above {title}", dev[MEAN][model] - dev[MEAN][title], at_most=1)
        for model, (title, _) in ORIGINALS.items()
        if model in options.models
    ]
    if "plek2-human" in options.models:
        accuracy = 100 - dev["human"]["plek2-human"]
        met.append(report("plek2-human, balanced accuracy on human", accuracy, at_least=96))
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
