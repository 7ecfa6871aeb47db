"""Whether two models really differ: exact McNemar tests, corrected for their number."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import polars as pl

from lncsieve.arrays import Bools, Floats, Ints
from lncsieve.evaluation.verdicts import Verdicts, called_coding


def mcnemar_table(verdicts: Sequence[Verdicts], is_coding: Bools) -> pl.DataFrame:
    """A row per pair of models."""
    right = {one.name: called_coding(one.labels, is_coding) == is_coding for one in verdicts}
    table = pl.DataFrame(
        [
            (a, b, (right[a] & ~right[b]).sum(), (right[b] & ~right[a]).sum())
            for a, b in combinations(right, 2)
        ],
        {"model_a": str, "model_b": str, "only_a_right": int, "only_b_right": int},
        orient="row",
    )
    p_values = mcnemar(table["only_a_right"].to_numpy(), table["only_b_right"].to_numpy())
    return table.with_columns(
        p_value=p_values,
        p_bonferroni=np.minimum(p_values * len(p_values), 1),
        p_fdr=benjamini_hochberg(p_values),
    )


def mcnemar(only_first: Ints, only_second: Ints) -> Floats:
    """Two-sided P-values from the numbers of transcripts that only one model gets right."""
    from scipy.special import bdtr

    fewer = np.minimum(only_first, only_second)
    return np.minimum(2 * bdtr(fewer, only_first + only_second, 0.5), 1)


def benjamini_hochberg(p_values: Floats) -> Floats:
    order = np.argsort(p_values)[::-1]
    adjusted = np.empty(len(order))
    scaled = p_values[order] * len(order) / np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum.accumulate(scaled)
    return adjusted
