"""Whole-process speed and memory of the published methods, against CPC2 on the same 179 Mnt."""

import tempfile
from pathlib import Path

from benchmarks.measure import LNCSIEVE, argument_parser, measure, report, write_training_sequence

TIMES_CPC2 = {"lgc": 20, "cpc2": 20, "cpat": 20, "lncfinder": 5, "feelnc": 5, "plek": 1, "plek2": 1}
FLAT_MEMORY = 1.25
WIDE = "--features", "kmer:k=1-6:scale=plek"


def write_head(source: Path, records: int, target: Path) -> Path:
    target.write_bytes(b"\n>".join(source.read_bytes().split(b"\n>", records)[:records]) + b"\n")
    return target


def main() -> None:
    parser = argument_parser(__doc__)
    baseline = parser.add_mutually_exclusive_group(required=True)
    baseline.add_argument("--cpc2", type=Path, help="the CPC2 program")
    baseline.add_argument("--cpc2-seconds", type=float, help="its time, measured on this machine")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        whole = write_training_sequence(options.data, folder / "all.fa")
        tiny, third = (write_head(whole, count, folder / f"{count}.fa") for count in (50, 40_000))
        seconds = options.cpc2_seconds
        seconds = seconds or measure(options.cpc2, "-i", whole, "-o", folder / "cpc2").wall_seconds
        report("CPC2, seconds", seconds)
        for model, target in TIMES_CPC2.items():
            command = LNCSIEVE, "predict", "--threads", 2, "--model", model
            measure(*command, tiny)  # Compiles the kernels.
            report(f"{model}, 50 records, seconds", measure(*command, tiny).wall_seconds)
            cost = measure(*command, whole, repeats=options.repeats if target > 1 else 1)
            report(f"{model}, seconds", cost.wall_seconds)
            report(f"{model}, peak MB", cost.peak_megabytes)
            met.append(report(f"{model}, times CPC2", seconds / cost.wall_seconds, at_least=target))
            growth = cost.peak_megabytes / measure(*command, third).peak_megabytes
            met.append(report(f"{model}, memory for 3x the records", growth, at_most=FLAT_MEMORY))
        for kind, output in (("TSV", "-"), ("Parquet", folder / "wide.parquet")):
            command = LNCSIEVE, "features", "--threads", 2, *WIDE, "-o", output
            small, large = measure(*command, third), measure(*command, whole)
            report(f"5,460 columns to {kind}, seconds", large.wall_seconds)
            report(f"5,460 columns to {kind}, peak MB", large.peak_megabytes)
            growth = large.peak_megabytes / small.peak_megabytes
            met.append(report(f"{kind}, memory for 3x the records", growth, at_most=FLAT_MEMORY))
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
