"""From the posts that count to their terms: for the topic model, and for the lists of common ones."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from prefect import task
from prefect.cache_policies import NO_CACHE
from scipy.sparse import save_npz

from trinos.progress import log
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.text.terms import count_tokens, find_terms
from trinos.text.usage import Usage
from trinos.workbench import build, open_workbench, read_tokens, store
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def count_terms(home: Path) -> None:
    """Fix the corpus to analyse, and find its words, phrases and hashtags."""
    workspace = Workspace(home)
    settings = load_settings(workspace)
    with open_workbench(workspace) as db:
        build(db, "clean/analysed_posts")
        build(db, "clean/cells")
        posts = db.execute(read_sql("clean/post_cells")).fetchnumpy()
        log.info(f"Finding words and phrases in {len(posts['cell']):,} posts")
        terms = find_terms(
            read_tokens(db), stems_only=settings.word_forms == "stems", stop_words=settings.stop_words
        )
        kinds = {
            "word": terms.words,
            "bigram": terms.bigrams,
            "hashtag": terms.hashtags,
            "mention": count_tokens(read_tokens(db, "mentions")),
        }
        in_cells = Usage(posts["cell"], posts["voice"])
        in_corpus = Usage(np.zeros_like(posts["cell"]), posts["voice"])
        for table, usage in (("cell_terms", in_cells), ("corpus_terms", in_corpus)):
            parts = [_with_kind(usage.of(counts), kind) for kind, counts in kinds.items()]
            store(db, table, pa.concat_tables(parts))
        # In the order of the matrix's columns.
        store(db, "model_terms", in_corpus.of(terms.for_topics).select(["term", "posts", "authors"]))
    save_npz(workspace.term_counts, terms.for_topics.counts, compressed=False)


def _with_kind(usage: pa.Table, kind: str) -> pa.Table:
    return usage.append_column("kind", pa.repeat(kind, len(usage)))
