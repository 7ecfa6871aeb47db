"""The one ORF chosen for each record of a batch."""

from dataclasses import dataclass

import numpy as np

from lncsieve.arrays import Bools, Ints
from lncsieve.sequence.batch import UNKNOWN, Batch
from lncsieve.sequence.genetic_code import START_CODON, UNKNOWN_CODON, GeneticCode, translate

ORF_TYPES = ("complete", "open_5prime", "open_3prime", "open_both")


@dataclass(frozen=True)
class Orfs:
    """0-based half-open spans of whole codons, stop included; empty where there is no ORF."""

    starts: Ints
    ends: Ints

    @classmethod
    def none(cls, count: int) -> "Orfs":
        return cls(np.zeros(count, np.int64), np.zeros(count, np.int64))

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    @property
    def found(self) -> Bools:
        return self.ends > self.starts

    def has_start(self, batch: Batch) -> Bools:
        return self._codons(batch, self.starts) == START_CODON

    def has_stop(self, batch: Batch, code: GeneticCode) -> Bools:
        return code.stops[self._codons(batch, self.ends - 3)]

    def types(self, batch: Batch, code: GeneticCode) -> Ints:
        """Indexes into ORF_TYPES."""
        return ~self.has_start(batch) + 2 * ~self.has_stop(batch, code)

    def peptides(self, batch: Batch, code: GeneticCode) -> list[str]:
        """Translations without the closing stop."""
        return translate(batch, self.starts, self.ends - 3 * self.has_stop(batch, code), code)

    def _codons(self, batch: Batch, positions: Ints) -> Ints:
        """The codon at a position of each record; the unknown codon where there is no ORF."""
        codons = np.full(len(batch), UNKNOWN_CODON)
        found = self.found
        bases = batch.bases[(batch.offsets[:-1] + positions)[found, None] + np.arange(3)]
        known = (bases != UNKNOWN).all(axis=1)
        codons[found] = np.where(known, bases @ np.array([16, 4, 1]), UNKNOWN_CODON)
        return codons
