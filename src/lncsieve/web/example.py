"""The example input: simulated transcripts, some damaged as assemblies and long reads are."""

import io
from functools import cache

from lncsieve.formats.fasta import write_fasta
from lncsieve.sequence.simulation import simulate_lncrnas, simulate_mrnas

_EACH = 10


@cache
def example_fasta() -> bytes:
    mrnas, lncrnas = simulate_mrnas(_EACH), simulate_lncrnas(_EACH)
    first, second, *whole = mrnas.sequences()
    middle = len(first) * 2 // 5
    records = {
        f"frameshifted_mrna simulated, base {middle + 1} deleted": (
            first[:middle] + first[middle + 1 :]
        ),
        "mrna_fragment simulated, without its first 300 nt": second[300:],
    }
    for number, (lncrna, mrna) in enumerate(zip(lncrnas.sequences(), whole, strict=False), 1):
        records |= {f"lncrna_{number} simulated": lncrna, f"mrna_{number} simulated": mrna}
    text = io.BytesIO()
    write_fasta(records, records.values(), text)
    return text.getvalue()
