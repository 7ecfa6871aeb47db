"""Writing Parquet in memory that does not grow with the file.

polars' own streaming writer keeps 3 kB per column per row group until the end, which for thousands
of columns is gigabytes. So it writes each row group as a file, and these are joined here.
"""

import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import polars as pl

from lncsieve.formats import thrift

_MAGIC = b"PAR1"
_ROW_GROUP_VALUES = 1 << 23
_ROW_GROUP_ROWS = 1 << 15

# Field numbers from parquet.thrift.
_FILE_ROWS, _FILE_ROW_GROUPS = 3, 4
_GROUP_COLUMNS, _GROUP_OFFSET, _GROUP_ORDINAL = 1, 5, 7
_CHUNK_OFFSET, _CHUNK_METADATA = 2, 3
_PAGE_OFFSETS = 9, 10, 11


def write_parquet(tables: Iterable[pl.DataFrame], stream: BinaryIO) -> None:
    """Write one or more tables of the same columns as one."""
    position, rows, group_count = stream.write(_MAGIC), 0, 0
    with tempfile.TemporaryFile() as groups:
        for table in _row_groups(tables):
            size, footer, encoded, count = _append(table, stream, position)
            groups.write(encoded)
            position, rows, group_count = position + size, rows + len(table), group_count + count
        footer[_FILE_ROWS][1] = rows
        before, after = bytearray(), bytearray()
        footer[_FILE_ROW_GROUPS][1] = None  # Its items follow from the temporary file.
        thrift.write_fields({n: f for n, f in footer.items() if n <= _FILE_ROW_GROUPS}, before)
        thrift.write_list_header(thrift.STRUCT, group_count, before)
        later = {number: field for number, field in footer.items() if number > _FILE_ROW_GROUPS}
        thrift.write_fields(later, after, previous=_FILE_ROW_GROUPS)
        after.append(0)
        length = len(before) + groups.tell() + len(after)
        stream.write(before)
        groups.seek(0)
        shutil.copyfileobj(groups, stream)
    stream.write(after + length.to_bytes(4, "little") + _MAGIC)


def _row_groups(tables: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    waiting: list[pl.DataFrame] = []
    for table in tables:
        waiting.append(table)
        if sum(map(len, waiting)) >= min(_ROW_GROUP_ROWS, _ROW_GROUP_VALUES // table.width):
            yield pl.concat(waiting)
            waiting.clear()
    if waiting:
        yield pl.concat(waiting)


def _append(
    table: pl.DataFrame, stream: BinaryIO, position: int
) -> tuple[int, thrift.Struct, bytearray, int]:
    """Write a table's pages; return their size, its footer, and its row groups and their count."""
    buffer = io.BytesIO()
    table.write_parquet(buffer, statistics=False, row_group_size=max(1, len(table)))
    whole = buffer.getbuffer()
    end = len(whole) - 8 - int.from_bytes(whole[-8:-4], "little")
    footer, encoded = thrift.read_struct(iter(whole[end:].tobytes())), bytearray()
    groups = footer[_FILE_ROW_GROUPS][1][1]
    for group in groups:
        _move(group, position - len(_MAGIC))
        thrift.write_value(thrift.STRUCT, group, encoded)
    return stream.write(whole[len(_MAGIC) : end]), footer, encoded, len(groups)


def _move(group: thrift.Struct, distance: int) -> None:
    """Shift a row group's offsets, and drop the optional fields that would then be wrong."""
    group.pop(_GROUP_OFFSET, None)
    group.pop(_GROUP_ORDINAL, None)
    chunks = group[_GROUP_COLUMNS][1][1]
    for index, chunk in enumerate(chunks):
        chunks[index] = {_CHUNK_OFFSET: [thrift.I64, 0], _CHUNK_METADATA: chunk[_CHUNK_METADATA]}
        metadata = chunk[_CHUNK_METADATA][1]
        for number in metadata.keys() & _PAGE_OFFSETS:
            metadata[number][1] += distance
