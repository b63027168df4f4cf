"""The Gibbs sampler beside tomotopy and gensim.

    python benchmarks/sampler.py DATA_DIR [tomotopy] [gensim] [sweep] [race]

tomotopy  one thread each, 200 passes, alpha 1/K and eta 0.01, three seeds; CPU time
gensim    LdaModel with 10 passes over shuffled posts, beside our defaults, K = 20; CPU time
race      the fewest passes of our default at which K = 20 has the mean NPMI that tomotopy has after 200,
          learning alpha; five seeds; CPU time
sweep     the default grid, seeds, split, passes and scoring on two cores; elapsed time. tomotopy learns
          alpha, has our final eta, and runs in two processes, counted as evenly loaded. Only ours also
          refits on all posts.

With none named, all run. Converting the posts for a peer is not timed, nor is compiling the kernels.
NPMI is of each topic's ten likeliest terms, from the same function for all.
"""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import tomotopy
from corpus import as_texts, read_counts
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics import GibbsLda
from trinos.topics.coherence import term_presence
from trinos.topics.scoring import perplexity, score_terms
from trinos.topics.sweep import PASSES, Trial, prepare_trial, split_posts, sweep_topics

SEEDS = range(3)


def load_tomotopy(texts: list[list[str]], k: int, seed: int, *, eta: float, learn_alpha: bool) -> Any:
    model = tomotopy.LDAModel(k=k, alpha=1 / k, eta=eta, seed=seed)
    model.optim_interval = 10 if learn_alpha else 0
    for text in texts:
        model.add_doc(text)
    return model


def train_tomotopy(model: Any, passes: int) -> NDArray[np.float64]:
    model.train(passes, workers=1, parallel=tomotopy.ParallelScheme.NONE)
    weights = np.array([model.get_topic_word_dist(topic) for topic in range(model.k)], float)
    return weights[:, np.argsort(np.array(list(model.used_vocabs), int))]


def fit_ours(counts: csr_matrix, *parameters: Any) -> NDArray[np.float64]:
    return GibbsLda(*parameters).fit(counts).components_


def measure(name: str, counts: csr_matrix, fit: Callable[..., Any], runs: list[Any]) -> NDArray[np.float64]:
    """Print and return the mean seconds and NPMI of `fit` over the arguments in `runs`."""
    results = []
    for arguments in runs:
        start = time.process_time()
        components = fit(*arguments)
        results.append((time.process_time() - start, score_terms(components, term_presence(counts)).npmi))
    means = np.mean(results, axis=0)
    print(f"  {name:9}{means[0]:7.2f} s  NPMI {means[1]:.3f}, by seed", *(f"{n:.3f}" for _, n in results))
    return means


def against_tomotopy(counts: csr_matrix) -> None:
    texts = as_texts(counts)
    for k in (10, 20, 50):
        print(f"K = {k}")
        ours = measure("trinos", counts, fit_ours, [(counts, k, 200, seed, 1 / k, 0.01) for seed in SEEDS])
        runs = [(load_tomotopy(texts, k, seed, eta=0.01, learn_alpha=False), 200) for seed in SEEDS]
        theirs = measure("tomotopy", counts, train_tomotopy, runs)
        print(f"  {theirs[0] / ours[0]:.1f} times as fast")


def race_tomotopy(counts: csr_matrix) -> None:
    texts, seeds = as_texts(counts), range(5)
    runs = [(load_tomotopy(texts, 20, seed, eta=0.01, learn_alpha=True), 200) for seed in seeds]
    theirs = measure("tomotopy", counts, train_tomotopy, runs)
    for passes in (50, 100, 150, 200, 300, 400):
        ours = measure(f"{passes} passes", counts, fit_ours, [(counts, 20, passes, seed) for seed in seeds])
        if ours[1] >= theirs[1]:
            print(f"  {theirs[0] / ours[0]:.1f} times as fast")
            return
    print("  not reached")


def against_gensim(counts: csr_matrix) -> None:
    shuffled = counts[np.random.default_rng(0).permutation(counts.shape[0])]  # Online learning needs it.
    posts = list(Sparse2Corpus(shuffled, documents_columns=False))
    names = {column: str(column) for column in range(counts.shape[1])}

    def fit_gensim(seed: int) -> NDArray[np.float64]:
        return LdaModel(posts, 20, names, passes=10, eval_every=None, random_state=seed).get_topics()

    print("K = 20")
    ours = measure("trinos", counts, fit_ours, [(counts, 20, 200, seed) for seed in SEEDS])
    theirs = measure("gensim", counts, fit_gensim, [(seed,) for seed in SEEDS])
    print(f"  {theirs[0] / ours[0]:.1f} times as fast, {ours[1] / theirs[1]:.2f} times the NPMI")


def score_tomotopy(texts: list[list[str]], trial: Trial, run: tuple[int, int]) -> tuple[float, float, float]:
    """The seconds, NPMI and perplexity of one fit of the sweep."""
    model = load_tomotopy(texts, *run, eta=0.05, learn_alpha=True)
    start = time.perf_counter()
    fitted = SimpleNamespace(components_=train_tomotopy(model, PASSES), doc_topic_prior_=model.alpha)
    npmi = score_terms(fitted.components_, trial.reference).npmi
    surprise = perplexity(fitted, trial.shown, trial.hidden)
    return time.perf_counter() - start, npmi, surprise


def against_tomotopy_sweep(counts: csr_matrix) -> None:
    start = time.perf_counter()
    scores = sweep_topics(counts, seeds=len(SEEDS), threads=2).scores.to_pandas()
    ours = time.perf_counter() - start

    job = partial(score_tomotopy, as_texts(split_posts(counts, seed=0)[0]), prepare_trial(counts, seed=0))
    with ProcessPoolExecutor(2) as pool:  # On threads, tomotopy's fits would take turns.
        seconds, npmi, surprise = np.transpose(list(pool.map(job, zip(scores.k, scores.seed, strict=True))))
    theirs = seconds.sum() / 2
    print(f"Sweep of {len(scores)} fits, with mean scores")
    print(
        f"  trinos   {ours:7.1f} s  NPMI {scores.npmi.mean():.3f}, perplexity {scores.perplexity.mean():.0f}"
    )
    print(f"  tomotopy {theirs:7.1f} s  NPMI {npmi.mean():.3f}, perplexity {surprise.mean():.0f}")
    print(f"  {theirs / ours:.1f} times as fast")


def main() -> None:
    counts = read_counts()
    sweep_topics(counts[:200])  # Compiles the kernels.
    parts = {
        "tomotopy": against_tomotopy,
        "gensim": against_gensim,
        "race": race_tomotopy,
        "sweep": against_tomotopy_sweep,
    }
    for name in sys.argv[2:] or parts:
        parts[name](counts)


if __name__ == "__main__":
    main()
