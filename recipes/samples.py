"""Class-balanced samples of the corpus, for the published methods' models."""

from collections.abc import Sequence

import numpy as np

from recipes.corpus import Corpus


def balanced_sample(corpus: Corpus, pools: Sequence[Sequence[str]], limit: int) -> Corpus:
    """From each pool of species, as many mRNAs as lncRNAs, and at most `limit` of each."""
    chosen = []
    for pool in pools:
        in_pool = np.isin(corpus.species, pool)
        classes = [np.flatnonzero(in_pool & (corpus.kinds == kind)) for kind in ("mrna", "lncrna")]
        count = min(limit, *map(len, classes))
        chosen += [np.random.default_rng(0).permutation(rows)[:count] for rows in classes]
    return corpus.take(np.concatenate(chosen))
