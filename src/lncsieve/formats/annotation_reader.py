"""The one reader of GTF, GFF3 and BED12: gathers rows, in any order, into transcripts."""

import logging
from dataclasses import dataclass

import numpy as np
import polars as pl

from lncsieve.formats.annotation import MAX_COORDINATE, Annotation, Exons, join_notes
from lncsieve.formats.annotation_identity import IDENTITY, number_transcripts
from lncsieve.formats.annotation_rows import CDS, EXON, STOP, TRANSCRIPT, read_rows
from lncsieve.formats.attributes import as_gtf, gtf_value, without
from lncsieve.formats.biotypes import with_biotypes
from lncsieve.formats.fasta import holds_sequences
from lncsieve.formats.inputs import FilePath, Input, open_input
from lncsieve.sequence.batch import offsets_of

log = logging.getLogger(__name__)

_DETAILS = ["source", "score", "attributes"]
_EXON_KEYS = ("exon_number", "exon_id", "exon_version")
_COLUMNS = ["id", "gene_id", "seqid", "strand", "source", "score", "cds_start", "cds_end"]
_COLUMNS += ["cds_phase", "has_stop", "biotype", "gene_biotype", "coding", "attributes", "note"]


@dataclass(frozen=True)
class _Rows:
    parts: pl.DataFrame
    """Numbers only, to save memory; `group` is a row of `groups`."""
    groups: pl.DataFrame
    """The identity and details of parts that belong together."""
    headers: pl.DataFrame


def read_annotation(source: Input | FilePath, exon_attributes: bool = False) -> Annotation:
    """Read every transcript. Ask for `exon_attributes` if they are to be written again."""
    if not isinstance(source, Input):
        with open_input(source) as opened:
            return read_annotation(opened, exon_attributes)
    if holds_sequences(source):
        raise source.error("this is FASTA or FASTQ, where GTF, GFF3 or BED12 is needed")
    rows = _add_childless_transcripts(_collect(source, exon_attributes))
    parts = number_transcripts(rows.parts, rows.groups, rows.headers)
    exons = _merge_exons(parts)
    offsets = offsets_of(np.bincount(exons["transcript"].to_numpy()))
    overlapped = np.logical_or.reduceat(exons["overlapped"].to_numpy(), offsets[:-1])
    transcripts = _describe(parts, rows).with_columns(overlapped=overlapped)
    _refuse_unnamed(source, transcripts)
    annotation = Annotation(
        source.name,
        _finish(transcripts),
        Exons(exons["start"].to_numpy(), exons["end"].to_numpy(), offsets),
        exons["attributes"] if exon_attributes else None,
    )
    for note, count in annotation.transcripts["note"].drop_nulls().value_counts(sort=True).rows():
        log.warning("%s: %s (transcripts: %s).", source.name, note, f"{count:,}")
    return annotation


def _copied(*names: str) -> pl.Expr:
    """A filtered string column would keep its whole block of text in memory."""
    return pl.col(*names) + ""


def _collect(source: Input, exon_attributes: bool) -> _Rows:
    parts, leaders, headers, count = [], [], [], 0
    role, index = pl.col("role"), pl.col("index")
    kept = ["line", "role", "start", "end", "phase", "leader"]
    for rows in read_rows(source):
        headers.append(rows.filter(role >= TRANSCRIPT).with_columns(_copied("id", "attributes")))
        rows = rows.filter(role < TRANSCRIPT).with_row_index("index", count)
        count += len(rows)
        rows = rows.with_columns(leader=index.first().over(*IDENTITY, role == EXON))
        leaders.append(rows.filter(index == pl.col("leader")).with_columns(_copied("attributes")))
        own = pl.when(role == EXON).then("attributes") + "" if exon_attributes else None
        numbered_one = pl.col("attributes").str.contains(r'exon_number "?1"?;') & (role == EXON)
        parts.append(rows.select(*kept, attributes=own, numbered_one=numbered_one))
    if not count:
        raise source.error("the file holds no transcripts: it has no exon or CDS rows")
    header_rows = pl.concat(headers)
    # TAIR makes a CDS the child of its protein as well as of its mRNA.
    is_protein = pl.col("type").is_in(["protein", "polypeptide"]).fill_null(False)
    proteins = header_rows.filter(is_protein).join(header_rows.filter(~is_protein), "id", "anti")
    gene = pl.col("gene")
    members = (
        pl.concat(leaders)
        .join(proteins, "id", "anti", maintain_order="left")
        .with_columns(
            gene.fill_null(pl.when(pl.col("id") != "").then(gene.max().over("id", "seqid")))
        )
        .sort(role != EXON, "line", maintain_order=True)
        .with_columns(group=pl.col("leader").first().over(IDENTITY).rank("dense") - 1)
    )
    groups = members.unique("group", keep="first").sort("group")
    return _Rows(
        pl.concat(parts).join(members.select("leader", "group"), "leader").drop("leader"),
        groups.select("group", *IDENTITY, *_DETAILS),
        header_rows.filter(~is_protein).sort("line"),
    )


