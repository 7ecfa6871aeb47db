"""The lines of GTF, GFF3 and BED as rows of one shape, a block of text at a time.

A row has `line`, `role`, `id`, `gene`, `seqid`, `start`, `end`, `strand`, `phase`, `source`,
`type`, `score` and `attributes`. A *header* describes a transcript or a gene; any other row is a
*part* of the transcript `id`. An id that is only a placeholder is the empty string.
"""

import re
from collections.abc import Iterator

import polars as pl

from lncsieve.formats.annotation import MAX_COORDINATE
from lncsieve.formats.attributes import gff3_value, gtf_value, is_gff3
from lncsieve.formats.biotypes import ALL_THICK
from lncsieve.formats.inputs import Input

EXON, CDS, STOP, OTHER_PART, TRANSCRIPT, OTHER_HEADER = range(6)
BLOCK_BYTES = 1 << 24

_ROLES = {
    EXON: r"(?:pseudogenic_|noncoding_)?exon",
    CDS: r"cds",
    STOP: r"stop_codon",
    OTHER_PART: r"start_codon|(?:five_prime_|three_prime_|[35]['_-]*)?utr",
    TRANSCRIPT: r".*(?:rna|transcript)",
    OTHER_HEADER: r".*(?:gene|segment|transcript_variant)|ribozyme|protein|polypeptide",
}
_PLACEHOLDERS = ["", ".", "-", "?", "NA", "N/A", "na", "nan", "None", "none", "null", "unknown"]
_STRANDS = ["+", "-", ".", "?", "*"]
_GFF_COLUMNS = ["seqid", "source", "type", "start", "end", "score", "strand", "phase", "attributes"]
_BED_COLUMNS = ["seqid", "start", "end", "id", "score", "strand", "thick_start", "thick_end"]
_BED_COLUMNS += ["colour", "count", "sizes", "starts", "extra"]
_ROW_COLUMNS = ["line", "role", "id", "gene", *_GFF_COLUMNS]
_BED_LINE = re.compile(r"\S+\s+\d+\s+\d+(\s|$)")


def read_rows(source: Input) -> Iterator[pl.DataFrame]:
    parse = None
    for lines in _read_lines(source):
        parse = parse or (_parse_bed if _BED_LINE.match(lines["text"][0]) else _parse_gff)
        yield parse(source, lines)


def _read_lines(source: Input) -> Iterator[pl.DataFrame]:
    """Numbered lines, less comments, blanks and GFF3's sequences."""
    text, first_line, rest, final = pl.col("text"), 1, b"", False
    first_sequence = None
    while not final:
        more = source.read(max(BLOCK_BYTES, len(rest)))
        block, final = rest + more, not more
        cut = len(block) if final else block.rfind(b"\n") + 1
        rest = block[cut:]
        if not cut:
            continue
        decoded = str(memoryview(block)[:cut], "utf-8", "backslashreplace")
        if "\r" in decoded:
            decoded = decoded.replace("\r\n", "\n").replace("\r", "\n")
        lines = (
            pl.read_lines(decoded.encode(), name="text")
            .with_columns(text.str.strip_chars_start(" \t\ufeff").str.strip_chars_end())
            .with_row_index("line", first_line)
        )
        first_line += len(lines)
        first_sequence = first_sequence or lines.filter(text.str.starts_with(">"))["line"].min()
        if first_sequence:
            # Rows may follow the sequences, where files were joined with cat.
            is_row = text.str.contains(r"^[^>].*\t\d+\t\d+\t")
            lines = lines.filter((pl.col("line") < first_sequence) | is_row)
        lines = lines.filter(~text.str.contains(r'^(?:"?#|$|track\s|browser\s)'))
        if len(lines):
            yield lines


def _refuse(source: Input, rows: pl.DataFrame, is_bad: pl.Expr, cause: str) -> None:
    """Raise at the first bad row; `cause` may name its columns in braces."""
    if len(bad := rows.filter(is_bad.fill_null(True))):
        raise source.error(cause.format(**bad.row(0, named=True)), bad["line"][0])


def _split(lines: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    fields = pl.col("text").str.splitn("\t", len(names)).struct.rename_fields(names)
    return lines.with_columns(fields.struct.unnest())


def _integer(text: pl.Expr) -> pl.Expr:
    """R writes 100000 as 1e+05."""
    number = text.str.strip_chars().cast(pl.Float64, strict=False)
    return pl.when(number == number.floor()).then(number.cast(pl.Int64, strict=False))


def _checked(source: Input, rows: pl.DataFrame) -> pl.DataFrame:
    start, end, strand = pl.col("start"), pl.col("end"), pl.col("strand")
    _refuse(source, rows, start.is_null() | end.is_null(), "the start or end is not a whole number")
    _refuse(source, rows, start > end, "the end ({end}) is before the start ({start})")
    out_of_range = (start < 1) | (end >= MAX_COORDINATE)
    _refuse(source, rows, out_of_range, f"positions must be from 1 to {MAX_COORDINATE - 1:,}")
    _refuse(source, rows, ~strand.is_in(_STRANDS), "the strand must be +, - or ., not {strand!r}")
    name, gene = pl.col("id"), pl.col("gene")
    return rows.select(_ROW_COLUMNS).with_columns(
        id=pl.when(name.is_in(_PLACEHOLDERS)).then(pl.lit("")).otherwise(name),
        gene=pl.when(~gene.is_in(_PLACEHOLDERS)).then(gene),
        strand=pl.when(strand.is_in(["+", "-"])).then(strand).otherwise(pl.lit(".")),
    )


def _role_of(feature_type: str) -> int | None:
    name = feature_type.strip().lower()
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, name)), None)


