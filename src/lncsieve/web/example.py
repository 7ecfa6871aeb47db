"""The example input: simulated transcripts, some damaged as assemblies and long reads are."""

import io
from functools import cache

from lncsieve.formats.fasta import write_fasta
from lncsieve.sequence.simulation import simulate_lncrnas, simulate_mrnas

_INTACT_PAIRS = 24


@cache
def example_fasta() -> bytes:
    mrnas = simulate_mrnas(_INTACT_PAIRS + 2).sequences()
    lncrnas = simulate_lncrnas(_INTACT_PAIRS).sequences()
    shifted, cut = sorted(mrnas, key=len)[-2:]
    intact = (mrna for mrna in mrnas if mrna not in (shifted, cut))
    records = {
        "frameshifted_mrna simulated, base 801 deleted": shifted[:800] + shifted[801:],
        "mrna_fragment simulated, bases 401-1100 of an mRNA": cut[400:1100],
    }
    for number, (lncrna, mrna) in enumerate(zip(lncrnas, intact, strict=True), 1):
        records |= {f"lncrna_{number} simulated": lncrna, f"mrna_{number} simulated": mrna}
    text = io.BytesIO()
    write_fasta(records, records.values(), text)
    return text.getvalue()