def _add_childless_transcripts(rows: _Rows) -> _Rows:
    """A transcript row with no parts is one exon, as GFF3 often gives a tRNA."""
    parents = rows.headers.filter(pl.col("gene") != pl.col("id")).select("seqid", id="gene")
    childless = (
        rows.headers.filter(pl.col("role") == TRANSCRIPT)
        .join(pl.concat([rows.groups.select("seqid", "id"), parents]), ["seqid", "id"], "anti")
        .sort("line")
        .with_row_index("group", len(rows.groups))
        .with_columns(attributes=pl.lit(None, rows.parts["attributes"].dtype), numbered_one=False)
    )
    return _Rows(
        pl.concat([rows.parts, childless.select(rows.parts.columns)]),
        pl.concat([rows.groups, childless.select(rows.groups.columns)], how="vertical_relaxed"),
        rows.headers,
    )


def _merge_exons(parts: pl.DataFrame) -> pl.DataFrame:
    """Exon rows, or without any the CDS and UTR rows, joined where they touch."""
    is_exon = pl.col("role") == EXON
    pieces = parts.filter(is_exon | ~is_exon.any().over("transcript"))
    shift = pieces["transcript"].to_numpy() * (2 * MAX_COORDINATE)
    starts, ends = pieces["start"].to_numpy() + shift, pieces["end"].to_numpy() + shift
    reach = np.maximum.accumulate(ends)
    firsts = np.flatnonzero(np.r_[True, starts[1:] > reach[:-1] + 1])
    repeats = (starts[1:] == starts[:-1]) & (ends[1:] == ends[:-1])
    overlaps = np.r_[False, (starts[1:] <= reach[:-1]) & ~repeats]
    overlaps &= pieces["role"].to_numpy() == EXON
    return pieces.select("transcript", "start", "attributes")[firsts].with_columns(
        end=np.maximum.reduceat(ends, firsts) - shift[firsts],
        overlapped=np.logical_or.reduceat(overlaps, firsts),
    )


def _describe(parts: pl.DataFrame, rows: _Rows) -> pl.DataFrame:
    """One row per transcript, from its parts, its header and its gene's header."""
    role, start, end = pl.col("role"), pl.col("start"), pl.col("end")
    summary = parts.group_by("transcript").agg(
        pl.col("group", "header", "line", "role", "start").first(), end.max()
    )
    coding = (
        parts.filter(role.is_in([CDS, STOP]))
        .group_by("transcript")
        .agg(
            cds_start=start.min(),
            cds_end=end.max(),
            left_phase=pl.col("phase").first(),
            right_phase=pl.col("phase").last(),
            has_stop=(role == STOP).any(),
            has_cds=(role == CDS).any(),
        )
        .filter("has_cds")
    )
    headers = rows.headers.with_columns(as_gtf(pl.col("attributes")).alias("attributes"))
    own = headers.select(*_DETAILS, "type", header="line", parent="gene")
    genes = (
        headers.filter(role != TRANSCRIPT)
        .select("seqid", gene="id", gene_type="type", gene_attributes="attributes")
        .unique(["seqid", "gene"], keep="first")
    )
    groups = rows.groups.rename({name: f"part_{name}" for name in _DETAILS})
    return (
        summary.join(groups, "group")
        .join(coding, "transcript", "left")
        .join(own, "header", "left")
        .with_columns(
            *(pl.coalesce(name, f"part_{name}") for name in ("source", "score")),
            gene=pl.coalesce("gene", "parent"),
            part_attributes=as_gtf(pl.col("part_attributes")),
        )
        .join(genes, ["seqid", "gene"], "left")
        .sort("transcript")
    )


def _refuse_unnamed(source: Input, transcripts: pl.DataFrame) -> None:
    lacks_clues = (pl.col("gene").is_null() & (pl.col("header") == 0)) | pl.col("overlapped")
    if len(unnamed := transcripts.filter((pl.col("id") == "") & lacks_clues)):
        raise source.error(
            "the transcript id is empty or a placeholder, and neither gene ids nor transcript "
            "rows tell which exons belong together",
            unnamed["line"][0],
        )


def _finish(transcripts: pl.DataFrame) -> pl.DataFrame:
    name, minus = pl.col("id"), pl.col("strand") == "-"
    place = pl.format("{}:{}-{}", "seqid", "start", "end")
    attributes = pl.coalesce("attributes", without(pl.col("part_attributes"), *_EXON_KEYS))
    notes = {
        "no id, so named by position": name == "",
        "duplicate id": name.is_duplicated() & (name != ""),
        "overlapping exons were merged": pl.col("overlapped"),
        "no exon rows, so read as one exon": pl.col("role") == TRANSCRIPT,
    }
    named_gene = pl.when(pl.col("gene").is_null()).then("attributes")
    gene = pl.coalesce("gene", gtf_value(named_gene, "geneID", "gene_id").replace("", None), name)
    return (
        with_biotypes(transcripts)
        .with_columns(
            id=pl.when(name == "").then(place).otherwise(name),
            attributes=attributes,
            cds_phase=pl.when(minus).then("right_phase").otherwise("left_phase").fill_null(0),
            has_stop=pl.col("has_stop").fill_null(False),
            note=join_notes(*(pl.when(flag).then(pl.lit(text)) for text, flag in notes.items())),
        )
        .with_columns(gene_id=gene)
        .select(_COLUMNS)
    )
