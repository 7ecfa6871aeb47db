"""Training the two stages from the corpus."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from lncsieve.arrays import Array, Bools, Floats
from lncsieve.scoring.methods.sieve import padded_sizes
from lncsieve.scoring.sieve.scan import Scan, scan
from lncsieve.scoring.sieve.tables import ScanTables, prepare_tables
from lncsieve.sequence.genetic_code import genetic_code
from recipes.corpus import Corpus
from recipes.sieve.codon_windows import codon_streams, window_batches
from recipes.sieve.examples import Examples, sampling_weights
from recipes.sieve.networks import Convolution, Perceptron, SecondOpinion
from recipes.sieve.optimise import optimise, run
from recipes.sieve.tables import BLANK_TABLES, fit_tables

log = logging.getLogger(__name__)

_DRAW = 20_000
_BATCH = 512
_SECOND_STAGE_LOG_ODDS = 6
"""Wider than the band that it will be asked about, so that the band's edges are not its own."""


@dataclass(frozen=True)
class Cascade:
    tables: dict[str, Array]
    first: Perceptron
    second: SecondOpinion


def train_cascade(corpus: Corpus, effort: float, rng: np.random.Generator) -> Cascade:
    """`effort` scales every amount of training."""
    stored = corpus_tables(corpus)
    tables = prepare_tables(stored, genetic_code())
    log.info("Judging the labels with a rough model")
    examples = vetted_examples(corpus, tables, rng)
    log.info("Training the convolution")
    convolution = Convolution()
    batches = window_batches(codon_streams(examples), rng)
    optimise(convolution, batches, round(effort * 60_000), rate=8e-3, decay=0.05)
    log.info("Training the first perceptron")
    found, labels = scanned_examples(examples, tables, round(effort * 3_000_000))
    first = train_perceptron([found.features, found.counts], labels, 1, 96, rng)
    log.info("Training the second")
    rows = np.flatnonzero(abs(run(first, [found.features, found.counts])) < _SECOND_STAGE_LOG_ODDS)
    found, labels = found.take(rows), labels[rows]
    inputs = [found.features, found.counts, read_windows(convolution, found)]
    second = train_perceptron(inputs, labels, 4, 128, rng)
    return Cascade(stored, first, SecondOpinion(convolution, second).eval())


def corpus_tables(corpus: Corpus) -> dict[str, Array]:
    """Twice over: the first tables find better ORFs than length alone does."""
    weights = sampling_weights(corpus)
    coding, noncoding = (
        corpus.is_coding,
        (corpus.kinds == "lncrna") & (corpus.species != "zebrafish"),
    )
    batches = corpus.take(coding).batch, corpus.take(noncoding).batch
    tables = BLANK_TABLES
    for _ in range(2):
        tables = fit_tables(*batches, (weights[coding], weights[noncoding]), genetic_code(), tables)
    return tables


def vetted_examples(corpus: Corpus, tables: ScanTables, rng: np.random.Generator) -> Examples:
    """The rough model trains too briefly to memorise the labels that it then judges."""
    whole = scan(corpus.batch, tables)
    gc = whole.feature("gc") / 10 + 0.45
    found, labels = scanned_examples(
        Examples(corpus, whole.orfs, gc, np.ones(len(gc)), rng), tables, 200_000
    )
    rough = train_perceptron([found.features, found.counts], labels, 2, 64, rng)
    logits = run(rough, [whole.features, whole.counts])
    plausibility = 1 / (1 + np.exp(np.where(corpus.is_coding, -logits, logits).clip(-30, 30)))
    return Examples(corpus, whole.orfs, gc, plausibility, rng)


def scanned_examples(examples: Examples, tables: ScanTables, count: int) -> tuple[Scan, Bools]:
    scans, labels = [], []
    for _ in range(max(count // _DRAW, 1)):
        batch, is_coding = examples.draw(_DRAW)
        found = scan(batch, tables)
        scans.append(found._replace(counts=found.counts.astype(np.int16)))
        labels.append(is_coding)
    return Scan(*map(np.concatenate, zip(*scans, strict=True))), np.concatenate(labels)


def train_perceptron(
    inputs: list[Array], labels: Bools, members: int, width: int, rng: np.random.Generator
) -> Perceptron:
    """Every example is seen once: there are always fresh ones, and repeats only overfit."""
    order = rng.permutation(len(labels))
    network = Perceptron(
        [torch.from_numpy(part[order[:40_000]]) for part in inputs], members, width
    )

    def batches() -> Iterator[tuple[list[Array], Bools]]:
        for rows in np.array_split(order, len(order) // _BATCH):
            yield [part[rows] for part in inputs], labels[rows]

    optimise(network, batches(), len(order) // _BATCH, rate=4e-3, decay=0.3)
    return network


@torch.no_grad()
def read_windows(convolution: Convolution, found: Scan) -> Floats:
    sizes = padded_sizes(found)
    readings = np.empty((len(sizes), convolution.head.in_features + 1), np.float32)
    for size in np.unique(sizes):
        matching = np.flatnonzero(sizes == size)
        for rows in np.array_split(matching, len(matching) // 128 + 1):
            readings[rows] = convolution.read(torch.from_numpy(found.windows[rows, :size]))
    return readings
