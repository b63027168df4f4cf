import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from trinos.estimates.roster import Roster

# Two months, each with three cities and then its cell of all cities.
WHOLE, PREVIOUS = np.array([3, 3, 3, 3, 7, 7, 7, 7]), np.array([-1, -1, -1, -1, 0, 1, 2, 3])
POSTS = st.lists(
    st.tuples(st.sampled_from([0, 1, 2, 4, 5, 6]), st.integers(0, 5), st.floats(-2, 2), st.booleans()),
    min_size=1,
    max_size=60,
)


def own_means(posts, side):
    """The definition, author by author."""
    cell = side % 8
    values = {}
    for place, author, value, counts in posts:
        inside = cell in (place, WHOLE[place])
        if counts and (inside if side < 8 else WHOLE[place] == WHOLE[cell] and not inside):
            values.setdefault(author, []).append(value)
    return {author: np.mean(own) for author, own in values.items()}


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(POSTS)
def test_sums_and_overlaps_match_their_definitions(kind, posts):
    cell, author, value, counts = map(np.array, zip(*posts, strict=True))
    roster = Roster(cell, author, WHOLE, PREVIOUS)
    own = roster.own_means(kind((value * counts)[:, None]), kind(1.0 * counts[:, None]))
    sides = [own_means(posts, side) for side in range(16)]
    for power, found in enumerate(vars(own.moments).values()):
        expected = [sum(mean**power for mean in side.values()) for side in sides]
        assert found[:, 0] == pytest.approx(expected, abs=1e-9)

    products = roster.shared_products(own)[:, 0]
    for pair in range(4, 16):
        x, y = sides[roster.first[pair]], sides[roster.second[pair]]
        expected = sum((x[a] - np.mean([*x.values()])) * (y[a] - np.mean([*y.values()])) for a in x if a in y)
        assert products[pair] == pytest.approx(expected, abs=1e-9)


def test_many_cells_and_authors_do_not_overflow():
    cell, author = np.array([5000, 5000], np.int32), np.array([0, 2_000_000_000], np.int32)
    roster = Roster(cell, author, np.full(5002, 5001), np.full(5002, -1))
    assert roster.own_means(np.array([[0.0], [1.0]])).moments.mean[5000:5002, 0].tolist() == [0.5, 0.5]
