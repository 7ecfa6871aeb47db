"""The default method: a scan, a perceptron, and a closer look where the perceptron is unsure."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from lncsieve.arrays import Bools, Bytes, Floats
from lncsieve.scoring.model import Model, Scores
from lncsieve.scoring.sieve.adapter import correction
from lncsieve.scoring.sieve.closeup import look_closer
from lncsieve.scoring.sieve.scan import Scan, scan
from lncsieve.scoring.sieve.tables import ScanTables, prepare_tables
from lncsieve.sequence.batch import Batch
from lncsieve.sequence.genetic_code import GeneticCode
from lncsieve.sequence.orf import Orfs

WINDOW_STEP = 16
"""Windows are padded to a multiple of this, so a record's padding depends on no other record."""
_HOPEFUL_LOG_ODDS = 0.5
"""From below this, the second stage hardly ever makes a record clearly coding."""


@lru_cache(maxsize=8)
def scan_tables(model: Model, code: GeneticCode) -> ScanTables:
    return prepare_tables(model.tables, code)


def score(model: Model, batch: Batch, code: GeneticCode, rough: Bools | bool = False) -> Scores:
    """For `rough` records it only matters whether they are clearly coding."""
    found = scan(batch, scan_tables(model, code))
    odds = np.exp(np.clip(log_odds(model, found, rough), -30, 30), dtype=np.float64)
    orfs = Orfs(found.orfs[:, 0], found.orfs[:, 1])
    return Scores(odds / (1 + odds), orfs, {"reverse_signal": reverse_signal(model, found)})


def log_odds(model: Model, found: Scan, rough: Bools | bool = False) -> Floats:
    logits, tables = network_log_odds(model, found, rough), model.tables
    if "species_weights" not in tables:
        return logits
    return logits + correction(found, logits, tables["species_scores"], tables["species_weights"])


def network_log_odds(model: Model, found: Scan, rough: Bools | bool = False) -> Floats:
    logits = model.graphs["first_opinion"].score(features=found.features, counts=found.counts)
    band = model.recipe["unsure_log_odds"]
    rows = np.flatnonzero((np.where(rough, _HOPEFUL_LOG_ODDS, -band) < logits) & (logits < band))
    if len(rows):
        unsure, reader = found.take(rows), model.graphs["protein_reader"]
        logits[rows] = model.graphs["second_opinion"].score(
            features=unsure.features,
            counts=unsure.counts,
            **look_closer(unsure)._asdict(),
            protein=read_windows(lambda windows: reader.run(window=windows)[0], unsure),
        )
    return logits


def read_windows(reader: Callable[[Bytes], Floats], found: Scan) -> Floats:
    """What a network makes of each record's window."""
    sizes = np.maximum(-(-found.window_sizes // WINDOW_STEP), 2) * WINDOW_STEP
    groups = [np.flatnonzero(sizes == size) for size in sorted(set(sizes.tolist()))]
    parts = [reader(found.windows[rows, : sizes[rows[0]]]) for rows in groups]
    return np.concatenate(parts)[np.concatenate(groups).argsort()]


def worth_reversing(model: Model, batch: Batch, code: GeneticCode) -> Bools:
    """The detail `reverse_signal`, without the cost of scoring."""
    return reverse_signal(model, scan(batch, scan_tables(model, code)))


def reverse_signal(model: Model, found: Scan) -> Bools:
    """Records whose other strand is worth scoring, because it may be clearly coding."""
    guesses = model.graphs["reverse_guess"].score(features=found.features)
    return guesses > model.recipe["reverse_log_odds"]
