"""The one way in for transcripts, whatever form they come in."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from lncsieve.formats.fasta import read_fasta
from lncsieve.formats.inputs import FilePath, open_input
from lncsieve.formats.records import Records, batch_records
from lncsieve.sequence.batch import Batch

Source = FilePath | Sequence[FilePath] | Records | Batch
ProgressCallback = Callable[[int, float | None], None]
"""Told the records just read, and the share of all input read so far if that is known."""


@dataclass(frozen=True)
class Transcripts:
    """The batches of one file, or of records in memory."""

    name: str
    batches: Iterator[Batch]


def source_paths(source: Source) -> list[FilePath]:
    """The files that a source names, if it names any."""
    if isinstance(source, str | os.PathLike):
        return [source]
    is_list = isinstance(source, Sequence) and not isinstance(source, Mapping)
    if is_list and all(isinstance(item, str | os.PathLike) for item in source):  # type: ignore[union-attr]
        return list(source)  # type: ignore[arg-type]
    return []


def open_transcripts(source: Source, progress: ProgressCallback | None = None) -> list[Transcripts]:
    """One entry per file. Nothing is read until its batches are."""
    if isinstance(source, Batch):
        return [Transcripts("the input", source.split())]
    paths = source_paths(source)
    if not paths:
        return [Transcripts("the input", batch_records(source))]  # type: ignore[arg-type]

    def read(index: int) -> Iterator[Batch]:
        with open_input(paths[index]) as file:
            for batch in read_fasta(file):
                if progress:
                    done = file.fraction_read()
                    progress(len(batch), None if done is None else (index + done) / len(paths))
                yield batch

    return [Transcripts(os.fspath(path), read(index)) for index, path in enumerate(paths)]


def read_transcripts(source: Source) -> Batch:
    """All of a source as one batch, for work that needs it whole."""
    return Batch.concatenate(batch for part in open_transcripts(source) for batch in part.batches)