def _parse_gff(source: Input, lines: pl.DataFrame) -> pl.DataFrame:
    rows, attributes = _split(lines, _GFF_COLUMNS), pl.col("attributes")
    cause = "expected the 9 tab-separated columns of GTF or GFF3, or BED12; found {text!r:.70}"
    _refuse(source, rows, pl.col("phase").is_null(), cause)
    rows = rows.with_columns(attributes.fill_null(""))
    fused = attributes.str.contains(r"\t\d+\t\d+\t")
    _refuse(source, rows, fused, "two rows run together; a joined file lacked its last line end")
    roles = {name: _role_of(name) for name in rows["type"].unique()}
    role = pl.col("type").replace_strict(roles, return_dtype=pl.Int8)
    rows = rows.with_columns(
        _integer(pl.col("start", "end")),
        pl.col("seqid", "strand").str.strip_chars(),
        role=role,
        phase=pl.col("phase").cast(pl.Int8, strict=False).fill_null(0) % 3,
    ).filter(pl.col("role").is_not_null())
    if rows["attributes"].str.starts_with('"').any():
        # A spreadsheet quotes the whole column, and doubles the quotes within.
        inner = attributes.str.extract(r'^"(.*)"$').str.replace_all('""', '"', literal=True)
        rows = rows.with_columns(pl.coalesce(inner, attributes))
    gff3 = rows.select(is_gff3(attributes)).to_series()
    rows = pl.concat([_name_gtf_rows(rows.filter(~gff3)), _name_gff3_rows(rows.filter(gff3))])
    cause = "this {type} row has no transcript_id (GTF) or Parent (GFF3), or is cut short"
    _refuse(source, rows, pl.col("id").is_null() & (pl.col("role") < TRANSCRIPT), cause)
    # GFF3 asks for an ID only of a feature with children.
    unnamed = pl.when(role=TRANSCRIPT).then(pl.lit(""))
    return _checked(source, rows.with_columns(pl.col("id").fill_null(unnamed)).drop_nulls("id"))


def _name_gtf_rows(rows: pl.DataFrame) -> pl.DataFrame:
    attributes, role = pl.col("attributes"), pl.col("role")
    rows = rows.with_columns(
        id=gtf_value(attributes, "transcript_id"), gene=gtf_value(attributes, "gene_id")
    )
    # AUGUSTUS gives a header nothing but its name.
    is_bare = (role >= TRANSCRIPT) & ~attributes.str.contains(r"\s")
    name = pl.when(is_bare).then(attributes).when(role == OTHER_HEADER).then("gene").otherwise("id")
    return rows.with_columns(id=name, attributes=pl.when(~is_bare).then(attributes))


def _name_gff3_rows(rows: pl.DataFrame) -> pl.DataFrame:
    attributes, is_header = pl.col("attributes"), pl.col("role") >= TRANSCRIPT
    own_name = pl.when(is_header | pl.col("gene").is_null()).then(attributes)
    return (
        rows.with_columns(gene=gff3_value(attributes, "Parent"))
        .with_columns(
            id=pl.when(is_header)
            .then(pl.concat_list(gff3_value(own_name, "ID", "transcript_id")))
            .otherwise(
                pl.coalesce("gene", gff3_value(own_name, "transcript_id", "ID")).str.split(",")
            ),
            gene=pl.when(is_header).then(pl.col("gene").str.extract("^([^,]*)")),
        )
        .explode("id")
        .select(*rows.columns, "id", "gene")
    )


def _parse_bed(source: Input, lines: pl.DataFrame) -> pl.DataFrame:
    text, start, end = pl.col("text"), pl.col("start"), pl.col("end")
    tabbed = pl.when(text.str.contains("\t")).then(text).otherwise(text.str.replace_all(" +", "\t"))
    rows = _split(lines.with_columns(tabbed), _BED_COLUMNS)
    cause = "BED needs all 12 columns, as fewer do not give the exons; found {text!r:.70}"
    _refuse(source, rows, pl.col("starts").is_null(), cause)
    blocks = pl.col("sizes", "starts").str.strip_chars('", ').str.split(",")
    rows = rows.with_columns(
        _integer(pl.col("start", "thick_start")) + 1,
        _integer(pl.col("end", "thick_end", "count")),
        blocks.list.eval(_integer(pl.element())),
        role=pl.lit(TRANSCRIPT, pl.Int8),
        phase=pl.lit(0, pl.Int8),
        **dict.fromkeys(["gene", "source", "type", "attributes"], pl.lit(None, pl.String)),
    )
    count, sizes, starts = pl.col("count"), pl.col("sizes"), pl.col("starts")
    miscounted = (sizes.list.len() != count) | (starts.list.len() != count)
    _refuse(source, rows, miscounted, "the block count, sizes and starts do not agree")
    misplaced = (starts.list.min() != 0) | (start + (starts + sizes).list.max() - 1 != end)
    _refuse(source, rows, misplaced, "the blocks do not run from the row's start to its end")
    exons = rows.explode("sizes", "starts").with_columns(
        role=pl.lit(EXON, pl.Int8), start=start + starts, end=start + starts + sizes - 1
    )
    thick_start, thick_end = pl.col("thick_start"), pl.col("thick_end")
    all_thick = (thick_start <= start) & (thick_end >= end)
    cds = rows.filter(thick_start <= thick_end, ~all_thick).with_columns(
        role=pl.lit(CDS, pl.Int8), start=thick_start, end=thick_end
    )
    rows = rows.with_columns(type=pl.when(all_thick).then(pl.lit(ALL_THICK)))
    return pl.concat(_checked(source, part) for part in (rows, exons, cds))
