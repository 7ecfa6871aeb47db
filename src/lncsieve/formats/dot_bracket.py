"""Secondary structures in dot-bracket notation, as RNAfold writes them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import BinaryIO, NamedTuple

import numpy as np

from lncsieve.errors import InputError
from lncsieve.formats.inputs import FilePath, Input, open_input
from lncsieve.sequence.batch import Batch

_STRUCTURE = re.compile(rb"([.()]+)(?:\s+\(?\s*([-+]?\d+(?:\.\d*)?)\s*\)?)?")
_ENERGY_OF_NOTHING = re.compile(rb"\(\s*0\.0*\)")
_PLAIN_BASES = bytes(
    dict(zip(b"ACGTU", b"ACGTT", strict=True)).get(c, ord("N")) for c in range(256)
)


class Fold(NamedTuple):
    dot_bracket: str
    energy: float
    """In kcal/mol; NaN if a user's file does not give it."""


class KnownStructures:
    """The structures of some files, by id. A record's sequence and energy are optional."""

    def __init__(self, paths: Iterable[FilePath]) -> None:
        self._entries: dict[str, tuple[Fold, bytes | None]] = {}
        for path in paths:
            with open_input(path) as source:
                for name, line, lines in _records(source):
                    entry = _parse_record(source, name, line, lines)
                    if self._entries.setdefault(name, entry)[0][0] != entry[0][0]:
                        raise source.error(f"{name} has a second, different structure", line)

    def of(self, batch: Batch) -> list[Fold]:
        folds = []
        for name, sequence in zip(batch.ids, batch.sequences(), strict=True):
            if name not in self._entries and sequence:
                raise InputError(f"no structure was given for {name}")
            fold, digest = self._entries.get(name, (Fold("", 0), None))
            if len(fold.dot_bracket) != len(sequence):
                raise InputError(
                    f"{name} has {len(sequence):,} nt but its structure has "
                    f"{len(fold.dot_bracket):,} positions"
                )
            if digest not in (None, _digest(sequence.encode())):
                raise InputError(f"the structure given for {name} is of another sequence")
            folds.append(fold)
        return folds


def _digest(sequence: bytes) -> bytes:
    return blake2b(sequence.upper().translate(_PLAIN_BASES), digest_size=8).digest()


def _records(source: Input) -> Iterator[tuple[str, int, list[bytes]]]:
    """Each record's id, the number of its header's line, and its other lines."""
    record: tuple[str, int, list[bytes]] | None = None
    for number, line in enumerate(map(bytes.strip, source.read().splitlines()), 1):
        if line.startswith(b">") and line[1:]:
            if record:
                yield record
            record = line[1:].split()[0].decode(errors="replace"), number, []
        elif record and line:
            record[2].append(line)
        elif line:
            raise source.error("expected a header: '>' and an id", number)
    if not record:
        raise source.error("the file holds no structures")
    yield record


def _parse_record(
    source: Input, name: str, line: int, lines: list[bytes]
) -> tuple[Fold, bytes | None]:
    sequence = b"".join(text for text in lines if text.isalpha())
    rest = b"".join(text for text in lines if not text.isalpha())
    if not sequence and (not rest or _ENERGY_OF_NOTHING.fullmatch(rest)):
        return Fold("", 0), None
    if not (match := _STRUCTURE.fullmatch(rest)):
        raise source.error(
            f"{name} needs one structure of '.', '(' and ')', which an energy may follow", line
        )
    marks = np.frombuffer(match[1], np.uint8)
    depths = np.cumsum((marks == ord("(")).astype(int) - (marks == ord(")")))
    if depths[-1] or depths.min() < 0:
        raise source.error(f"the brackets of {name} do not balance", line)
    return Fold(match[1].decode(), float(match[2] or "nan")), _digest(
        sequence
    ) if sequence else None


def write_structures(batch: Batch, folds: Sequence[Fold], stream: BinaryIO) -> None:
    for name, sequence, fold in zip(batch.ids, batch.sequences(), folds, strict=True):
        energy = "" if np.isnan(fold.energy) else f" ({fold.energy:6.2f})"
        rna = sequence.upper().replace("T", "U")
        stream.write(f">{name}\n{rna}\n{fold.dot_bracket}{energy}\n".encode())
