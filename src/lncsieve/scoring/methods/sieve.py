"""The default method: a scan, a perceptron, and a convolution where the perceptron is unsure."""

from functools import lru_cache

import numpy as np

from lncsieve.arrays import Bools, Floats, Ints
from lncsieve.scoring.model import Model, Scores
from lncsieve.scoring.sieve.adapter import correction
from lncsieve.scoring.sieve.scan import Scan, scan
from lncsieve.scoring.sieve.tables import ScanTables, prepare_tables
from lncsieve.sequence.batch import Batch
from lncsieve.sequence.genetic_code import GeneticCode
from lncsieve.sequence.orf import Orfs

WINDOW_STEP = 16
"""Windows are padded to a multiple of this, so a record's padding depends on no other record."""

_LEAST_REVERSE_SCORE = 13
_SHADOW_RATIO = 1.4


@lru_cache(maxsize=8)
def scan_tables(model: Model, code: GeneticCode) -> ScanTables:
    return prepare_tables(model.tables, code)


def score(model: Model, batch: Batch, code: GeneticCode) -> Scores:
    found = scan(batch, scan_tables(model, code))
    odds = np.exp(np.clip(log_odds(model, found), -30, 30), dtype=np.float64)
    orfs = Orfs(found.orfs[:, 0], found.orfs[:, 1])
    return Scores(odds / (1 + odds), orfs, {"reverse_signal": reverse_signal(found)})


def log_odds(model: Model, found: Scan) -> Floats:
    logits, tables = network_log_odds(model, found), model.tables
    if "species_weights" not in tables:
        return logits
    return logits + correction(found, logits, tables["species_scores"], tables["species_weights"])


def network_log_odds(model: Model, found: Scan) -> Floats:
    if not len(found.features):
        return np.zeros(0)
    (logits,) = model.graphs["perceptron"].run(features=found.features, counts=found.counts)
    sizes = padded_sizes(found) * (np.abs(logits) < model.recipe["unsure_log_odds"])
    for size in set(sizes.tolist()) - {0}:
        rows = np.flatnonzero(sizes == size)
        (logits[rows],) = model.graphs["convolution"].run(
            features=found.features[rows],
            counts=found.counts[rows],
            window=found.windows[rows, :size],
        )
    return logits


def padded_sizes(found: Scan) -> Ints:
    return np.maximum(-(-found.window_sizes // WINDOW_STEP), 2) * WINDOW_STEP


def reverse_signal(found: Scan) -> Bools:
    """Records whose other strand is worth scoring: it shows more than the ORF's own shadow."""
    reverse = found.feature("reverse_score")
    beats_shadow = reverse > _SHADOW_RATIO * found.feature("best_orf_worth")
    elsewhere = found.feature("reverse_ends_elsewhere") > 0
    return (reverse > _LEAST_REVERSE_SCORE) & (beats_shadow | elsewhere)
