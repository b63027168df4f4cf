"""From the posts that count to their terms: for the topic model, and for the lists of common ones."""

from concurrent.futures import ThreadPoolExecutor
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
    with open_workbench(workspace) as db:
        db.execute(read_sql("clean/analysed_posts"))
        build(db, "clean/cells")
        cells, voices = db.execute(read_sql("clean/post_cells")).fetchnumpy().values()
        log.info(f"Finding words and phrases in {len(cells):,} posts")
        tokens = read_tokens(db)
        readings = db.table("spellings").to_arrow_table()
        readings = readings.take(pc.index_in(tokens.spellings, readings["spelling"]))
        in_cells, in_corpus = Usage(cells, voices), Usage(np.zeros_like(cells), voices)
        db.execute(read_sql("clean/create_term_tables"))

        def count(kind: str, terms: Tokens) -> None:
            for table, usage in (("cell_terms", in_cells.of(terms)), ("corpus_terms", in_corpus.of(terms))):
                with db.cursor() as writer:
                    append(writer, table, usage.append_column("kind", pa.repeat(kind, len(usage))))

        def count_spellings(tokens: Tokens) -> None:
            count("hashtag", hashtags(tokens, readings))
            with db.cursor() as own:
                store(own, "spelling_authors", in_corpus.of(tokens).select(["term", "authors"]))
                count("mention", common_terms(read_tokens(own, "mentions").batches()))

        def count_for_topics() -> None:
            found = terms.for_topics()
            with db.cursor() as writer:
                # In the order of the matrix's columns.
                store(writer, "model_terms", in_corpus.of(found).drop_columns("cell"))
            save_npz(workspace.term_counts, as_matrix(found), compressed=False)

        with ThreadPoolExecutor(settings.threads) as pool:
            spellings = pool.submit(count_spellings, tokens)
            terms = pool.submit(CorpusTerms, tokens, readings, settings.stop_words).result()
            del tokens
            jobs = [
                spellings,
                pool.submit(count_for_topics),
                pool.submit(lambda: count("word", terms.words())),
                pool.submit(lambda: count("bigram", terms.bigrams())),
            ]
            for job in jobs:
                job.result()
