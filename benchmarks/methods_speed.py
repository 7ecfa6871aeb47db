"""Whole-process speed and memory of the published methods, against CPC2 on the same 179 Mnt."""

import tempfile
from pathlib import Path

from benchmarks.measure import (
    LNCSIEVE,
    add_cpc2_options,
    argument_parser,
    cpc2_seconds,
    measure,
    report,
    write_head,
    write_training_sequence,
)

TIMES_CPC2 = {"lgc": 20, "cpc2": 20, "cpat": 20, "lncfinder": 5, "feelnc": 5, "plek": 1, "plek2": 1}
FLAT_MEMORY = 1.25
WIDE = "--features", "kmer:k=1-6:scale=plek"


def main() -> None:
    parser = argument_parser(__doc__)
    add_cpc2_options(parser)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        whole = write_training_sequence(options.data, folder / "all.fa")
        tiny, third = (write_head(whole, count, folder / f"{count}.fa") for count in (50, 40_000))
        seconds = cpc2_seconds(options, whole)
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
