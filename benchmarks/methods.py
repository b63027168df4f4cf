"""The topic methods beside each other and their peers. Times are CPU seconds on one thread.

    python benchmarks/methods.py DATA_DIR [time] [quality] [variational] [pooling]

time         the temporal models beside gensim's LdaSeqModel: 200 posts from each of the three full months of
             colombia_tweets.csv, their 250 commonest terms, K = 5. The peer tries three chain variances. Each
             month's topics are scored on the posts outside the sample: that month's, then all months'.
quality      K = 20 on colombia_text.txt, scored on held-out posts; tomotopy learns alpha
variational  the same for gensim's LdaModel, one seed
pooling      K = 20, three seeds: pooled posts and sparser priors, scored on unpooled held-out posts

With none named, all run.
"""

import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from corpus import as_texts, read_counts
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaSeqModel
from sampler import load_tomotopy, train_tomotopy
from scipy.sparse import csr_matrix

from trinos.text.terms import count_terms
from trinos.topics import GibbsLda
from trinos.topics.clustered import clustered_topics
from trinos.topics.coherence import term_presence
from trinos.topics.comparison import METHODS, Comparison, Method
from trinos.topics.methods import Lda
from trinos.topics.scoring import score_terms
from trinos.topics.sweep import split_posts

SEEDS = range(3)
MANY_SEEDS = range(10)  # Two Gibbs samplers differ by less than three seeds can show.


def read_tweets() -> tuple[csr_matrix, pd.DataFrame]:
    """The distinct posts that have terms, with each one's month and author."""
    posts = pd.read_csv(Path(sys.argv[1]) / "colombia_tweets.csv").drop_duplicates("text")
    posts["month"] = np.array(posts.created_at.str[:7], "datetime64[M]").astype(int)
    counts = count_terms(posts.text.tolist()).counts
    return counts[counts.getnnz(axis=1) > 0], posts[counts.getnnz(axis=1) > 0]


def show(name: str, comparison: Comparison, method: Method, seeds: range = SEEDS) -> None:
    scores = np.array([comparison.run(method, 20, seed) for seed in seeds])
    npmi, _, diversity, perplexity, seconds = scores.mean(axis=0)
    print(
        f"  {name:24}NPMI {npmi:6.3f} ({scores[:, 0].min():.3f} to {scores[:, 0].max():.3f})"
        f"  distinct {diversity:.0%}  perplexity {perplexity:5.0f}  {seconds:5.1f} s",
        flush=True,
    )


def against_ldaseq(k: int = 5, size: int = 200, n_terms: int = 250) -> None:
    counts, posts = read_tweets()
    random, full = np.random.default_rng(0), np.sort(posts.month.value_counts().index[:3])
    drawn = [random.permutation(np.flatnonzero(posts.month == month)) for month in full]
    sample = np.concatenate([month[:size] for month in drawn])
    counts = counts[:, np.argsort(-counts[sample].getnnz(axis=0), kind="stable")[:n_terms]]
    sample = sample[counts[sample].getnnz(axis=1) > 0]
    training, months = counts[sample], posts.month.to_numpy()[sample]

    def dynamic(seed: int) -> list[Any]:
        model = METHODS["dynamic"](training, months, k, seed)
        return [model.in_month(month).components_ for month in full]

    def clustered(seed: int) -> list[Any]:
        model = clustered_topics(training, months, k, seed)
        return [(topics := model.components(month).toarray())[topics.any(axis=1)] for month in full]

    def ldaseq(variance: float, seed: int) -> list[Any]:
        corpus, names = list(Sparse2Corpus(training, False)), {n: str(n) for n in range(n_terms)}
        slices = np.unique(months, return_counts=True)[1].tolist()
        model = LdaSeqModel(corpus, slices, names, num_topics=k, random_state=seed, chain_variance=variance)
        return list(np.exp([chain.e_log_prob for chain in model.topic_chains]).transpose(2, 0, 1))

    print(f"{len(sample)} posts, {n_terms} terms, K = {k}")
    own = [term_presence(counts[month[size:]]) for month in drawn]
    every = [term_presence(counts[np.concatenate([month[size:] for month in drawn])])] * len(full)
    runs: dict[str, Any] = {"dynamic": (dynamic, SEEDS), "clustered": (clustered, SEEDS)}
    runs |= {f"LdaSeqModel {variance}": (partial(ldaseq, variance), [0]) for variance in (0.005, 0.1, 1)}
    for name, (fit, seeds) in runs.items():
        start = time.process_time()
        fits = [fit(seed) for seed in seeds]
        seconds = (time.process_time() - start) / len(seeds)
        npmi = [
            np.mean([scores.npmi for each in fits for scores in map(score_terms, each, references)])
            for references in (own, every)
        ]
        print(
            f"  {name:18}{seconds:8.3f} s  NPMI {npmi[0]:.3f} in the month, {npmi[1]:.3f} in all", flush=True
        )


