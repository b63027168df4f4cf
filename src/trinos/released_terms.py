"""The terms and posts of the current release, as the topic methods read them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_matrix

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.topics.methods import Lsa


def read_space(results: Connection) -> tuple[list[str], Lsa]:
    """The terms, and their places in the LSA space."""
    rows = results.sql("select term, idf, vector from term_vectors order by term_id").to_arrow_table()
    if not len(rows):
        raise TrinosError("The last run had too few posts for topics. Add more with `trinos run FILE`.")
    vectors = rows["vector"].combine_chunks().flatten().to_numpy().reshape(len(rows), -1)
    return rows["term"].to_pylist(), Lsa(vectors, rows["idf"].to_numpy())


def tally(term_ids: pa.ChunkedArray | Sequence[Sequence[int]], n_terms: int) -> csr_matrix:
    """A count matrix, with a row for each list of term ids."""
    lists = pa.array(term_ids) if isinstance(term_ids, Sequence) else term_ids.combine_chunks()
    cells = (np.ones(len(lists.values), np.int32), lists.values.to_numpy(), lists.offsets.to_numpy())
    counts = csr_matrix(cells, (len(lists), n_terms), copy=True)
    counts.sum_duplicates()
    return counts
