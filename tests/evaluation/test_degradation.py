import numpy as np
import pytest

from lncsieve.evaluation.degradation import cut_end, fragments, mutate
from lncsieve.sequence.batch import Batch, offsets_of

NO_CHANGE = {"insertions": 0, "deletions": 0, "substitutions": 0}


@pytest.fixture(scope="module")
def batch():
    offsets = offsets_of([0, 150, 0, *[1000] * 100, 0])
    bases = np.random.default_rng(0).integers(4, size=offsets[-1], dtype=np.uint8)
    return Batch.from_bases([str(row) for row in range(len(offsets) - 1)], bases, offsets)


def is_subsequence(part, whole):
    letters = iter(whole)
    return all(letter in letters for letter in part)


def test_cutting_either_end():
    batch = Batch.from_strings(["a", "b"], ["AACCGGTT", ""])
    assert cut_end(batch, 0.25, "5prime").sequences() == ["CCGGTT", ""]
    assert cut_end(batch, 0.25, "3prime").sequences() == ["AACCGG", ""]


def test_fragments_are_pieces_within_the_range(batch):
    pieces = fragments(batch, 200, 500, 1)
    pairs = zip(pieces.sequences(), batch.sequences(), strict=True)
    starts = [whole.index(piece) for piece, whole in pairs]
    assert max(starts) > 500
    assert pieces.lengths[1] == 150
    assert 200 <= pieces.lengths[3:-1].min() < 230 < 470 < pieces.lengths.max() <= 500


def test_substitutions_always_change_the_base(batch):
    changed = mutate(batch, 1, **NO_CHANGE | {"substitutions": 0.1})
    assert (changed.letters != batch.letters).mean() == pytest.approx(0.1, rel=0.05)


@pytest.mark.parametrize(("kind", "sign"), [("insertions", 1), ("deletions", -1)])
def test_indels_stay_within_their_record(batch, kind, sign):
    changed = mutate(batch, 1, **NO_CHANGE | {kind: 0.1})
    assert len(changed.letters) / len(batch.letters) - 1 == pytest.approx(sign * 0.1, rel=0.05)
    for pair in zip(batch.sequences(), changed.sequences(), strict=True):
        assert is_subsequence(*pair[::sign])


def test_a_base_can_be_lost_and_gain_a_neighbour(batch):
    changed = mutate(batch, 1, insertions=1, deletions=1, substitutions=0)
    assert changed.lengths.tolist() == batch.lengths.tolist()


def test_the_seed_decides(batch):
    rates = dict.fromkeys(NO_CHANGE, 0.01)
    first, again, other = (mutate(batch, seed, **rates).sequences() for seed in (1, 1, 2))
    assert first == again != other
