"""Fit several numbers of topics from several seeds, score them, and keep one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix

from trinos.topics.choice import Merit, choose, default_grid
from trinos.topics.coherence import coherence, term_presence
from trinos.topics.counts import as_counts
from trinos.topics.fitting import Method, arrange, fit_lda, with_terms
from trinos.topics.inference import Fitted, token_counts
from trinos.topics.jobs import IN_TURN, Map, on_threads
from trinos.topics.ranking import top_terms
from trinos.topics.scoring import TermScores, perplexity, score_terms, split_tokens, stability
from trinos.topics.tokens import Tokens

PASSES = 150
FINAL_PASSES = 30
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
class Plan:
    """How to sweep. Where the jobs run never changes the result."""

    k_values: Sequence[int] = ()  # Empty: a grid that suits the corpus.
    seeds: int = 3  # Each K is fitted from `seed`, `seed + 1`, …
    seed: int = 0
    method: Method = "gibbs"
    jobs: Map = IN_TURN
    on_progress: Callable[[int, int], None] | None = None  # (done, total), from the calling thread.


@dataclass(frozen=True)
class Sweep:
    """Every fit's scores, and the chosen one continued on all posts."""

    scores: pa.Table  # k, seed, npmi, c_v, diversity, perplexity, chosen, scored_on, warm
    model: Fitted
    topic_npmi: NDArray[np.float64]  # On all posts.
    topic_stability: NDArray[np.float64]  # From 0 to 1; NaN without other fits from random starts.


@dataclass(frozen=True)
class Trial:
    """Everything that a fit of the sweep reads. Its terms are those that the training posts use."""

    columns: NDArray[np.intp]  # Each of the corpus's terms among the trial's, or -1.
    training: Tokens | csr_matrix
    reference: csc_matrix
    shown: csr_matrix
    hidden: csr_matrix
    scored_on: str


class Job(NamedTuple):
    k: int
    seed: int
    passes: int = PASSES
    start: Fitted | None = None  # Over the corpus's terms.


@dataclass(frozen=True, eq=False)
class Fit:
    """One K and seed."""

    k: int
    seed: int
    warm: bool
    model: Fitted
    scores: TermScores
    perplexity: float
    token_npmi: float  # Topics weigh by size, since the scored posts may hold too few of a small one.

    @property
    def quality(self) -> float:
        return self.scores.npmi * self.scores.diversity


def sweep_topics(
    counts: csr_matrix,
    *,
    k_values: Sequence[int] = (),
    seeds: int = 3,
    seed: int = 0,
    threads: int = 1,
    on_progress: Callable[[int, int], None] | None = None,
) -> Sweep:
    """`cold_sweep` with the sampler, on this machine."""
    return cold_sweep(counts, Plan(k_values, seeds, seed, "gibbs", on_threads(threads), on_progress))


def cold_sweep(counts: csr_matrix, plan: Plan) -> Sweep:
    """Fit each K from random starts, and choose among them."""
    counts = as_counts(counts)
    counts = counts[np.diff(counts.indptr) > 0]
    grid = grid_for(counts, plan)
    trial = prepare_trial(counts, plan.seed, plan.method)
    fits = run_jobs(trial, [Job(k, plan.seed + n) for k in grid for n in range(plan.seeds)], plan)
    chosen = best_fit(fits)
    start = with_terms(chosen.model, trial.columns)
    model = fit_lda(arrange(counts, plan.method), chosen.k, chosen.seed, FINAL_PASSES, start)
    return conclude(counts, trial, fits, chosen, model, plan)


def grid_for(counts: csr_matrix, plan: Plan) -> list[int]:
    """The numbers of topics to try. Every post in `counts` has a term."""
    n_posts, n_terms = counts.shape[0], np.count_nonzero(counts.getnnz(axis=0))
    if plan.seeds < 1:
        raise ValueError(f"A sweep needs at least one seed, not {plan.seeds}.")
    if n_posts < _MIN_POSTS:
        raise TooFewPosts(f"Topics need at least {_MIN_POSTS} posts with usable words; there are {n_posts}.")
    if n_terms < _MIN_TERMS:
        raise TooFewPosts(f"Topics need at least {_MIN_TERMS} different words; the posts use {n_terms}.")
    return sorted(set(map(int, plan.k_values))) or default_grid(n_posts)


