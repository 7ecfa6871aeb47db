"""The part of Thrift's compact protocol that the footer of a Parquet file uses."""

from collections.abc import Iterator
from typing import Any

TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT = range(1, 13)

Struct = dict[int, list[Any]]
"""By field number, a type and a value. A list's value is its items' type and the items."""


def read_struct(data: Iterator[int]) -> Struct:
    fields: Struct = {}
    number = 0
    while header := next(data):
        number = number + (header >> 4) if header >> 4 else _read(data, I16)
        kind = header & 15
        fields[number] = [kind, None if kind in (TRUE, FALSE) else _read(data, kind)]
    return fields


def _read(data: Iterator[int], kind: int) -> Any:
    if I16 <= kind <= I64:
        zigzag = _read_varint(data)
        return (zigzag >> 1) ^ -(zigzag & 1)
    if kind == STRUCT:
        return read_struct(data)
    if kind == LIST:
        count, item_kind = divmod(next(data), 16)
        count = _read_varint(data) if count == 15 else count
        return item_kind, [_read(data, item_kind) for _ in range(count)]
    size = _read_varint(data) if kind == BINARY else {BYTE: 1, DOUBLE: 8}[kind]
    return bytes([next(data) for _ in range(size)])


def _read_varint(data: Iterator[int]) -> int:
    value = shift = 0
    while (byte := next(data)) > 127:
        value |= (byte & 127) << shift
        shift += 7
    return value | byte << shift


def write_fields(fields: Struct, out: bytearray, previous: int = 0) -> None:
    """Write fields without the zero that ends their struct."""
    for number, (kind, value) in fields.items():
        if 0 < number - previous < 16:
            out.append((number - previous) << 4 | kind)
        else:
            out.append(kind)
            write_value(I16, number, out)
        if value is not None:
            write_value(kind, value, out)
        previous = number


def write_value(kind: int, value: Any, out: bytearray) -> None:
    if I16 <= kind <= I64:
        _write_varint((value << 1) ^ (value >> 63), out)
    elif kind == STRUCT:
        write_fields(value, out)
        out.append(0)
    elif kind == LIST:
        item_kind, items = value
        write_list_header(item_kind, len(items), out)
        for item in items:
            write_value(item_kind, item, out)
    else:
        if kind == BINARY:
            _write_varint(len(value), out)
        out += value


def write_list_header(item_kind: int, count: int, out: bytearray) -> None:
    out.append(min(count, 15) << 4 | item_kind)
    if count >= 15:
        _write_varint(count, out)


def _write_varint(value: int, out: bytearray) -> None:
    while value > 127:
        out.append(value & 127 | 128)
        value >>= 7
    out.append(value)
