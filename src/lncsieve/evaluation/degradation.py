"""Damaged copies of transcripts, as assemblies and long reads give them.

Each function keeps the ids and the order of the records.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from lncsieve.arrays import Floats, Ints
from lncsieve.sequence.batch import Batch
from lncsieve.sequence.shuffling import Seed

End = Literal["5prime", "3prime"]

_LETTERS = np.frombuffer(b"ACGT", np.uint8)


def cut_end(batch: Batch, share: float | Floats, end: End) -> Batch:
    """Remove a share of each record's length, one for all or one each, from one end."""
    lost = np.round(share * batch.lengths).astype(np.int64)
    if end == "5prime":
        return batch.cut(lost, batch.lengths)
    return batch.cut(np.zeros_like(lost), batch.lengths - lost)


def fragments(batch: Batch, shortest: int, longest: int, seed: Seed) -> Batch:
    """One piece of each record, of random length and place; a shorter record stays whole."""
    rng = np.random.default_rng(seed)
    lengths = np.minimum(rng.integers(shortest, longest + 1, len(batch)), batch.lengths)
    starts = rng.integers(batch.lengths - lengths + 1)
    return batch.cut(starts, starts + lengths)


def coding_fragments(
    batch: Batch, orfs: Ints, sizes: tuple[int, int], least_orf: int, seed: Seed
) -> Batch:
    """One piece of each mRNA that holds `least_orf` bases of its ORF, or all of a shorter one."""
    rng = np.random.default_rng(seed)
    lengths = np.minimum(rng.integers(*sizes, len(batch), endpoint=True), batch.lengths)
    kept = np.minimum(np.minimum(least_orf, orfs[:, 1] - orfs[:, 0]), lengths)
    earliest = np.maximum(orfs[:, 0] + kept - lengths, 0)
    latest = np.minimum(orfs[:, 1] - kept, batch.lengths - lengths)
    starts = rng.integers(earliest, latest, endpoint=True)
    return batch.cut(starts, starts + lengths)


def damaged_copies(mrnas: Batch, orfs: Ints, lncrnas: Batch, seed: Seed) -> list[Batch]:
    """Typical fragments of the mRNAs and of the lncRNAs, and then noisy reads of each."""
    rng = np.random.default_rng(seed)
    rates = {"insertions": 0.002, "deletions": 0.002, "substitutions": 0.004}
    return [
        coding_fragments(mrnas, orfs, (200, 600), 150, rng),
        fragments(lncrnas, 200, 600, rng),
        mutate(mrnas, rng, **rates),
        mutate(lncrnas, rng, **rates),
    ]


def mutate(
    batch: Batch, seed: Seed, *, insertions: float, deletions: float, substitutions: float
) -> Batch:
    """Give each base these chances of a random base before it, of loss, and of change."""
    rng = np.random.default_rng(seed)
    size = len(batch.letters)
    inserted, deleted, changed = (
        np.sort(rng.choice(size, rng.binomial(size, rate), replace=False))
        for rate in (insertions, deletions, substitutions)
    )
    letters = batch.letters.copy()
    letters[changed] = _LETTERS[(batch.bases[changed] + rng.integers(1, 4, len(changed))) % 4]
    letters = np.insert(
        np.delete(letters, deleted),
        inserted - np.searchsorted(deleted, inserted),
        rng.choice(_LETTERS, len(inserted)),
    )
    growth = np.searchsorted(inserted, batch.offsets) - np.searchsorted(deleted, batch.offsets)
    return replace(batch, letters=letters, offsets=batch.offsets + growth, cds=None)
