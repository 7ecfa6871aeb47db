"""Cutting batches smaller for the slow methods, so that a small input keeps every worker busy."""

from collections.abc import Iterator, Sequence
from itertools import islice

from lncsieve.runtime.executor import Workers
from lncsieve.scoring.homology import search
from lncsieve.scoring.model import Model
from lncsieve.sequence.batch import Batch


def in_portions(
    batches: Iterator[Batch], models: Sequence[Model], workers: Workers
) -> Iterator[Batch]:
    """The same records, in batches that suit the slowest of the models."""
    if bases := min(filter(None, map(_folding_limit, models)), default=None):
        batches = _shared_out((part for batch in batches for part in batch.split(bases)), workers)
    elif any(model.method == search.METHOD for model in models):
        # Every batch pays for a pass over the database, so there are no more than needed.
        batches = _shared_out(batches, workers)
    return batches


def _folding_limit(model: Model) -> int | None:
    if model.method != "classifier":
        return None
    # Imported here so that the default model does not load the feature families.
    from lncsieve.families.folding import BATCH_BASES
    from lncsieve.scoring.methods.classifier import extractor_of

    return BATCH_BASES if extractor_of(model).needs_structures else None


def _shared_out(batches: Iterator[Batch], workers: Workers) -> Iterator[Batch]:
    """Whole batches while there is one for each worker, and then the rest in equal shares."""
    while len(group := list(islice(batches, workers.count))) == workers.count:
        yield from group
    share = sum(len(batch.letters) for batch in group) // workers.count + 1
    for batch in group:
        yield from batch.split(share) if len(batch) else [batch]
