"""The benchmark posts, as the topic model sees them and as its peers want them."""

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from trinos.text.terms import count_terms


def read_counts() -> csr_matrix:
    """The posts of DATA_DIR/colombia_text.txt that have terms. DATA_DIR is the script's first argument."""
    if len(sys.argv) < 2:
        sys.exit(sys.modules["__main__"].__doc__)
    texts = (Path(sys.argv[1]) / "colombia_text.txt").read_text(encoding="utf-8").splitlines()
    counts = count_terms(texts).counts
    counts = counts[counts.getnnz(axis=1) > 0]
    print(f"{counts.shape[0]:,} posts, {counts.sum():,} tokens, {counts.shape[1]:,} terms")
    return counts


def as_texts(counts: csr_matrix) -> list[list[str]]:
    """Each post as a list of tokens, spelled as their column numbers."""
    tokens = np.repeat(counts.indices, counts.data).astype(str)
    return [post.tolist() for post in np.split(tokens, np.cumsum(counts.sum(axis=1).A1)[:-1])]
