"""The transcripts that models are compared on."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from lncsieve.arrays import Array, Bools, Ints
from lncsieve.errors import InputError
from lncsieve.sequence.batch import Batch

SAMPLE_PER_CLASS = 2_000
"""How many transcripts are damaged to test robustness."""
SEED = 1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Damaged:
    condition: str
    rows: Ints
    """The records of the dataset that the batch's were made from."""
    batch: Batch


@dataclass(frozen=True)
class Dataset:
    batch: Batch
    is_coding: Bools | None
    """None for unlabelled transcripts."""
    from_sequences: Bools
    """The records whose strand no annotation gives."""
    misspliced: Sequence[Damaged] = ()

    def classes(self) -> dict[str, Bools]:
        """The records of each class that has any."""
        if self.is_coding is None:
            return {"unlabelled": np.ones(len(self.batch), bool)}
        classes = {"coding": self.is_coding, "noncoding": ~self.is_coding}
        return {name: rows for name, rows in classes.items() if rows.any()}

    @cached_property
    def _digests(self) -> Array:
        """Samples are drawn by sequence, so neither labels nor the files' order can sway them."""
        bases = self.batch.bases.data
        spans = pairwise(self.batch.offsets.tolist())
        digests = (blake2b(bases[start:end], digest_size=8).digest() for start, end in spans)
        return np.frombuffer(b"".join(digests), "<u8")

    @cached_property
    def mixed_order(self) -> Ints:
        return np.argsort(self._digests, kind="stable")

    @property
    def first_half(self) -> Bools:
        """About half of the records; copies of one sequence are never parted."""
        return self._digests % 2 == 0

    def sample(self) -> Ints:
        order = self.mixed_order
        return np.concatenate(
            [order[rows[order]][:SAMPLE_PER_CLASS] for rows in self.classes().values()]
        )

    def check_classes_differ(self) -> None:
        if self.is_coding is None:
            return
        coding, noncoding = self._digests[self.is_coding], self._digests[~self.is_coding]
        shared = int(np.isin(noncoding, coding).sum())
        if shared and shared == len(noncoding):
            raise InputError("every non-coding sequence is also among the coding ones")
        if shared:
            log.warning("%s non-coding sequences are also among the coding ones.", f"{shared:,}")
