import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from topics import planted

from trinos.text.roots import find_again, roots
from trinos.topics.identity import follow_topics
from trinos.topics.methods import Lda
from trinos.topics.profiles import default_labels, profile_topics, tabulate
from trinos.topics.storage import Stored, load_topics, save_topics

A, B, C, D, E, F = planted.blocks(6, 10)


def follow(before, after):
    ids, events = follow_topics(np.array(before), np.array(after), [3, 5, 8, 9][: len(before)], 20)
    return ids, [event[:3] for event in events]


def test_every_kind_of_event():
    ids, events = follow([A + B / 2, C, D, E], [F, C + D / 2, B / 2, A])
    assert ids == [20, 5, 21, 3]
    assert events == [
        (3, "continued", None),
        (5, "continued", None),
        (8, "merged", 5),
        (9, "retired", None),
        (20, "born", None),
        (21, "split", 3),
    ]


def test_an_empty_topic_keeps_its_id_and_lends_it_to_no_other():
    assert follow([A, 0 * A], [0 * A, A])[0] == [5, 3]
    assert follow([A, 0 * A], [B, A])[0] == [20, 3]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(0, 999), st.integers(0, 8), st.integers(1, 8))
def test_each_topic_has_one_id_and_one_event_whatever_its_row(seed, n_before, n_after):
    random = np.random.default_rng(seed)
    before, after = (random.gamma(0.2, size=(n, 12)) for n in (n_before, n_after))
    old = list(range(1, n_before + 1))
    ids, events = follow_topics(before, after, old, 50)
    assert len(set(ids)) == n_after and all(each in old or each >= 50 for each in ids)
    assert [event.topic_id for event in events] == sorted({*old, *ids})
    assert {event.topic_id for event in events if event.event in ("merged", "retired")} == {*old} - {*ids}
    assert follow_topics(before, after[::-1], old, 50)[0] == ids[::-1]


def test_a_topic_is_known_again_under_other_spellings_and_phrases():
    profiles = [
        {"medellin": 9, "marchas": 5, "paro_nacional": 4},
        {"#medellín": 9, "marcha": 5, "paro": 4, "nacional": 4},
    ]
    before, after = tabulate(profiles, roots)[0]
    assert before.tolist() == after.tolist()
    earlier = ["bogota", "marchas", "paro", "vacuna"]
    assert find_again(
        ["#vacuna", "bogotá", "marcha", "paro", "paro_nacional", "vacuna"], earlier
    ).tolist() == [*(-1, 0, 1, 2, -1, 3)]


def test_labels_are_distinct_and_use_only_public_terms_that_the_topic_holds():
    tokens = np.array(
        [[99, 9, 8, 7, 6], [99, 7, 8, 9, 6], [99, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 9]]
    )
    model, terms = Lda(tokens + 0.05, np.ones(5), 0.05), ["private", "a", "b", "c", "d"]
    labels = default_labels(model, terms, np.arange(5) > 0, [1, 2, 3, 4, 5], taken=["d"])
    assert labels == ["a, b, c", "c, b, a, d", "Topic 3", "Topic 4", "Topic 5"]
    assert [list(profile) for profile in profile_topics(model, terms)[2:]] == [["private"], [], ["d"]]


@pytest.fixture
def saved(tmp_path):
    model = Lda(np.array([[2.05, 0.05], [0.05, 7.05]]), np.array([0.1, 0.2]), 0.05)
    stored = Stored(model, [4, 2], ["año", "paro_nacional"], np.array([7, 9], np.uint32), "{}", 12)
    save_topics(stored, tmp_path / "1.npz")
    return stored, tmp_path / "1.npz"


def test_a_model_comes_back_exactly_from_plain_arrays(saved):
    stored, path = saved
    loaded = load_topics(path)
    np.testing.assert_equal(
        vars(loaded) | {"model": vars(loaded.model)}, vars(stored) | {"model": vars(stored.model)}
    )
    with np.load(path, allow_pickle=False) as arrays:
        later = {**arrays, "format": 2}
    np.savez(path, **later)
    assert load_topics(path) is None


def test_a_file_cut_at_any_point_is_no_model(saved):
    whole = saved[1].read_bytes()
    for size in range(0, len(whole), 7):
        saved[1].write_bytes(whole[:size])
        assert load_topics(saved[1]) is None