def split_posts(counts: csr_matrix, seed: int) -> tuple[csr_matrix, csr_matrix]:
    """Draw the posts that the fits learn from, and others that they never see."""
    order = np.random.default_rng(seed).permutation(counts.shape[0])
    n_training = min(round(len(order) * (1 - _HELD_OUT_SHARE)), _MAX_TRAINING_POSTS)
    return counts[order[:n_training]], counts[order[n_training:][:_MAX_HELD_OUT_POSTS]]


def prepare_trial(counts: csr_matrix, seed: int, method: Method = "gibbs") -> Trial:
    """Lay out, once, what every fit learns from and is scored on."""
    training, held_out = split_posts(counts, seed)
    enough = held_out.shape[0] >= _MIN_REFERENCE_POSTS
    used = training.getnnz(axis=0) > 0
    return Trial(
        np.where(used, used.cumsum() - 1, -1),
        arrange(training[:, used], method),
        term_presence((held_out if enough else counts)[:, used]),
        *split_tokens(held_out[:_MAX_PERPLEXITY_POSTS, used], np.random.default_rng(seed)),
        scored_on="held_out" if enough else "all",
    )


def run_jobs(trial: Trial, jobs: list[Job], plan: Plan) -> list[Fit]:
    """Fit and score jobs that come in order of K."""
    fits: list[Fit] = []
    # The slowest go first, so that the threads finish together.
    for fit in plan.jobs(partial(fit_and_score, trial), jobs[::-1]):
        fits.insert(0, fit)
        if plan.on_progress:
            plan.on_progress(len(fits), len(jobs) + 1)
    return fits


def fit_and_score(trial: Trial, job: Job) -> Fit:
    """One job of the sweep. It reads nothing but its arguments, so it can run anywhere."""
    start = job.start and with_terms(job.start, np.flatnonzero(trial.columns >= 0))
    model = fit_lda(trial.training, job.k, job.seed, job.passes, start)
    scores = score_terms(model.components_, trial.reference)
    surprise = perplexity(model, trial.shown, trial.hidden)
    npmi = coherence(top_terms(model.components_), trial.reference).npmi
    token_npmi = np.average(npmi, weights=token_counts(model).sum(axis=1))
    return Fit(job.k, job.seed, start is not None, model, scores, surprise, token_npmi)


def best_fit(fits: list[Fit]) -> Fit:
    """Of fits in order of K, with as many seeds for each."""
    quality = np.reshape([fit.quality for fit in fits], (len({fit.k for fit in fits}), -1))
    row, column = choose(quality, np.reshape([fit.perplexity for fit in fits], quality.shape))
    return fits[row * quality.shape[1] + column]


def merit(fits: list[Fit]) -> Merit:
    return Merit(*np.mean([(fit.token_npmi * fit.scores.diversity, fit.perplexity) for fit in fits], axis=0))


def conclude(
    counts: csr_matrix, trial: Trial, fits: list[Fit], chosen: Fit, model: Fitted, plan: Plan
) -> Sweep:
    """Describe the fits, and the model that came of the chosen one."""
    scores = [
        {"k": fit.k, "seed": fit.seed, **fit.scores._asdict(), "perplexity": fit.perplexity}
        | {"chosen": fit is chosen, "scored_on": trial.scored_on, "warm": fit.warm}
        for fit in fits
    ]
    ranked = top_terms(model.components_)
    terms, places = np.unique(ranked, return_inverse=True)
    topic_npmi = coherence(places.reshape(ranked.shape), term_presence(counts[:, terms])).npmi
    others = [
        with_terms(fit.model, trial.columns).components_
        for fit in fits
        if fit.k == chosen.k and not fit.warm and fit is not chosen
    ]
    if plan.on_progress:
        plan.on_progress(len(fits) + 1, len(fits) + 1)
    return Sweep(pa.Table.from_pylist(scores), model, topic_npmi, stability(model.components_, others))
