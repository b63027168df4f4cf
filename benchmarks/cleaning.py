"""From texts to words, beside NLTK's tokeniser and stemmer called post by post.

    python benchmarks/cleaning.py DATA_DIR [POSTS]

On colombia_text.txt, and on POSTS posts from large_corpus.py (300,000 by default). NLTK's time is linear, so
it gets 20,000 of them. Loading the dictionary is left out, as imports are. Phrases are timed apart.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
from gensim.models import Phrases
from large_corpus import read_posts, read_texts, write_posts
from usual_script import clean

from trinos.text.cleaning import clean_chunk, tokenise
from trinos.text.language import is_foreign
from trinos.text.lemmas import group_spellings, read_spellings
from trinos.text.terms import CorpusTerms, count_terms

PEER_POSTS = 20_000


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def compare(name: str, texts: pa.Array) -> None:
    sample = texts[:PEER_POSTS].to_pylist()
    stems, nltk = timed(lambda: list(map(clean, sample)))
    _, gensim = timed(lambda: list(Phrases(stems, 10, 0.5, scoring="npmi").freeze()[stems]))

    clean_chunk.cache_clear()
    tokens, splitting = timed(lambda: tokenise(texts))
    readings, reading = timed(lambda: read_spellings(tokens.spellings.to_pylist()))
    _, grouping = timed(lambda: group_spellings(tokens.spellings, readings, tokens.uses()))
    _, joining = timed(lambda: CorpusTerms(tokens, readings).for_topics())
    _, language = timed(lambda: is_foreign(tokens))

    print(f"{name}: {len(texts):,} posts, {len(tokens.spellings):,} spellings; posts a second")
    for step, ours, theirs in (
        ("tokens and lemmas", splitting + reading + grouping, nltk),
        ("phrases", joining - grouping, gensim),
    ):
        ours, theirs = len(texts) / ours, len(sample) / theirs
        print(f"  {step:18}{ours:10,.0f} against {theirs:7,.0f}: {ours / theirs:.1f} times")
    print(f"  {'language':18}{len(texts) / language:10,.0f}")


def main(data: Path, posts: int) -> None:
    count_terms(["calentamiento"])
    compare("colombia_text.txt", pa.array(read_texts(data)))
    with tempfile.TemporaryDirectory() as folder:
        made = read_posts(write_posts(data, Path(folder, "posts.csv"), posts))
    compare("made from it", made["text"].combine_chunks())


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 300_000)
