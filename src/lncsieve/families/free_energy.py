"""The minimum free energy, and the structure that has it."""

from dataclasses import dataclass

import polars as pl

from lncsieve.arrays import Array
from lncsieve.families.family import Family
from lncsieve.families.reading import Reading
from lncsieve.families.structures import ALPHABETS


@dataclass(frozen=True)
class FreeEnergy(Family):
    @property
    def needs_structures(self) -> bool:
        return True

    def columns(self) -> list[str]:
        return ["mfe"]

    def compute(self, reading: Reading, lookup: None) -> Array:
        assert reading.structures is not None
        return reading.structures.energies[reading.records, None]


@dataclass(frozen=True)
class Structure(FreeEnergy):
    """Also spells out the structure and the six sequences derived from it."""

    def describe(self, reading: Reading) -> dict[str, pl.Series]:
        assert reading.structures is not None
        texts = {"structure": [fold.dot_bracket for fold in reading.structures.folds]}
        texts |= {name: reading.structures.spell(name) for name in ALPHABETS}
        return {
            name: pl.Series(column, dtype=pl.String).gather(reading.records)
            for name, column in texts.items()
        }
