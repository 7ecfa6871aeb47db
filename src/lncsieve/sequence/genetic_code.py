"""NCBI's genetic codes, and translation.

A codon's number is 16a + 4b + c for its bases a, b, c; one with an unknown base is 64.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np

from lncsieve.arrays import Bools, Bytes, Ints
from lncsieve.errors import UsageError
from lncsieve.runtime.kernel import kernel
from lncsieve.sequence.batch import UNKNOWN, Batch, offsets_of

CODONS = ["".join(bases) for bases in product("ACGT", repeat=3)]
UNKNOWN_CODON = 64
START_CODON = CODONS.index("ATG")

_STANDARD = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"
# Codes 27, 28 and 31 are absent: whether their stops end a protein depends on the context.
_REASSIGNED = {
    1: "",
    2: "AGA* AGG* ATAM TGAW",
    3: "ATAM CTAT CTCT CTGT CTTT TGAW",
    4: "TGAW",
    5: "AGAS AGGS ATAM TGAW",
    6: "TAAQ TAGQ",
    9: "AAAN AGAS AGGS TGAW",
    10: "TGAC",
    11: "",
    12: "CTGS",
    13: "AGAG AGGG ATAM TGAW",
    14: "AAAN AGAS AGGS TAAY TGAW",
    15: "TAGQ",
    16: "TAGL",
    21: "AAAN AGAS AGGS ATAM TGAW",
    22: "TAGL TCA*",
    23: "TTA*",
    24: "AGAS AGGK TGAW",
    25: "TGAG",
    26: "CTGA",
    29: "TAAY TAGY",
    30: "TAAE TAGE",
    32: "TAGW",
    33: "AGAS AGGK TAAY TGAW",
}


@dataclass(frozen=True)
class GeneticCode:
    """Every table is indexed by codon number and has 65 entries."""

    number: int
    meanings: str

    @cached_property
    def amino_acids(self) -> Bytes:
        """ASCII letters: `*` for a stop, `X` for an unknown codon."""
        return np.array(list(f"{self.meanings}X".encode()), np.uint8)

    @cached_property
    def stops(self) -> Bools:
        return self.amino_acids == ord("*")

    @cached_property
    def standard_codons(self) -> Bytes:
        """The most similar standard codon of the same meaning, so that one model fits all codes.

        No other codon becomes ATG, which would make it a start.
        """
        mapped = list(range(UNKNOWN_CODON + 1))
        for codon, meaning in enumerate(self.meanings):
            synonyms = [other for other in range(64) if _STANDARD[other] == meaning]
            if meaning != "M":
                mapped[codon] = max(synonyms, key=lambda other: _likeness(codon, other))
        return np.array(mapped, np.uint8)


def _likeness(codon: int, other: int) -> tuple[int, bool]:
    same = [a == b for a, b in zip(CODONS[codon], CODONS[other], strict=True)]
    return sum(same), same[2]


@cache
def genetic_code(number: int = 1) -> GeneticCode:
    if number not in _REASSIGNED:
        known = ", ".join(map(str, _REASSIGNED))
        raise UsageError(f"genetic code {number} is not supported; choose from NCBI's {known}")
    meanings = list(_STANDARD)
    for change in _REASSIGNED[number].split():
        meanings[CODONS.index(change[:3])] = change[3]
    return GeneticCode(number, "".join(meanings))


@kernel
def codon_at(bases: Bytes, position: int) -> int:
    at = np.uint64(position)
    first, second, third = bases[at], bases[at + np.uint64(1)], bases[at + np.uint64(2)]
    if (first | second | third) & UNKNOWN:
        return UNKNOWN_CODON
    return np.int64(16 * first + 4 * second + third)  # type: ignore[return-value]


def translate(batch: Batch, starts: Ints, ends: Ints, code: GeneticCode) -> list[str]:
    """The translation of one 0-based half-open span of each record, stops included."""
    offsets = offsets_of((ends - starts) // 3)
    residues = np.empty(offsets[-1], np.uint8)
    _translate(batch.bases, batch.offsets[:-1] + starts, code.amino_acids, residues, offsets)
    return Batch(batch.ids, residues, offsets).sequences()


@kernel
def _translate(
    bases: Bytes, starts: Ints, amino_acids: Bytes, residues: Bytes, offsets: Ints
) -> None:
    for row in range(len(starts)):
        peptide = residues[offsets[row] : offsets[row + 1]]
        for index in range(len(peptide)):
            peptide[index] = amino_acids[codon_at(bases, starts[row] + 3 * index)]
