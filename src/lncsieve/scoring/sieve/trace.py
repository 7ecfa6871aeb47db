"""What the scan sees along one transcript, for drawing."""

from dataclasses import dataclass

import numpy as np

from lncsieve.arrays import Floats, Ints
from lncsieve.scoring.model import Model
from lncsieve.scoring.sieve.signal import best_path, read_codons, score_positions
from lncsieve.scoring.sieve.tables import UNIT, composition_of, prepare_tables
from lncsieve.sequence.batch import Batch
from lncsieve.sequence.genetic_code import GeneticCode


@dataclass(frozen=True)
class Trace:
    """Positions are 0-based, and those of a codon's first base."""

    scores: Floats
    """The log-odds, in nats, that a coding codon starts at each position."""
    path: Ints
    """The codons of the best coding path."""

    @property
    def frameshifts(self) -> Ints:
        """The first codon after each change of frame."""
        return self.path[1:][np.diff(self.path) != 3]


def trace(model: Model, sequence: str, code: GeneticCode) -> Trace:
    """`model` is a `sieve` model."""
    size = max(len(sequence) - 2, 0)
    codons, (scores, totals, room) = np.empty(size, np.uint8), np.empty((3, size + 2), np.int32)
    _, gc, cpg_ratio = read_codons(Batch.from_strings([""], [sequence]).bases, codons)
    table = prepare_tables(model.tables, code).codon_scores[composition_of(gc, cpg_ratio)]
    score_positions(codons, table, scores)
    _, path = best_path(scores, totals[:size], room)
    return Trace(scores[:size].astype(np.int16) / UNIT, path)
