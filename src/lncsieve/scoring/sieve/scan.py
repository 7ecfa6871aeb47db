"""The linear-time scan that turns transcripts into the networks' inputs."""

import math
from typing import NamedTuple

import numpy as np

from lncsieve.arrays import Bytes, Floats, Ints
from lncsieve.runtime.kernel import kernel
from lncsieve.scoring.sieve.orf_choice import accumulate, choose_orf, find_landmarks, start_context
from lncsieve.scoring.sieve.region import (
    RUN_FEATURES,
    WINDOW_CODONS,
    count_codons,
    describe_run,
    write_window,
)
from lncsieve.scoring.sieve.signal import best_path, best_stretch, read_codons, score_positions
from lncsieve.scoring.sieve.tables import CODON_KINDS, START, STOP, UNIT, ScanTables, composition_of
from lncsieve.sequence.batch import Batch

FEATURES = (
    *(f"orf_{name}" for name in RUN_FEATURES),
    *(f"path_{name}" for name in RUN_FEATURES),
    "known_bases",
    "gc",
    "cpg_ratio",
    "stop_rate",
    "start_rate",
    "best_path_score",
    "reverse_score",
    "reverse_ends_elsewhere",
    "orf_worth",
    "orf_has_start",
    "orf_has_stop",
    "start_context",
    "upstream_starts",
    "upstream_stops_in_frame",
    "runner_up_worth",
    "runner_up_length",
    "longest_orf",
    "path_orf_overlap",
    "path_beyond_orf",
    "window_is_path",
)
_PATH, _WHOLE = len(RUN_FEATURES), 2 * len(RUN_FEATURES)
_PATH_MARGIN = 4 * UNIT
_LOWEST_WORTH = -10 * UNIT


class Scan(NamedTuple):
    """One row per record. The region described is its ORF, or its path if that is far better."""

    features: Floats
    counts: Ints
    """The region's codons, and the 3-mers before and after it."""
    windows: Ints
    window_sizes: Ints
    orfs: Ints
    compositions: Ints


def scan(batch: Batch, tables: ScanTables) -> Scan:
    count, room = len(batch), int(batch.lengths.max(initial=0)) + 4
    found = Scan(
        np.zeros((count, len(FEATURES)), np.float32),
        np.zeros((count, 3, CODON_KINDS), np.int32),
        np.zeros((count, WINDOW_CODONS), np.int16),
        np.zeros(count, np.int64),
        np.array(batch.known_orfs, np.int64),
        np.zeros(count, np.int64),
    )
    scratch = np.empty(room, np.uint8), np.empty((7, room), np.int32), np.empty((3, 3), np.int64)
    _scan_records(batch.bases, batch.offsets, *tables, *scratch, *found)
    return found


@kernel
def _scan_records(
    all_bases: Bytes,
    offsets: Ints,
    forward_tables: Ints,
    reverse_tables: Ints,
    start_scores: Ints,
    roles: Bytes,
    standard_codons: Bytes,
    codon_room: Bytes,
    room: Ints,
    frames: Ints,
    all_features: Floats,
    counts: Ints,
    windows: Ints,
    window_sizes: Ints,
    orfs: Ints,
    compositions: Ints,
) -> None:
    scores, reverse, totals, sums = room[0], room[1], room[2], room[3]
    for row in range(len(offsets) - 1):
        bases, features = all_bases[offsets[row] : offsets[row + 1]], all_features[row]
        size = len(bases) - 2
        if size < 1:
            orfs[row, 0] = orfs[row, 1] = 0
            continue
        codons = codon_room[:size]
        known, gc, cpg_ratio = read_codons(bases, codons)
        compositions[row] = composition = composition_of(gc, cpg_ratio)
        score_positions(codons, forward_tables[composition], scores)
        score_positions(codons, reverse_tables[composition], reverse)
        scores[size] = scores[size + 1] = 0
        path_score, path_length = best_path(codons, scores[:size], totals, room[4])
        path = room[4][room.shape[1] - path_length :]
        reverse_score, reverse_end = best_stretch(reverse[:size])

        landmark_count, stops = find_landmarks(codons, roles, room[5])
        landmarks = room[5][:landmark_count]
        stop_rate = (stops + 2) / (known + 50)
        accumulate(codons, scores[:size], int(-UNIT * math.log(1 - min(stop_rate, 0.2))), sums)
        worth, start, end, second, second_length, longest = choose_orf(
            bases, codons, landmarks, sums, roles, start_scores, frames
        )
        annotated = 0 <= orfs[row, 0] < orfs[row, 1] - 2 <= size
        if annotated:
            start, end = orfs[row, 0], orfs[row, 1] - (orfs[row, 1] - orfs[row, 0]) % 3
        orfs[row, 0], orfs[row, 1] = start, end
        has_stop = end > start and roles[codons[end - 3]] == STOP
        orf = room[6][: (end - start) // 3 - has_stop]
        for index in range(len(orf)):
            orf[index] = start + 3 * index
        if annotated:
            worth = sums[start + 3 * len(orf)] - sums[start]

        describe_run(orf, codons, scores, reverse, roles, features)
        describe_run(path, codons, scores, reverse, roles, features[_PATH:])
        beyond_orf = path_score
        for at in path:
            if start <= at < end and np.uint32(at - start) % np.uint32(3) == 0:
                beyond_orf -= scores[np.uint32(at)]
        use_path = not annotated and beyond_orf > _PATH_MARGIN
        region = path if use_path else orf
        count_codons(region, codons, standard_codons, counts[row])
        window_sizes[row] = write_window(region, codons, standard_codons, windows[row])

        upstream_starts = upstream_stops = 0
        for at in landmarks:
            if at >= start:
                break
            upstream_starts += roles[codons[at]] == START
            upstream_stops += roles[codons[at]] == STOP and (start - at) % 3 == 0
        path_start, path_end = (path[0], path[-1] + 3) if path_length else (0, 0)
        has_start = end > start and roles[codons[start]] == START
        whole = features[_WHOLE:]
        whole[0] = known
        whole[1] = 10 * (gc - 0.45)
        whole[2] = cpg_ratio
        whole[3] = 100 * stop_rate
        whole[4] = 100 * (landmark_count - stops + 1) / (known + 50)
        whole[5] = path_score / UNIT
        whole[6] = reverse_score / UNIT
        whole[7] = not path_start <= reverse_end < path_end + 30
        whole[8] = max(worth, _LOWEST_WORTH) / UNIT
        whole[9] = has_start
        whole[10] = has_stop
        whole[11] = start_context(bases, start, start_scores) / UNIT if has_start else 0
        whole[12] = upstream_starts
        whole[13] = min(upstream_stops, 1)
        whole[14] = max(second, _LOWEST_WORTH) / UNIT
        whole[15] = second_length
        whole[16] = min(longest, known)
        whole[17] = max(min(end, path_end) - max(start, path_start), 0) / (end - start + 3)
        whole[18] = beyond_orf / UNIT
        whole[19] = use_path
