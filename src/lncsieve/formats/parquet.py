"""Writing Parquet a few rows at a time."""

from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

_ROW_GROUP_VALUES = 1 << 22


def write_parquet(tables: Iterator[pl.DataFrame], stream: BinaryIO) -> None:
    """Write one or more tables of the same columns as one."""
    first = next(tables)
    failures: list[BaseException] = []

    def source(*_: object) -> Iterator[pl.DataFrame]:
        try:
            yield from chain([first], tables)
        except Exception as error:  # polars would wrap it in an error of its own.
            failures.append(error)

    rows = min(1 << 17, max(1, _ROW_GROUP_VALUES // first.width))
    frame = register_io_source(source, schema=first.schema)
    frame.sink_parquet(stream, row_group_size=rows, statistics=False)
    if failures:
        raise failures[0]
