"""What kind of transcript a row describes, however its file spells that."""

import polars as pl

from lncsieve.formats.attributes import gtf_value

TRANSCRIPT_KEYS = ("transcript_biotype", "transcript_type", "biotype")
GENE_KEYS = ("gene_biotype", "gene_type")
SYNONYMS = {
    "mRNA": "protein_coding",
    "mrna": "protein_coding",
    "CDS": "protein_coding",
    "coding": "protein_coding",
    "protein-coding": "protein_coding",
    "protein_coding_gene": "protein_coding",
    "lnc_RNA": "lncRNA",
    "pseudogenic_transcript": "pseudogene",
}
ALL_THICK = "all thick"
"""The type of a BED row that is thick throughout: a bare CDS, or a converter's "no CDS"."""
STRUCTURAL_RNA = r"(?:^|_)(?:r|t|sn|sno|sca)RNA(?:_gene)?$"
PSEUDOGENE = r"(?i)pseudogen"
_CODING = (
    r"^(?:protein_coding(?:_LoF)?|nonsense_mediated_decay|non_stop_decay|NMD_transcript_variant"
    r"|polymorphic_pseudogene|(?:IG|TR)_\w+_gene|[CDJV]_(?:gene_segment|segment|region))$"
)
# PomBase gives these CDS rows in place of exons, so a CDS does not make them coding.
_NEVER_CODING = rf"RNA$|{PSEUDOGENE}"
# Column 2 mostly names a program, and column 3 is often just "transcript".
_NAMES_A_BIOTYPE = (
    rf"{_CODING}|^(?:\w*pseudogen\w+|(?:Mt_)?[rt]RNA|(?:m|nc|lnc_?|linc|misc_|mi|pi|sn|sno|sca|sc"
    r"|antisense_|SRP_|Y_|vault_|RNase_\w+_|telomerase_)RNA|mrna|protein_coding_gene|antisense"
    r"|processed_transcript|retained_intron|sense_intronic|sense_overlapping|non_coding"
    r"|3prime_overlapping_ncrna)$"
)


def with_biotypes(transcripts: pl.DataFrame) -> pl.DataFrame:
    """Add `biotype`, `gene_biotype` and `coding`, and drop a CDS that only stands for exons.

    Reads `attributes`, `part_attributes`, `gene_attributes`, `source`, `type` and `gene_type`.
    """
    own = pl.concat_str("attributes", "part_attributes", separator=";", ignore_nulls=True)
    transcripts = transcripts.with_columns(own=own)
    own, has_cds = pl.col("own"), pl.col("cds_start").is_not_null()
    gene_biotype = pl.coalesce(
        _stated(own, *GENE_KEYS),
        _stated(pl.col("gene_attributes"), *GENE_KEYS, "biotype"),
        _if_biotype(pl.col("gene_type")),
    )
    transcripts = transcripts.with_columns(
        gene_biotype=gene_biotype.replace(SYNONYMS),
        stated=pl.coalesce(
            _stated(own, *TRANSCRIPT_KEYS, "ncrna_class"),
            _if_biotype(pl.col("source")),
            _if_biotype(pl.col("type")),
            _if_biotype(_stated(own, "gbkey").replace(SYNONYMS)),
        ).replace(SYNONYMS),
    )
    stated, gene_biotype = pl.col("stated"), pl.col("gene_biotype")
    # RefSeq calls any non-coding transcript ncRNA or misc_RNA, and says more of its gene.
    is_vague = stated.is_in(["ncRNA", "misc_RNA", "transcript"]) & ~_is(gene_biotype, _CODING)
    biotype = pl.coalesce(
        pl.when(is_vague).then(gene_biotype),
        stated,
        gene_biotype,
        pl.when(has_cds).then(pl.lit("protein_coding")),
    )
    transcripts = transcripts.with_columns(biotype=biotype)
    biotype = pl.col("biotype")
    coding = _is(biotype, _CODING) | (has_cds & ~_is(biotype, _NEVER_CODING))
    # Where a file marks CDSs, having none says that a transcript is not coding.
    is_known = biotype.is_not_null() | (has_cds.any() & pl.col("type").ne_missing(ALL_THICK))
    return transcripts.with_columns(
        pl.when(coding).then(pl.col("cds_start", "cds_end")), coding=pl.when(is_known).then(coding)
    )


def _stated(attributes: pl.Expr, *keys: str) -> pl.Expr:
    return gtf_value(attributes, *keys).replace(["", ".", "NA"], None)


def _is(biotype: pl.Expr, pattern: str) -> pl.Expr:
    return biotype.str.contains(pattern).fill_null(False)


def _if_biotype(text: pl.Expr) -> pl.Expr:
    return pl.when(_is(text, _NAMES_A_BIOTYPE)).then(text)
