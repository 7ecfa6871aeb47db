"""Coding if any of six frames has a hit, as in the hmmscan method of Duan et al. (2021)."""

import numpy as np

from lncsieve.scoring.cutoffs import DECIMALS
from lncsieve.scoring.homology.search import MAX_EVALUE, best_hits
from lncsieve.scoring.model import Model, Scores
from lncsieve.sequence.batch import Batch
from lncsieve.sequence.genetic_code import GeneticCode
from lncsieve.sequence.orf import Orfs


def score(model: Model, batch: Batch, code: GeneticCode) -> Scores:
    """The "probability" only restates the E-value, with 0.5 at the threshold."""
    hits = best_hits(model, batch, code, np.ones(len(batch), bool))
    ranks = 1 / (1 + (hits.evalues / MAX_EVALUE) ** 0.25)
    # Rounding must not lift a miss to the cut-off.
    ranks = np.where(hits.evalues < MAX_EVALUE, ranks, np.minimum(ranks, 0.5 - 10**-DECIMALS))
    return Scores(ranks, Orfs.none(len(batch)), {"hit": hits.names, "evalue": hits.evalues})
