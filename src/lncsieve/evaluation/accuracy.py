"""Each model's figures on labelled transcripts, overall and by length."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from lncsieve.arrays import Bools, Ints
from lncsieve.evaluation import metrics
from lncsieve.evaluation.verdicts import Verdicts, called_coding, has_call, ranking_scores

LENGTH_BINS = {
    "transcript": (0, 200, 500, 1_000, 2_000, 5_000),
    "orf": (0, 150, 300, 600, 1_200, 2_400),
}
"""Where each bin starts, in nt."""

_ROC_COLUMNS = {"model": str, "cutoff": float, "sensitivity": float, "specificity": float}


def metrics_table(verdicts: Sequence[Verdicts], is_coding: Bools) -> pl.DataFrame:
    """A row per model: the metrics, the counts behind them, then their confidence limits."""
    rows = [_metrics_row(one, is_coding) for one in verdicts]
    return pl.DataFrame(rows, schema_overrides={"cpu_seconds": pl.Float64}).fill_nan(None)


def _metrics_row(verdicts: Verdicts, is_coding: Bools) -> dict[str, object]:
    called = called_coding(verdicts.labels, is_coding)
    counts = metrics.confusion(is_coding, called)
    figures, limits = metrics.call_metrics(is_coding, called), metrics.count_intervals(counts)
    figures |= {"auc": np.nan, "calibration_error": np.nan}
    limits["auc"] = np.full(2, np.nan)
    if (scored := ~np.isnan(verdicts.scores)).any():
        scores = ranking_scores(verdicts.scores, is_coding)
        figures["auc"] = metrics.auc(is_coding, scores)
        limits["auc"] = metrics.auc_interval(is_coding, scores)
        if verdicts.scores_are_probabilities:
            error = metrics.calibration_error(is_coding[scored], scores[scored])
            figures["calibration_error"] = error
    return {
        "model": verdicts.name,
        **figures,
        "transcripts": len(is_coding),
        **dict(zip(metrics.COUNTS, counts.tolist(), strict=True)),
        "no_call": int((~has_call(verdicts.labels)).sum()),
        "cpu_seconds": verdicts.cpu_seconds,
        **{
            f"{name}_{side}": limit
            for name, pair in limits.items()
            for side, limit in zip(("low", "high"), pair.tolist(), strict=True)
        },
    }


def roc_table(verdicts: Sequence[Verdicts], is_coding: Bools) -> pl.DataFrame:
    """The curves of the models that have scores; with one class there are none."""
    curves = [pl.DataFrame(schema=_ROC_COLUMNS)]
    for one in verdicts:
        if is_coding.any() and not is_coding.all() and not np.isnan(one.scores).all():
            points = metrics.roc_points(is_coding, ranking_scores(one.scores, is_coding))
            curves.append(points.select(pl.lit(one.name).alias("model"), pl.all()))
    return pl.concat(curves)


def length_table(
    verdicts: Sequence[Verdicts], is_coding: Bools, lengths: Mapping[str, Ints]
) -> pl.DataFrame:
    """A row per model and occupied bin of each measure in LENGTH_BINS."""
    rows = []
    for one in verdicts:
        for measure, starts in LENGTH_BINS.items():
            for start, end in pairwise((*starts, np.inf)):
                inside = (lengths[measure] >= start) & (lengths[measure] < end)
                if inside.any():
                    span = {"shortest": start, "longest": None if end == np.inf else end - 1}
                    figures = subset_figures(one.labels[inside], is_coding[inside])
                    rows.append({"model": one.name, "measure": measure, **span, **figures})
    return pl.DataFrame(rows, schema_overrides={"longest": pl.Int64}).fill_nan(None)


def subset_figures(labels: Ints, is_coding: Bools) -> dict[str, float]:
    """The size of each class, and the few metrics that suit a part of the data."""
    figures = metrics.call_metrics(is_coding, called_coding(labels, is_coding))
    kept = ("sensitivity", "specificity", "accuracy", "balanced_error")
    sizes = {"noncoding": int((~is_coding).sum()), "coding": int(is_coding.sum())}
    return sizes | {name: figures[name] for name in kept}
