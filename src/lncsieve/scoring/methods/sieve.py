"""The default method: a scan, a perceptron, and a convolution where the perceptron is unsure."""

from functools import lru_cache

import numpy as np

from lncsieve.arrays import Bools, Floats
from lncsieve.scoring.model import Model, Scores
from lncsieve.scoring.sieve.scan import FEATURES, Scan, scan
from lncsieve.scoring.sieve.tables import ScanTables, prepare_tables
from lncsieve.sequence.batch import Batch
from lncsieve.sequence.genetic_code import GeneticCode
from lncsieve.sequence.orf import Orfs

WINDOW_STEP = 16
"""Windows are padded to a multiple of this, so a record's padding depends on no other record."""

_PATH_SCORE, _REVERSE_SCORE, _ELSEWHERE = map(
    FEATURES.index, ("best_path_score", "reverse_score", "reverse_ends_elsewhere")
)


@lru_cache(maxsize=8)
def scan_tables(model: Model, code: GeneticCode) -> ScanTables:
    return prepare_tables(model.tables, code)


def score(model: Model, batch: Batch, code: GeneticCode) -> Scores:
    found = scan(batch, scan_tables(model, code))
    odds = np.exp(np.clip(log_odds(model, found), -30, 30), dtype=np.float64)
    orfs = Orfs(found.orfs[:, 0], found.orfs[:, 1])
    return Scores(odds / (1 + odds), orfs, {"reverse_signal": reverse_signal(found)})


def log_odds(model: Model, found: Scan) -> Floats:
    if not len(found.features):
        return np.zeros(0)
    logits, hidden = model.graphs["perceptron"].run(features=found.features, counts=found.counts)
    sizes = padded_sizes(found) * (np.abs(logits) < model.recipe["unsure_log_odds"])
    for size in set(sizes.tolist()) - {0}:
        rows = np.flatnonzero(sizes == size)
        (logits[rows],) = model.graphs["convolution"].run(
            window=found.windows[rows, :size].astype(np.int64),
            hidden=hidden[rows],
            prior=logits[rows],
        )
    return logits


def padded_sizes(found: Scan) -> Floats:
    return np.maximum(-(-found.window_sizes // WINDOW_STEP), 2) * WINDOW_STEP


def reverse_signal(found: Scan) -> Bools:
    """Records whose other strand is worth scoring: it shows more than a coding path's shadow."""
    forward, reverse, elsewhere = found.features[:, [_PATH_SCORE, _REVERSE_SCORE, _ELSEWHERE]].T
    return (reverse > 8) & ((reverse > 0.7 * forward) | (elsewhere > 0))
