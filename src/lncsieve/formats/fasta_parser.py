"""The compiled parser of FASTA and FASTQ text."""

import numpy as np

from lncsieve.arrays import Bytes, Ints
from lncsieve.runtime.kernel import kernel
from lncsieve.runtime.lanes import LANES, copy_lanes, lowest_bit, mark_equal

OK, BAD_LETTER, NO_HEADER, BAD_QUALITIES, CUT_SHORT = range(5)

NUCLEOTIDES = b"ACGTUNRYKMSWBDHVXacgtunrykmswbdhvx-."
WHITE_SPACE = b" \t\r\n\v\f"

_SPACE, _LETTER, _OTHER = range(3)
_KINDS = np.full(256, _OTHER, np.uint8)
_KINDS[list(NUCLEOTIDES)] = _LETTER
_KINDS[list(WHITE_SPACE)] = _SPACE
_PLAIN_LETTERS, _LOWER_CASE = tuple(b"acgtun"), 32
_LF, _CR, _PLUS, _SEMICOLON, _GREATER, _AT = b"\n\r+;>@"


@kernel
def parse_records(
    text: Bytes, fastq: bool, final: bool, letters: Bytes, offsets: Ints, headers: Ints
) -> tuple[int, int, int, int]:
    """Fill `letters`, `offsets` and the spans in `headers` with as many whole records as fit.

    Unless `final`, more text follows, so a record that reaches the end is left unread.
    Returns the status, the records read, the position reached and the line feeds before it.
    """
    marker = _AT if fastq else _GREATER
    count = used = position = lines = 0
    offsets[0] = 0
    while count < len(headers):
        record_start, record_lines = position, lines
        position, lines = _skip_blanks(text, position, lines)
        if position + 3 >= len(text) and not final:
            return OK, count, record_start, record_lines
        if position == len(text):
            break
        if text[position] != marker:
            return NO_HEADER, count, position, lines
        headers[count, 0] = position + 1
        headers[count, 1] = position = _line_end(text, position)
        while True:
            position, used, lines = _copy_letters(text, position, letters, used, lines)
            after_blanks, lines = _skip_blanks(text, position, lines)
            if after_blanks == position:
                break
            position = after_blanks
        status = OK
        if position + 3 >= len(text) and not final:
            return OK, count, record_start, record_lines
        if position == len(text):
            status = CUT_SHORT if fastq else OK
        elif text[position] != (_PLUS if fastq else _GREATER):
            status = BAD_LETTER
        elif fastq:
            status, position, lines = _skip_qualities(text, position, used - offsets[count], lines)
            if position == len(text) and not final:
                return OK, count, record_start, record_lines
        if status != OK:
            return status, count, position, lines
        count += 1
        offsets[count] = used
    return OK, count, position, lines


@kernel
def split_headers(text: Bytes, spans: Ints, ids: Bytes, descriptions: Bytes) -> tuple[int, int]:
    """Write each header's first word and its trimmed rest as lines; return the two sizes."""
    id_size = description_size = 0
    for row in range(len(spans)):
        at, end = spans[row, 0], spans[row, 1]
        while at < end and _KINDS[text[at]] == _SPACE:
            at += 1
        while at < end and _KINDS[text[end - 1]] == _SPACE:
            end -= 1
        while at < end and _KINDS[text[at]] != _SPACE:
            ids[id_size] = text[at]
            at, id_size = at + 1, id_size + 1
        while at < end and _KINDS[text[at]] == _SPACE:
            at += 1
        for byte in text[at:end]:
            descriptions[description_size] = byte
            description_size += 1
        ids[id_size] = descriptions[description_size] = _LF
        id_size, description_size = id_size + 1, description_size + 1
    return id_size, description_size


@kernel
def _line_end(text: Bytes, position: int) -> int:
    for end in range(position, len(text)):
        if text[np.uint64(end)] == _LF or text[np.uint64(end)] == _CR:
            return end
    return len(text)


@kernel
def _skip_blanks(text: Bytes, position: int, lines: int) -> tuple[int, int]:
    """Pass white space, comment lines and the byte-order marks that `cat` leaves mid-file."""
    while position < len(text):
        byte = text[position]
        if _KINDS[byte] == _SPACE:
            lines += byte == _LF
            position += 1
        elif byte == _SEMICOLON and (position == 0 or _KINDS[text[position - 1]] == _SPACE):
            position = _line_end(text, position)
        elif byte == 0xEF and position + 2 < len(text) and text[position + 1] == 0xBB:
            position += 3
        else:
            break
    return position, lines


@kernel
def _copy_letters(
    text: Bytes, position: int, letters: Bytes, used: int, lines: int
) -> tuple[int, int, int]:
    """Copy letters, dropping white space, up to the first byte that is neither."""
    while position < len(text):
        if position + LANES < len(text):
            # Fewer letters have been kept than bytes read, so `letters` has room as well.
            copy_lanes(text, position, letters, used)
            plain = 0
            for letter in _PLAIN_LETTERS:
                plain |= mark_equal(text, position, letter, _LOWER_CASE)
            if plain == -1:
                position, used = position + LANES, used + LANES
                continue
            position, used = position + lowest_bit(~plain), used + lowest_bit(~plain)
        byte = text[np.uint64(position)]
        if _KINDS[byte] == _OTHER:
            break
        letters[np.uint64(used)] = byte
        used += _KINDS[byte] == _LETTER
        lines += byte == _LF
        position += 1
    return position, used, lines


@kernel
def _skip_qualities(text: Bytes, position: int, length: int, lines: int) -> tuple[int, int, int]:
    """Pass the `+` line and one quality per base, on however many lines."""
    position = _line_end(text, position)
    while length and position < len(text):
        lines += text[position] == _LF
        length -= _KINDS[text[position]] != _SPACE
        position += 1
    if length:
        return CUT_SHORT, position, lines
    ends_record = position == len(text) or _KINDS[text[position]] == _SPACE or text[position] == _AT
    return (OK if ends_record else BAD_QUALITIES), position, lines
