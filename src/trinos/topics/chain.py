"""One Markov chain over the topics of a corpus's tokens."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from trinos.topics.kernel import count_terms, new_scratch, resample, tally_posts
from trinos.topics.lanes import LANES, aligned_zeros, padded
from trinos.topics.tokens import Tokens

_STRIDE = 4 * LANES  # Longer saves divisions but has more proposals refused.
_LEARN_EVERY = 5
_GUIDED_PASSES = 3
_FINEST = 256
_LEAST_ALPHA = 1e-4  # Lets a topic that has emptied come back.


class Chain:
    """Each token's topic, the counts that follow from them, and alpha."""

    def __init__(self, tokens: Tokens, alpha: NDArray[np.float64], random: np.random.Generator) -> None:
        """Start from random topics, as many as `alpha` has values."""
        self.tokens, self.alpha, self.random = tokens, alpha, random
        self._width = padded(len(alpha))
        self._totals: NDArray[np.int64]
        self.restart(random.integers(len(alpha), size=len(tokens.terms), dtype=np.uint16))

    @property
    def term_counts(self) -> NDArray[np.int32]:
        """Tokens by (term, topic): a view."""
        return self._counts.reshape(-1, self._width)[:-1, : len(self.alpha)]

    def follow(self, guide: NDArray[np.int32], eta: float) -> None:
        """Move to the topics of an earlier model, given as its tokens by (term, topic)."""
        unseen = self.random.integers(len(self.alpha), size=len(guide))
        likeliest = np.where(guide.any(axis=1), guide.argmax(axis=1), unseen)
        self.restart(np.append(likeliest, 0).astype(np.uint16)[self.tokens.terms])
        self._add(guide)
        self.run([eta] * _GUIDED_PASSES, learn_alpha=False)
        self._add(-guide)

    def run(self, etas: Iterable[float], *, learn_alpha: bool, unit: int = 1) -> None:
        """Draw every token's topic anew, once under each value of eta."""
        state, n_terms = (self.topics, self._counts, self._totals), self.tokens.n_terms
        for done, eta in enumerate(etas, start=1):
            alpha, seed = self.alpha.astype(np.float32), self.random.integers(2**64, dtype=np.uint64)
            scratch = new_scratch(len(alpha), n_terms)
            resample(self.tokens, *state, alpha, eta * unit, _STRIDE, seed, scratch, unit)
            if learn_alpha and done % _LEARN_EVERY == 0:
                self._learn_alpha()

    def run_under(
        self, prior: NDArray[np.float32], mass: NDArray[np.float64], etas: Iterable[float], learn_alpha: bool
    ) -> None:
        """`run` with a (term, topic) prior added to eta, rounded to 1/256 of a token.

        `mass` is its sum by topic, which may take in terms that these posts never use.
        """
        unit = int(np.clip(2**30 / (prior.max() + self._totals.max()), 1, _FINEST))
        self._counts *= unit
        self.term_counts[:] += np.rint(prior * unit).astype(np.int32)
        self._totals = self._totals * unit + np.rint(mass * unit).astype(np.int64)
        self.run(etas, learn_alpha=learn_alpha, unit=unit)
        self.restart(self.topics)

    def restart(self, topics: NDArray[np.uint16]) -> None:
        """Give the tokens these topics."""
        self.topics = topics
        self._counts = aligned_zeros((self.tokens.n_terms + 1) * self._width, np.int32)
        count_terms(self.tokens, topics, self._counts, self._width)
        self._totals = self.term_counts.sum(axis=0, dtype=np.int64)

    def _add(self, counts: NDArray[np.int32]) -> None:
        self.term_counts[:] += counts
        self._totals += counts.sum(axis=0)

    def _learn_alpha(self) -> None:
        """Minka's fixed point for a Dirichlet-multinomial, over histograms as in Wallach (2008)."""
        longer = np.cumsum(np.bincount(self.tokens.lengths)[::-1])[-2::-1]  # [n]: posts of over n tokens.
        fuller = np.zeros((len(self.alpha), len(longer)), np.int64)  # [k, n]: posts with over n in topic k.
        tally_posts(self.tokens, self.topics, np.zeros(len(self.alpha) * LANES, np.int32), fuller)
        steps = np.arange(len(longer))
        for _ in range(10):
            gain = (fuller / (self.alpha[:, None] + steps)).sum(axis=1)
            loss = (longer / (self.alpha.sum() + steps)).sum()
            self.alpha = np.maximum(self.alpha * gain / loss, _LEAST_ALPHA)
