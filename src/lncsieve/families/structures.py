"""Secondary structures, and the six sequences that the LncFinder paper derives from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lncsieve.arrays import Bytes, Floats, Ints
from lncsieve.formats.dot_bracket import Fold
from lncsieve.runtime.kernel import kernel
from lncsieve.sequence.batch import UNKNOWN, Batch, offsets_of
from lncsieve.sequence.kmers import Spans

ALPHABETS = {
    "sse_full": "sblh",
    "sse_abbr": "sblh",
    "paired": "PU",
    "acguD": "acguD",
    "acguS": "acguS",
    "acguACGU": "acguACGU",
}
_STEM, _BULGE, _LOOP, _HAIRPIN = range(4)
_OPENING, _CLOSING, _DOT = b"()."


@dataclass(frozen=True, eq=False)
class Structures:
    """One balanced dot-bracket string per record of a batch, of the record's length."""

    batch: Batch
    folds: Sequence[Fold]
    _derived: dict[str, Spans] = field(default_factory=dict)

    @property
    def energies(self) -> Floats:
        return np.array([fold.energy for fold in self.folds])

    def derived(self, name: str) -> Spans:
        if name not in self._derived:
            symbols, offsets = self._derive(name)
            spans = Spans(symbols.astype(np.uint8), offsets[:-1], offsets[1:], ALPHABETS[name])
            self._derived[name] = spans
        return self._derived[name]

    def spell(self, name: str) -> list[str]:
        spans = self.derived(name)
        letters = np.frombuffer(f"{spans.alphabet}n".encode(), np.uint8)[spans.symbols]
        return Batch(self.batch.ids, letters, offsets_of(spans.lengths)).sequences()

    def _derive(self, name: str) -> tuple[Bytes | Ints, Ints]:
        bases, offsets = self.batch.bases, self.batch.offsets
        marks = np.frombuffer("".join(fold.dot_bracket for fold in self.folds).encode(), np.uint8)
        unpaired, unknown = marks == _DOT, len(ALPHABETS[name])
        if name == "paired":
            return unpaired.astype(np.uint8), offsets
        if name == "acguACGU":
            return np.where(bases == UNKNOWN, unknown, bases + 4 * ~unpaired), offsets
        if name in ("acguD", "acguS"):
            masked = unpaired if name == "acguD" else ~unpaired
            return np.where(masked, 4, np.where(bases == UNKNOWN, unknown, bases)), offsets
        elements = np.empty_like(marks)
        partners, stack = np.empty((2, len(marks)), np.int64)
        _name_elements(marks, partners, stack, elements)
        if name == "sse_full":
            return elements, offsets
        begins_run = np.diff(elements.astype(np.int8), prepend=-1) != 0
        begins_run[offsets[:-1][self.batch.lengths > 0]] = True
        return elements[begins_run], offsets_of(begins_run)[offsets]


@kernel
def _name_elements(marks: Bytes, partners: Ints, stack: Ints, elements: Bytes) -> None:
    depth = 0
    for position in range(len(marks)):
        elements[position] = _LOOP if marks[position] == _DOT else _STEM
        if marks[position] == _OPENING:
            stack[depth] = position
            depth += 1
        elif marks[position] == _CLOSING:
            depth -= 1
            opening = stack[depth]
            partners[opening] = position
            left, right = opening + 1, position - 1
            while marks[left] == _DOT:
                left += 1
            while marks[right] == _DOT:
                right -= 1
            if left == position:
                for inside in range(opening + 1, position):
                    elements[inside] = _HAIRPIN
            elif partners[left] == right and (left == opening + 1 or right == position - 1):
                for inside in range(opening + 1, left):
                    elements[inside] = _BULGE
                for inside in range(right + 1, position):
                    elements[inside] = _BULGE
