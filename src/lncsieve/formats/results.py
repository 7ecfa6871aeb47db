"""Reading coding-potential tools' result files, whose layout is told from their first line."""

import csv
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import polars as pl

from lncsieve.formats.inputs import FilePath, Input, open_input

Layout = Literal["CPAT 2", "CPAT 3", "PLEK", "table"]

_ID_COLUMNS = ("id", "transcriptid", "seqid", "sequenceid", "sequencename", "transcript", "name")
_PROBABILITY_COLUMNS = ("codingprobability", "codingprob", "codingpotential", "probability")
_LABEL_COLUMNS = ("label", "codinglabel", "prediction", "pred", "index")
_LABELS = {
    **dict.fromkeys(("coding", "mrna", "proteincoding"), "coding"),
    **dict.fromkeys(("noncoding", "lncrna", "ncrna"), "noncoding"),
    "uncertain": "uncertain",
    "unscored": "unscored",
}
_CPAT_WEB_LABELS = {"yes": "coding", "no": "noncoding"}
_NO_SCORE = ("", "na", "nan", "null", "none", ".")
_SCHEMA = pl.Schema({"id": pl.String, "score": pl.Float64, "label": pl.String})


@dataclass(frozen=True)
class Results:
    """One tool's calls."""

    name: str
    layout: Layout
    table: pl.DataFrame
    """`id`, `score` and `label` (one of `predict`'s); the last two may be null."""
    scores_are_probabilities: bool


@dataclass(frozen=True)
class _Columns:
    layout: Layout
    id: int
    score: int | None
    label: int | None
    probabilities: bool = False
    header: bool = True
    yes_is_coding: bool = False


def read_results(path: FilePath) -> Results:
    """Read lncsieve's, CPC2's, CPAT's, PLEK's or CNCI's output, or an id/score/label table."""
    with open_input(path) as source:
        rows = _split_rows(source)
    first = rows[0][1]
    columns = _find_columns(first)
    if columns is None:
        raise source.error(
            "expected the results of lncsieve, CPC2, CPAT, PLEK or CNCI, or the columns id, score "
            f"and label; found {' '.join(first)[:60]!r}",
            rows[0][0],
        )
    records = []
    for line, fields in rows:
        # Files joined with cat repeat their header.
        if not (columns.header and fields == first):
            try:
                records.append(_parse(fields, columns))
            except IndexError:
                raise source.error("this row has too few fields", line) from None
            except ValueError as error:
                raise source.error(str(error), line) from None
    table = pl.DataFrame(records, _SCHEMA, orient="row")
    if columns.layout == "CPAT 3":
        # Rows are ORFs, and CPAT calls a transcript by its most probable one.
        table = table.with_columns(pl.col("id").str.replace(r"_ORF_\d+$", ""))
        table = table.group_by("id", maintain_order=True).max()
    return Results(source.name, columns.layout, table, columns.probabilities)


def _split_rows(source: Input) -> list[tuple[int, list[str]]]:
    """The fields of each line that has any, with its number."""
    try:
        lines = source.read().decode().splitlines()
    except UnicodeDecodeError:
        raise source.error("the file is not UTF-8 text") from None
    first = next((line for line in lines if line.strip()), "")
    separator = next((mark for mark in "\t;," if mark in first), " ")
    # Tools write an id's quotation marks bare; R and spreadsheets quote whole fields.
    quoted = separator != "\t" or first.startswith('"')
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    try:
        rows = [(reader.line_num, [field.strip() for field in fields]) for fields in reader]
    except csv.Error as error:
        raise source.error(str(error), reader.line_num) from None
    if not (rows := [(line, fields) for line, fields in rows if any(fields)]):
        raise source.error("the file is empty")
    return rows


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _find_columns(first: list[str]) -> _Columns | None:
    names = [_plain(field) for field in first]

    def find(candidates: Sequence[str]) -> int | None:
        return next((names.index(name) for name in candidates if name in names), None)

    probability, label = find(_PROBABILITY_COLUMNS), find(_LABEL_COLUMNS)
    if probability is not None and "orfframe" in names and "id" in names:
        return _Columns("CPAT 3", names.index("id"), probability, None, True)
    if probability is not None and "mrnasize" in names:
        # CPAT 2 leaves its first column unnamed.
        return _Columns("CPAT 2", 0, probability + (names[0] == "mrnasize"), None, True)
    if len(first) >= 3 and names[0] in _LABELS and first[2].startswith(">"):
        return _Columns("PLEK", 2, 1, 0, header=False)
    score = find(["score"]) if probability is None else probability
    if (name := find(_ID_COLUMNS)) is not None and (score, label) != (None, None):
        from_web = "codinglabel" in names
        layout: Layout = "CPAT 2" if from_web else "table"
        return _Columns(layout, name, score, label, probability is not None, yes_is_coding=from_web)
    if len(first) in (2, 3) and names[-1] in _LABELS:
        return _Columns("table", 0, 1 if len(first) == 3 else None, len(first) - 1, header=False)
    return None


def _parse(fields: list[str], columns: _Columns) -> tuple[str, float | None, str | None]:
    header = fields[columns.id].removeprefix(">").split()
    if not header:
        raise ValueError("this row has no id")
    score = None if columns.score is None else _parse_score(fields[columns.score])
    if columns.probabilities and score is not None and not 0 <= score <= 1:
        raise ValueError(f"the probability {score} is not between 0 and 1")
    if columns.label is None:
        return header[0], score, None
    labels = _CPAT_WEB_LABELS if columns.yes_is_coding else _LABELS
    if (label := labels.get(_plain(fields[columns.label]))) is None:
        raise ValueError(f"the label {fields[columns.label]!r} is neither coding nor noncoding")
    return header[0], score, label


def _parse_score(text: str) -> float | None:
    if text.lower() in _NO_SCORE:
        return None
    try:
        if math.isfinite(score := float(text)):
            return score
    except ValueError:
        pass
    raise ValueError(f"the score {text!r} is not a number")
