"""The terms and posts of a release that are nearest to some words or to a post."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trinos.database import Connection
from trinos.errors import TrinosError
from trinos.progress import log
from trinos.released_terms import read_space, tally
from trinos.sql import read_sql
from trinos.text.lookup import look_up
from trinos.topics.ranking import top_terms
from trinos.topics.similarity import post_cosines, term_cosines


class Neighbours:
    """A query is a list of term ids. Each row found starts with its cosine."""

    def __init__(self, results: Connection) -> None:
        self._results = results
        self._terms, self._space = read_space(results)

    def terms_of_text(self, text: str, stop_words: Collection[str]) -> list[int]:
        query, reasons = look_up(text, self._terms, stop_words=stop_words)
        if not query:
            raise TrinosError(" ".join(reasons) or "There is no word in that. Try `trinos similar vacuna`.")
        log.info("\n".join([*reasons, f"Nearest to: {', '.join(self._terms[term] for term in query)}"]))
        return query

    def terms_of_post(self, post_id: str) -> list[int]:
        sql = "select status, term_ids from posts left join terms_of_posts using (post_id) where post_id = ?"
        match self._results.execute(sql, [post_id]).fetchall():
            case [(_, list(query))]:
                return query
            case [(status, _)]:
                reason = "it has no usable words" if status == "analysed" else f"its status is {status}"
                raise TrinosError(f"Post {post_id} has no terms to compare: {reason}.")
        raise TrinosError(
            f'No post has the id {post_id}. List the ids with `trinos sql "select post_id, text from posts"`.'
        )

    def terms(self, query: list[int], count: int) -> list[tuple[Any, ...]]:
        cosines = term_cosines(self._space, tally([query], len(self._terms)))
        cosines[query] = 0
        return [(cosines[term], self._terms[term]) for term in _nearest(cosines, count)]

    def posts(self, query: list[int], count: int, *, leave_out: str | None = None) -> list[tuple[Any, ...]]:
        """After the cosine come the post's id, city, month and text."""
        sql = "select post_id, term_ids from terms_of_posts where post_id is distinct from ?"
        ids, term_ids = self._results.sql(sql, params=[leave_out]).to_arrow_table().columns
        cosines = post_cosines(self._space, *(tally(each, len(self._terms)) for each in ([query], term_ids)))
        nearest = _nearest(cosines, count)
        rows = self._results.execute(read_sql("released/found_posts"), {"ids": ids.take(nearest).to_pylist()})
        return [(cosine, *row) for cosine, row in zip(cosines[nearest], rows.fetchall(), strict=True)]


def _nearest(cosines: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    [ranked] = top_terms(cosines[None], count)
    return ranked[cosines[ranked] >= 0.001]
