"""Made-up transcripts for the demo, the web example and tests. None is a real sequence."""

from dataclasses import replace

import numpy as np

from lncsieve.sequence.batch import Batch
from lncsieve.sequence.genetic_code import CODONS, genetic_code

# Rough percentages in eukaryotic proteins.
_RESIDUE_SHARES = {
    **{"A": 7, "C": 2, "D": 5, "E": 7, "F": 4, "G": 6.5, "H": 2.5, "I": 5, "K": 6, "L": 9.5},
    **{"M": 2, "N": 4, "P": 5.5, "Q": 4.5, "R": 5.5, "S": 8, "T": 5.5, "V": 6.5, "W": 1, "Y": 3},
}


def random_bases(rng: np.random.Generator, length: int, gc: float = 0.42) -> str:
    shares = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    return rng.choice(np.frombuffer(b"ACGT", np.uint8), length, p=shares).tobytes().decode()


def random_orf(rng: np.random.Generator, residues: int) -> str:
    """ATG, further codons with a protein's composition and a mild bias to G or C, and TGA."""
    meanings = np.array(list(genetic_code().meanings))
    shares = np.array(
        [(1.6 if codon[2] in "GC" else 1) * (0.4 if "CG" in codon else 1) for codon in CODONS]
    )
    for residue in set(meanings):
        synonyms = meanings == residue
        shares[synonyms] *= _RESIDUE_SHARES.get(residue, 0) / shares[synonyms].sum()
    return f"ATG{''.join(rng.choice(CODONS, residues - 1, p=shares / shares.sum()))}TGA"


def simulate_mrnas(count: int, seed: int = 0) -> Batch:
    """mRNAs for proteins of 150 to 600 residues, whose ORFs are in the descriptions."""
    rng = np.random.default_rng([seed, 1])
    sequences, descriptions = [], []
    for _ in range(count):
        leader = random_bases(rng, int(rng.integers(30, 150)), 0.5).replace("ATG", "ACG")
        leader += "TAAGCCACC"
        orf = random_orf(rng, int(rng.integers(150, 600)))
        sequences.append(leader + orf + random_bases(rng, int(rng.integers(80, 600)), 0.38))
        descriptions.append(f"simulated cds={len(leader) + 1}-{len(leader) + len(orf)}")
    ids = [f"mrna_{number + 1}" for number in range(count)]
    return replace(Batch.from_strings(ids, sequences), descriptions=descriptions)


def simulate_lncrnas(count: int, seed: int = 0) -> Batch:
    """Random sequences of 300 to 1,500 nt."""
    rng = np.random.default_rng([seed, 0])
    sequences = [random_bases(rng, int(rng.integers(300, 1500))) for _ in range(count)]
    ids = [f"lncrna_{number + 1}" for number in range(count)]
    return replace(Batch.from_strings(ids, sequences), descriptions=["simulated"] * count)
