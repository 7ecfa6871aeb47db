"""Whole-process speed and memory of `predict`, against CPC2 on the same 179 Mnt."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from xopen import xopen

import lncsieve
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

DECOMPRESS = (
    "import sys, xopen\nf = xopen.xopen(sys.argv[1], 'rb', threads=0)\nwhile f.read(1<<21): 0"
)


def write_tenfold(source: Path, target: Path) -> Path:
    """With distinct ids, which is the costly case."""
    with target.open("wb") as stream:
        for copy in range(10):
            stream.write(source.read_bytes().replace(b">", b">%d." % copy))
        os.fsync(stream.fileno())  # Or the write-back would compete with the timed run.
    return target


def first_run_seconds(folder: Path, fasta: Path) -> float:
    """From a copy of the package that has neither kernels nor bytecode."""
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(lncsieve.__file__).parent, folder / "lncsieve", ignore=ignored)
    fresh = {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": ""}
    return measure(LNCSIEVE, "predict", fasta, env=fresh).wall_seconds


def main() -> None:
    parser = argument_parser(__doc__)
    add_cpc2_options(parser)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        whole = write_training_sequence(options.data, folder / "all.fa")
        tiny = write_head(whole, 10, folder / "tiny.fa")
        with xopen(folder / "all.gz", "wb", compresslevel=6, threads=0) as packed:
            packed.write(whole.read_bytes())
        predict = LNCSIEVE, "predict", "-o", folder / "out.tsv"
        measure(*predict, whole)  # Compiles the kernels.
        peer = cpc2_seconds(options, whole)
        two, one = (measure(*predict, whole, "--threads", count, repeats=7) for count in (2, 1))
        gzipped = measure(*predict, folder / "all.gz", "--threads", 2, repeats=5)
        unpacking = measure(sys.executable, "-c", DECOMPRESS, folder / "all.gz", repeats=5)
        ten = write_tenfold(whole, folder / "ten.fa")
        tenfold, tenfold_one = (measure(*predict, ten, "--threads", count) for count in (2, 1))
        met = [
            report("predict, two threads, seconds", two.wall_seconds),
            report("predict, two threads, CPU seconds", two.cpu_seconds),
            report("times CPC2", peer / two.wall_seconds, at_least=40),
            report("predict, one thread, seconds", one.wall_seconds),
            report("two threads over one", one.wall_seconds / two.wall_seconds, at_least=1.6),
            report("from gzip, seconds", gzipped.wall_seconds),
            report("decompression alone, seconds", unpacking.wall_seconds),
            report("peak MB", two.peak_megabytes, at_most=400),
            report("ten times the input, seconds", tenfold.wall_seconds),
            report("  two threads over one", tenfold_one.wall_seconds / tenfold.wall_seconds),
            report("ten times the input, peak MB", tenfold.peak_megabytes, at_most=400),
            report("memory growth", tenfold.peak_megabytes / two.peak_megabytes, at_most=1.1),
            report("10 records, s", measure(*predict, tiny, repeats=9).wall_seconds, at_most=0.8),
            report("first run ever, seconds", first_run_seconds(folder, tiny), at_most=15),
        ]
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