def benchmark_posts() -> Comparison:
    counts = read_counts()
    return Comparison(counts, np.zeros(counts.shape[0], int))


def quality() -> None:
    comparison = benchmark_posts()
    for name in ("gibbs", "nmf", "lsa"):
        show(name, comparison, METHODS[name], MANY_SEEDS if name == "gibbs" else SEEDS)
    texts = as_texts(comparison.training)

    def tomotopy(eta: float, _: csr_matrix, __: Any, k: int, seed: int) -> Lda:
        model = load_tomotopy(texts, k, seed, eta=eta, learn_alpha=True)
        return Lda(train_tomotopy(model, 200), model.alpha, eta)

    for eta in (0.01, 0.05):
        show(f"tomotopy, eta {eta}", comparison, partial(tomotopy, eta), MANY_SEEDS)


def variational() -> None:
    show("variational", benchmark_posts(), METHODS["variational"], range(1))


def fit_pooled(pools: pd.Series, then: int, counts: csr_matrix, _: Any, k: int, seed: int) -> GibbsLda:
    """Posts with no pool stay alone. `then` passes over the single posts follow."""
    pool = pools.fillna(pd.Series(range(len(pools))).astype(str) + " ").factorize()[0]
    pooled = csr_matrix((np.ones(len(pool), int), (pool, np.arange(len(pool))))) @ counts
    model = GibbsLda(k, random_state=seed).fit(pooled)
    return GibbsLda(k, then, seed).fit(counts, start=model) if then else model


def fit_with(priors: tuple[Any, Any], counts: csr_matrix, _: Any, k: int, seed: int) -> GibbsLda:
    return GibbsLda(k, 200, seed, *priors).fit(counts)


def pooling() -> None:
    texts = pd.Series((Path(sys.argv[1]) / "colombia_text.txt").read_text(encoding="utf-8").splitlines())
    large = count_terms(texts.tolist()).counts
    used = large.getnnz(axis=1) > 0
    for counts, posts in (read_tweets(), (large[used], pd.DataFrame({"text": texts[used]}))):
        print(f"{len(posts):,} posts")
        comparison = Comparison(counts, np.zeros(len(posts), int))
        posts = posts.iloc[split_posts(np.arange(len(posts)), 0)[0]].reset_index(drop=True)
        posts["hashtag"] = posts.text.str.lower().str.extract(r"(#\w+)")
        show("default", comparison, METHODS["gibbs"])
        show("alpha 0.01", comparison, partial(fit_with, (0.01, None)))
        show("eta 0.01", comparison, partial(fit_with, (None, 0.01)))
        for by in sorted({"author", "hashtag"} & set(posts)):
            show(f"by {by}", comparison, partial(fit_pooled, posts[by], 0))
            show(f"by {by}, then single", comparison, partial(fit_pooled, posts[by], 30))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    GibbsLda(2, 5).fit_transform(np.ones((3, 3)))  # Loads the kernels.
    parts = {"time": against_ldaseq, "quality": quality, "variational": variational, "pooling": pooling}
    for name in sys.argv[2:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
