"""The one form of count matrix that the kernels accept."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix


def as_counts(matrix: Any) -> csr_matrix:
    """`matrix` as int32 rows with sorted, distinct, non-zero terms. The original is never changed."""
    counts = csr_matrix(matrix)
    values = counts.data
    if not np.isfinite(values).all():
        raise ValueError("The counts contain NaN or infinity. Give each term's number of uses in each post.")
    if values.min(initial=0) < 0:
        raise ValueError("Negative values in data: give each term's number of uses in each post.")
    if values.dtype.kind == "f" and (values != np.rint(values)).any():
        raise ValueError("The counts must be whole numbers. Give raw counts, not weights such as tf-idf.")
    if values.sum(dtype=np.float64) >= 2**30:  # A warm start adds two models' counts in an int32.
        raise ValueError("The counts add up to over a billion tokens. Use a sample of the posts.")
    if values.dtype != np.int32 or not counts.has_canonical_format or not values.all():
        counts = counts.astype(np.int32, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
    return counts
