"""How much a model leans on each feature."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lncsieve.arrays import Bools, Floats
from lncsieve.families.extractor import Extractor

MAX_SINGLE_COLUMNS = 100
"""Among more features than this, whole families are judged instead."""

Blocks = Mapping[str, Sequence[int]]
"""Named sets of a matrix's columns."""


def family_blocks(extractor: Extractor, families: Sequence[str]) -> Blocks:
    """The columns that each family gives the classifier, if it gives any."""
    places = {name: place for place, name in enumerate(extractor.columns)}
    blocks = {
        family: [places[name] for name in names if name in places]
        for family, names in zip(families, extractor.family_columns, strict=True)
    }
    return {family: columns for family, columns in blocks.items() if columns}


def column_blocks(extractor: Extractor, families: Sequence[str]) -> Blocks:
    if len(extractor.columns) > MAX_SINGLE_COLUMNS:
        return family_blocks(extractor, families)
    return {name: [place] for place, name in enumerate(extractor.columns)}


def permutation_importance(
    probabilities: Callable[[Floats], Floats], matrix: Floats, is_coding: Bools, blocks: Blocks
) -> dict[str, float]:
    """The rise in mean squared error when each block's values are dealt to other rows."""
    defined = np.isfinite(matrix).all(axis=1)
    if not defined.any():
        return dict.fromkeys(blocks, 0.0)
    matrix, is_coding = matrix[defined], is_coding[defined]

    def error(values: Floats) -> float:
        return float(np.mean((probabilities(values) - is_coding) ** 2))

    donors = matrix[np.random.default_rng(0).permutation(len(matrix))]
    before, rises = error(matrix), {}
    for name, columns in blocks.items():
        mixed = matrix.copy()
        mixed[:, columns] = donors[:, columns]
        rises[name] = error(mixed) - before
    return rises
