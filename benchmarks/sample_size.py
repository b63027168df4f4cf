"""Does a sweep on a sample of the posts choose as good a K as one on all of them?

    python benchmarks/sample_size.py DATA_DIR [POSTS]

Of POSTS posts from large_corpus.py (300,000 by default), 50,000 are set apart. The others are swept twice:
with the usual cap on the posts that the fits learn from, and with none. Both models, as they would be
published, are scored on the posts set apart. So is the uncapped K from other seeds, to show what is chance.
"""

import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from large_corpus import read_posts, write_posts

from trinos.text.terms import count_terms
from trinos.topics import sweep
from trinos.topics.coherence import term_presence
from trinos.topics.scoring import perplexity, score_terms, split_tokens

APART = 50_000


def main(data: Path, posts: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        texts = read_posts(write_posts(data, Path(folder, "posts.csv"), posts))["text"]
    counts = count_terms(texts.combine_chunks()).counts
    apart, counts = counts[:APART], counts[APART:]
    halves = split_tokens(apart, np.random.default_rng(0))

    def report(name: str, cap: int, **plan: object) -> int:
        start = time.perf_counter()
        with patch.object(sweep, "_MAX_TRAINING_POSTS", cap):
            model = sweep.sweep_topics(counts, threads=2, **plan).model
        seconds, scores = time.perf_counter() - start, score_terms(model.components_, term_presence(apart))
        print(
            f"{name:22}{seconds:6.0f} s  K = {len(model.components_):2}  NPMI {scores.npmi:.3f}"
            f"  diversity {scores.diversity:.2f}  perplexity {perplexity(model, *halves):.0f}",
            flush=True,
        )
        return len(model.components_)

    report("capped", sweep._MAX_TRAINING_POSTS)
    k = report("all posts", posts)
    report("all, another seed", posts, k_values=[k], seed=10)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 300_000)
