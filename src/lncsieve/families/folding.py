"""Minimum-free-energy structures from ViennaRNA, at a cost linear in length."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from lncsieve.errors import import_extra
from lncsieve.formats.dot_bracket import Fold
from lncsieve.runtime.executor import Workers, available_cpus
from lncsieve.sequence.batch import Batch

DEFAULT_WINDOW = 3_000
BATCH_BASES = 20_000
"""Folding is so slow that only small batches keep every worker busy."""


def fold(batch: Batch, window: int) -> list[Fold]:
    """Fold each record: whole up to `window` nt, and beyond that in equal pieces that fit it.

    ViennaRNA holds the GIL, so each calling thread hands its batch to one child process.
    """
    import_extra("RNA", "structure")
    # Unlike the standard library's pool, loky does not run the caller's script again.
    from joblib.externals.loky import get_reusable_executor

    sequences = Batch.from_bases(batch.ids, batch.bases, batch.offsets).sequences()
    return get_reusable_executor(available_cpus()).submit(_fold_all, sequences, window).result()


def fold_in_parallel(batch: Batch, window: int, workers: Workers) -> list[Fold]:
    parts = workers.map(partial(fold, window=window), batch.split(BATCH_BASES))
    return [result for part in parts for result in part]


def _fold_all(sequences: Sequence[str], window: int) -> list[Fold]:
    vienna = import_extra("RNA", "structure")
    folds = []
    for sequence in sequences:
        count = -(-len(sequence) // window)
        bounds = [0] + [len(sequence) * (piece + 1) // count for piece in range(count)]
        pieces = [vienna.fold(sequence[start:end]) for start, end in pairwise(bounds)]
        energy = round(sum(energy for _, energy in pieces), 2)
        folds.append(Fold("".join(text for text, _ in pieces), energy))
    return folds
