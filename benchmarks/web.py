"""The web server: one small job when warm, and pages while twenty jobs and a large one run."""

import gzip
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median

import httpx

from benchmarks.measure import LNCSIEVE, argument_parser, report, write_training_sequence

JOBS = 20
TRANSCRIPTS = 100
_POLL_SECONDS = 0.05
_RESPONSIVE_SECONDS = 0.5


@contextmanager
def running_server(data_dir: Path) -> Iterator[httpx.Client]:
    command = [LNCSIEVE, "serve", "--port", "0", "--data-dir", data_dir]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            (address,) = re.findall(r"http://[\d.:]+", server.stderr.readline())
            with httpx.Client(base_url=address, timeout=600, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def run_job(client: httpx.Client, path: Path, model: str = "sieve") -> tuple[str, bytes]:
    """Upload a file, wait, and download; gives the job's id and table."""
    with path.open("rb") as file:
        reply = client.post("/api/jobs", files={"file": file}, data={"model": model})
    job = reply.raise_for_status().json()
    while job["state"] in ("queued", "running"):
        time.sleep(_POLL_SECONDS)
        job = client.get(f"/api/jobs/{job['id']}").raise_for_status().json()
    table = client.get(f"/api/jobs/{job['id']}/downloads/table.tsv").raise_for_status()
    return job["id"], table.content


def write_samples(data: Path, folder: Path) -> list[Path]:
    """A different sample of human transcripts for each job, half of them mRNAs."""
    kinds = [
        gzip.decompress((data / f"dev/human.{kind}.fa.gz").read_bytes())[1:].split(b"\n>")
        for kind in ("mrna", "lncrna")
    ]
    paths = [folder / f"sample{index}.fa" for index in range(JOBS)]
    rng = random.Random(0)
    for path in paths:
        records = [record for kind in kinds for record in rng.sample(kind, TRANSCRIPTS // 2)]
        path.write_bytes(b"".join(b">" + record + b"\n" for record in records))
    return paths


def seconds_for_page(client: httpx.Client, path: str) -> float:
    start = time.perf_counter()
    client.get(path).raise_for_status()
    return time.perf_counter() - start


def seconds_for_job(client: httpx.Client, path: Path) -> float:
    start = time.perf_counter()
    run_job(client, path)
    return time.perf_counter() - start


def under_load(
    name: str, client: httpx.Client, files: Sequence[Path], pages: Sequence[str]
) -> tuple[bool, str]:
    """Submit all files at once and browse until they are done; also gives the first job's id."""
    start, waits = time.perf_counter(), []
    with ThreadPoolExecutor(len(files)) as pool:
        jobs: list[Future[tuple[str, bytes]]] = [pool.submit(run_job, client, f) for f in files]
        for page in cycle(pages):
            waits.append(seconds_for_page(client, page))
            if all(job.done() for job in jobs):
                break
            time.sleep(_POLL_SECONDS / 5)
    report(f"{name}: upload to download, s", time.perf_counter() - start)
    same = sum(
        job.result()[1] == subprocess.run([LNCSIEVE, "predict", path], capture_output=True).stdout
        for job, path in zip(jobs, files, strict=True)
    )
    report(f"{name}: median of {len(waits)} pages meanwhile, s", median(waits))
    met = [
        report(f"{name}: slowest page meanwhile, s", max(waits), at_most=_RESPONSIVE_SECONDS),
        report(f"{name}: tables equal to the command line's", same, at_least=len(files)),
    ]
    return all(met), jobs[0].result()[0]


def main() -> bool:
    data = argument_parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as name, running_server(Path(name)) as client:
        samples = write_samples(data, Path(name))
        job_id, _ = run_job(client, samples[0])
        table = f"/api/jobs/{job_id}/transcripts"
        pages = ["/", "/methods", f"/jobs/{job_id}", table, f"{table}/1/picture.svg"]
        for page in pages:
            seconds_for_page(client, page)

        slowest = max(seconds_for_job(client, path) for path in samples[1:6])
        quick = report(f"{TRANSCRIPTS} transcripts, warm: slowest of five, s", slowest, at_most=1)
        many, _ = under_load(f"{JOBS} jobs at once", client, samples, pages)
        whole = write_training_sequence(data, Path(name) / "training.fa")
        large, job_id = under_load("179 Mnt job", client, [whole], pages)
        sorted_page = f"/api/jobs/{job_id}/transcripts?sort=id&offset=50000"
        report("179 Mnt job: a page sorted by id, s", seconds_for_page(client, sorted_page))
    return quick and many and large


if __name__ == "__main__":
    sys.exit(not main())
