"""Writing output that appears whole or not at all, and never over an input."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import polars as pl
from xopen import xopen

from lncsieve.errors import UsageError
from lncsieve.formats.inputs import FilePath

_COMPRESSED = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


def refuse_overwriting(
    inputs: Iterable[FilePath | None], outputs: Iterable[FilePath | None]
) -> None:
    """Raise if an output is also an input or another output, under any name."""
    taken = {_identity(path, stream=0): "an input" for path in inputs if path is not None}
    paths = [path for path in outputs if path is not None]
    if sum(os.fspath(path) in ("-", "/dev/stdout") for path in paths) > 1:
        raise UsageError("two outputs would mix on standard output; name a file for one of them")
    for path in paths:
        if (identity := _identity(path, stream=1)) is not None:
            if identity in taken:
                raise UsageError(f"{path} is also {taken[identity]}; choose another output name")
            taken[identity] = "another output"


def _identity(path: FilePath, stream: int) -> object:
    """What two names of one file share; None for a pipe or device, which holds nothing."""
    try:
        status = os.stat(stream if os.fspath(path) == "-" else path)  # noqa: PTH116
    except OSError:
        return os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def open_output(path: FilePath | None, compress: bool = True) -> Iterator[BinaryIO]:
    """Write to standard output (None or `-`) or a file, compressed if its extension says so.

    A file takes its name only once the block has succeeded.
    """
    if path is None or os.fspath(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    named = Path(path)
    in_place = named.exists() and (not named.is_file() or named.parts[:2] == ("/", "dev"))
    target = named.resolve()
    draft = named if in_place else target.with_name(f".{os.urandom(6).hex()}.part")
    try:
        file = draft.open("ab" if in_place else "xb")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from error
    try:
        compression = _COMPRESSED.get(named.suffix) if compress else None
        with file, xopen(file, "wb", threads=0, format=compression) as stream:
            yield stream
        if not in_place:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    finally:
        if not in_place:
            draft.unlink(missing_ok=True)


def write_tsv(table: pl.DataFrame, stream: BinaryIO, header: bool = True) -> None:
    """Write tab-separated text without quoting, so that ids stay exactly as they came."""
    text = table.write_csv(separator="\t", include_header=header, quote_style="never")
    stream.write(text.encode())
