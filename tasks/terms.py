"""From the posts that count to their terms: for the topic model, and for the lists of common ones."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from prefect import task
from prefect.cache_policies import NO_CACHE
from scipy.sparse import save_npz

from trinos.progress import log
from trinos.settings import load_settings
from trinos.sql import read_sql
from trinos.text.terms import CorpusTerms, count_tokens
from trinos.text.usage import Usage
from trinos.workbench import append, build, open_workbench, read_tokens, store
from trinos.workspace import Workspace


@task(cache_policy=NO_CACHE)
def count_terms(home: Path) -> None:
    """Fix the corpus to analyse, and find its words, phrases and hashtags."""
    workspace = Workspace(home)
    with open_workbench(workspace) as db:
        db.execute(read_sql("clean/analysed_posts"))
        build(db, "clean/cells")
        cells, voices = db.execute(read_sql("clean/post_cells")).fetchnumpy().values()
        log.info(f"Finding words and phrases in {len(cells):,} posts")
        tokens = read_tokens(db)
        readings = db.table("spellings").to_arrow_table()
        readings = readings.take(pc.index_in(tokens.spellings, readings["spelling"]))
        terms = CorpusTerms(tokens, readings, load_settings(workspace).stop_words)

        in_cells, in_corpus = Usage(cells, voices), Usage(np.zeros_like(cells), voices)
        kinds = {
            "word": terms.words,
            "bigram": terms.bigrams,
            "hashtag": terms.hashtags,
            "mention": lambda: count_tokens(read_tokens(db, "mentions")),
        }
        db.execute(read_sql("clean/create_term_tables"))
        for kind, count in kinds.items():
            counts = count()
            for table, usage in (("cell_terms", in_cells.of(counts)), ("corpus_terms", in_corpus.of(counts))):
                append(db, table, usage.append_column("kind", pa.repeat(kind, len(usage))))
        counts = terms.for_topics()
        # In the order of the matrix's columns.
        store(db, "model_terms", in_corpus.of(counts).drop_columns("cell"))
    save_npz(workspace.term_counts, counts.counts, compressed=False)
