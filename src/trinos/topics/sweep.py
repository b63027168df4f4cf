"""Fit several numbers of topics from several seeds, score them, and keep one."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix

from trinos.topics.choice import choose, default_grid
from trinos.topics.coherence import coherence, term_presence
from trinos.topics.counts import as_counts
from trinos.topics.lda import GibbsLda
from trinos.topics.ranking import top_terms
from trinos.topics.scoring import TermScores, perplexity, score_terms, split_tokens, stability
from trinos.topics.tokens import Tokens, lay_out

PASSES = 150
_FINAL_PASSES = 30
_MIN_POSTS = 100
_MIN_TERMS = 20
_HELD_OUT_SHARE = 0.2
_MAX_TRAINING_POSTS = 50_000
_MAX_HELD_OUT_POSTS = 100_000
_MIN_REFERENCE_POSTS = 10_000  # In fewer, many pairs of top terms never meet, which favours the smallest K.
_MAX_PERPLEXITY_POSTS = 10_000


class TooFewPosts(Exception):
    """The corpus is too small for topics. The message tells the user why."""


@dataclass(frozen=True)
class Sweep:
    """Every fit's scores, and the chosen fit continued on all posts."""

    scores: pa.Table  # k, seed, npmi, c_v, diversity, perplexity, chosen, scored_on
    model: GibbsLda
    topic_npmi: NDArray[np.float64]  # On all posts.
    topic_stability: NDArray[np.float64]  # From 0 to 1; NaN with one seed.


@dataclass(frozen=True)
class Trial:
    """Everything that a fit of the sweep reads. Its terms are those that the training posts use."""

    columns: NDArray[np.intp]  # Each of the corpus's terms among the trial's, or -1.
    training: Tokens
    reference: csc_matrix
    shown: csr_matrix
    hidden: csr_matrix
    scored_on: str


@dataclass(frozen=True)
class Fit:
    """One K and seed."""

    model: GibbsLda
    scores: TermScores
    perplexity: float


def sweep_topics(
    counts: csr_matrix,
    *,
    k_values: Sequence[int] = (),
    seeds: int = 3,
    seed: int = 0,
    threads: int = 1,
    on_progress: Callable[[int, int], None] | None = None,
) -> Sweep:
    """Fit each K (none: a grid that suits the corpus) from `seed`, `seed + 1`, …, and choose among them.

    `on_progress(done, total)` is called from the calling thread. `threads` never changes the result.
    """
    if seeds < 1:
        raise ValueError(f"A sweep needs at least one seed, not {seeds}.")
    counts = as_counts(counts)
    counts = counts[np.diff(counts.indptr) > 0]
    grid = _grid(counts, k_values)
    trial = prepare_trial(counts, seed)
    runs = [(k, seed + offset) for k in grid for offset in range(seeds)]
    report = on_progress or (lambda done, total: None)

    fits: list[Fit] = []
    with ThreadPoolExecutor(threads) as pool:
        # The slowest go first, so that the threads finish together.
        for fit in pool.map(partial(fit_and_score, trial), *zip(*reversed(runs), strict=True)):
            fits.insert(0, fit)
            report(len(fits), len(runs) + 1)

    quality = np.reshape([fit.scores.npmi * fit.scores.diversity for fit in fits], (len(grid), seeds))
    row, column = choose(quality, np.reshape([fit.perplexity for fit in fits], quality.shape))
    chosen = fits[row * seeds + column]
    others = [fit.model.with_terms(trial.columns) for fit in fits[row * seeds :][:seeds]]
    model = GibbsLda(grid[row], _FINAL_PASSES, seed + column).fit(counts, start=others.pop(column))
    scores = [
        {"k": k, "seed": run_seed, **fit.scores._asdict(), "perplexity": fit.perplexity}
        | {"chosen": fit is chosen, "scored_on": trial.scored_on}
        for (k, run_seed), fit in zip(runs, fits, strict=True)
    ]
    topic_npmi = coherence(top_terms(model.components_), term_presence(counts)).npmi
    topic_stability = stability(model.components_, [other.components_ for other in others])
    report(len(runs) + 1, len(runs) + 1)
    return Sweep(pa.Table.from_pylist(scores), model, topic_npmi, topic_stability)


def split_posts(counts: csr_matrix, seed: int) -> tuple[csr_matrix, csr_matrix]:
    """Draw the posts that the fits learn from, and others that they never see."""
    order = np.random.default_rng(seed).permutation(counts.shape[0])
    n_training = min(round(len(order) * (1 - _HELD_OUT_SHARE)), _MAX_TRAINING_POSTS)
    return counts[order[:n_training]], counts[order[n_training:][:_MAX_HELD_OUT_POSTS]]


def prepare_trial(counts: csr_matrix, seed: int) -> Trial:
    """Lay out, once, what every fit learns from and is scored on."""
    training, held_out = split_posts(counts, seed)
    enough = held_out.shape[0] >= _MIN_REFERENCE_POSTS
    used = training.getnnz(axis=0) > 0
    return Trial(
        np.where(used, used.cumsum() - 1, -1),
        lay_out(training[:, used]),
        term_presence((held_out if enough else counts)[:, used]),
        *split_tokens(held_out[:_MAX_PERPLEXITY_POSTS, used], np.random.default_rng(seed)),
        scored_on="held_out" if enough else "all",
    )


def fit_and_score(trial: Trial, k: int, seed: int) -> Fit:
    """One job of the sweep. It reads nothing but its arguments, so it can run anywhere."""
    model = GibbsLda(k, PASSES, seed).fit_tokens(trial.training)
    scores = score_terms(model.components_, trial.reference)
    return Fit(model, scores, perplexity(model, trial.shown, trial.hidden))


def _grid(counts: csr_matrix, k_values: Sequence[int]) -> list[int]:
    n_posts, n_terms = counts.shape[0], np.count_nonzero(counts.getnnz(axis=0))
    if n_posts < _MIN_POSTS:
        raise TooFewPosts(f"Topics need at least {_MIN_POSTS} posts with usable words; there are {n_posts}.")
    if n_terms < _MIN_TERMS:
        raise TooFewPosts(f"Topics need at least {_MIN_TERMS} different words; the posts use {n_terms}.")
    return sorted(set(map(int, k_values))) or default_grid(n_posts)
