"""From the posts that count to their terms: for the topic model, and for the lists of common ones."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
from prefect import task
from prefect.cache_policies import NO_CACHE
from scipy.sparse import save_npz

from trinos.database import Connection
from trinos.progress import log
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.text.terms import CorpusTerms, as_matrix, common_terms, hashtags
from trinos.text.tokens import Tokens
from trinos.text.usage import Usage
from trinos.workbench import append, build, open_workbench, read_tokens, store
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def count_terms(home: Path) -> None:
    """Fix the corpus to analyse, and find its words, phrases and hashtags."""
    workspace = Workspace(home)
    settings = load_settings(workspace)
    with open_workbench(workspace) as db, ThreadPoolExecutor(settings.threads) as pool:
        db.execute(read_sql("clean/analysed_posts"))
        build(db, "clean/cells")
        db.execute(read_sql("clean/create_term_tables"))
        posts, tokens, readings = read_tokens(db, "post_cells")
        log.info(f"Finding words and phrases in {len(posts):,} posts")
        found = pool.submit(CorpusTerms, tokens, readings, settings.stop_words)
        tally = pool.submit(_Tally, db, posts).result()
        jobs = [pool.submit(_count_as_written, tally, tokens, readings), pool.submit(_count_mentions, db)]
        terms = found.result()
        del tokens
        jobs += [
            pool.submit(lambda: _count_for_topics(tally, terms.for_topics(), workspace.term_counts)),
            pool.submit(lambda: tally.add("word", terms.words())),
            pool.submit(lambda: tally.add("bigram", terms.bigrams())),
        ]
        for job in jobs:
            job.result()


class _Tally:
    """Writes how much terms are used in these posts. Each write has a cursor of its own, for threads."""

    def __init__(self, db: Connection, posts: pa.Table) -> None:
        self.db, self.positions = db, posts["position"].to_numpy()
        cells, voices = posts["cell"].to_numpy(), posts["voice"].to_numpy()
        self._usage = {
            "cell_terms": Usage(cells, voices),
            "corpus_terms": Usage(np.zeros_like(cells), voices),
        }

    def add(self, kind: str, terms: Tokens) -> None:
        with self.db.cursor() as writer:
            for table, usage in self._usage.items():
                rows = usage.of(terms)
                append(writer, table, rows.append_column("kind", pa.repeat(kind, len(rows))))

    def store(self, table: str, terms: Tokens) -> None:
        """A row for each term, in their order."""
        with self.db.cursor() as writer:
            store(writer, table, self._usage["corpus_terms"].of(terms).drop_columns("cell"))


def _count_as_written(tally: _Tally, tokens: Tokens, readings: pa.Table) -> None:
    tally.add("hashtag", hashtags(tokens, readings))
    tally.store("spelling_authors", tokens)


def _count_mentions(db: Connection) -> None:
    with db.cursor() as own:
        posts, mentions, _ = read_tokens(own, "mentioning_posts", "mentions")
        _Tally(own, posts).add("mention", common_terms([mentions]))


def _count_for_topics(tally: _Tally, terms: Tokens, path: Path) -> None:
    tally.store("model_terms", terms)
    save_npz(path, as_matrix(terms)[np.argsort(tally.positions)], compressed=False)
