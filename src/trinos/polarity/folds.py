"""Cross-validation folds that keep near-copies together."""

from collections.abc import Hashable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from xxhash import xxh3_64_intdigest

from trinos.polarity.forms import plain_forms
from trinos.text.tokens import Tokens

FOLDS = 5
# Shorter posts that differ in one word are different posts: "qué día tan lindo", "qué día tan feo".
_WORDS_TO_SPARE_ONE = 5
_SHARED_END = 8


def assign_folds(tokens: Tokens) -> NDArray[np.int64]:
    """Each post's fold, whatever the posts' order.

    Near-copies have the same words give or take one, or the same first or last eight. Mentions, links,
    numbers, emoji, punctuation and accents do not count.
    """
    forms = plain_forms(tokens.spellings).to_pylist()
    texts = (
        tokens.respell([form if form.isalpha() and form != "rt" else "" for form in forms]).join().to_pylist()
    )
    nodes: dict[Hashable, int] = {}
    links = [
        (post, nodes.setdefault(mark, len(texts) + len(nodes)))
        for post, text in enumerate(texts)
        for mark in _marks(text.split())
    ]
    size = len(texts) + len(nodes)
    graph = sparse.coo_array((np.ones(len(links)), np.array(links, int).reshape(-1, 2).T), (size, size))
    groups = connected_components(graph, directed=False)[1][: len(texts)]
    digests = np.full(len(texts), 2**32)
    np.minimum.at(
        digests, groups, np.array([xxh3_64_intdigest(text.encode()) >> 32 for text in texts], np.int64)
    )
    return digests[groups] % FOLDS


def _marks(words: list[str]) -> Iterator[Hashable]:
    """Posts that share any of these are near-copies."""
    digests = {xxh3_64_intdigest(word.encode()) for word in words}
    whole = sum(digests)
    yield whole
    if len(digests) >= _WORDS_TO_SPARE_ONE:
        yield from (whole - digest for digest in digests)
    if len(words) >= _SHARED_END:
        yield tuple(words[:_SHARED_END])
        yield tuple(words[-_SHARED_END:])
