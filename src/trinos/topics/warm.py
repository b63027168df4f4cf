"""Sweeps that start from the last model, and keep its topics unless others are clearly better."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from trinos.topics.choice import clearly_better
from trinos.topics.fitting import arrange, fit_lda, with_terms
from trinos.topics.inference import Fitted, token_counts
from trinos.topics.scoring import similarities
from trinos.topics.starts import carry_over, resize
from trinos.topics.sweep import (
    FINAL_PASSES,
    Fit,
    Job,
    Plan,
    Sweep,
    best_fit,
    conclude,
    grid_for,
    merit,
    prepare_trial,
    run_jobs,
)
from trinos.topics.themes import new_themes

_NIGHTLY_PASSES = 10
_ALIKE = 0.5  # The cosine from which a topic stands for a theme.
_REMNANT = 0.1  # A topic ends when erased posts leave it less than this of its share.
_ROOM_FOR_THEMES = 1.25  # They may take K this far past the top of the default grid.


@dataclass(frozen=True)
class Past:
    """The last model, and how today's corpus relates to it."""

    model: Fitted
    sources: NDArray[np.intp]  # Each of today's terms among the model's, or -1.
    seen: NDArray[np.bool_]  # Which of today's posts it learned from.
    named: NDArray[np.bool_]  # Which of its topics the user has named.
    unchanged: bool = False  # Today's counts are the very ones that it learned from.


def nightly_sweep(counts: csr_matrix, past: Past, plan: Plan) -> Sweep:
    """Try the current K and its two neighbours from warm starts. Every post in `counts` has a term."""
    allowed = _allowed(grid_for(counts, plan), plan)
    handover, current = _Handover(counts, past), len(past.named)
    holder = _at_least(handover.k, allowed)
    below = [k for k in allowed if k <= min(holder, current - 1)][-1:]
    ks = sorted({*below, _at_least(current, allowed), _at_least(max(holder, current + 1), allowed)})
    starts = {k: handover.start(k) for k in ks}
    trial = prepare_trial(counts, plan.seed, plan.method)
    jobs = [Job(k, plan.seed + n, _NIGHTLY_PASSES, starts[k]) for k in ks for n in range(plan.seeds)]
    fits = run_jobs(trial, jobs, plan)

    if past.unchanged and holder == current:
        return conclude(counts, trial, fits, best_fit(_of(fits, current)), past.model, plan)
    rivals = [fit for fit in fits if clearly_better(merit(_of(fits, fit.k)), merit(_of(fits, holder)))]
    chosen = best_fit(rivals or _of(fits, holder))
    # From the start and not from its fit, whose sample may hold too few posts of a small topic.
    model = fit_lda(arrange(counts, plan.method), chosen.k, chosen.seed, _NIGHTLY_PASSES, starts[chosen.k])
    return conclude(counts, trial, fits, chosen, model, plan)


def full_sweep(counts: csr_matrix, past: Past, plan: Plan) -> Sweep:
    """Try every K from random starts, as a challenge to the last model. Every post has a term.

    That model stays if it is not clearly beaten; else it takes the winner's K; else the winner replaces it.
    """
    grid = grid_for(counts, plan)
    handover = _Handover(counts, past)
    holder = _at_least(handover.k, _allowed(grid, plan))
    trial = prepare_trial(counts, plan.seed, plan.method)
    seeds = range(plan.seed, plan.seed + plan.seeds)
    fits = run_jobs(trial, [Job(k, seed) for k in sorted({*grid, holder}) for seed in seeds], plan)
    winner = best_fit(fits)
    challenge = merit(_of(fits, winner.k))

    for k in dict.fromkeys([holder, winner.k]):
        start = handover.start(k)
        warm = run_jobs(trial, [Job(k, seed + plan.seeds, FINAL_PASSES, start) for seed in seeds], plan)
        fits += warm
        if not clearly_better(challenge, merit(warm)):
            chosen = best_fit(warm)
            break
    else:
        chosen, fitted, themes = winner, with_terms(winner.model, trial.columns), handover.themes
        missed = themes[[similarities(theme[None], fitted.components_).max() < _ALIKE for theme in themes]]
        start = resize(fitted, chosen.k, missed, np.zeros(chosen.k, bool), counts)
    model = fit_lda(arrange(counts, plan.method), chosen.k, chosen.seed, FINAL_PASSES, start)
    return conclude(counts, trial, fits, chosen, model, plan)


class _Handover:
    """The last model over today's terms, with the themes that it lacks and the K that they call for."""

    def __init__(self, counts: csr_matrix, past: Past) -> None:
        old = counts[past.seen]
        self._counts, self._model = counts, carry_over(past.model, past.sources, old)
        self.themes = new_themes(self._model, old, counts[~past.seen])
        before, now = (token_counts(model).sum(axis=1) for model in (past.model, self._model))
        erased = now * before.sum() < _REMNANT * before * now.sum()
        self._named = past.named & ~erased
        self.k = int((~erased).sum()) + len(self.themes)

    def start(self, k: int) -> Fitted:
        return resize(self._model, k, self.themes, self._named, self._counts)


def _allowed(grid: list[int], plan: Plan) -> list[int]:
    return grid if plan.k_values else list(range(2, round(grid[-1] * _ROOM_FOR_THEMES) + 1))


def _at_least(k: int, allowed: list[int]) -> int:
    return next((value for value in allowed if value >= k), allowed[-1])


def _of(fits: list[Fit], k: int) -> list[Fit]:
    return [fit for fit in fits if fit.k == k]
