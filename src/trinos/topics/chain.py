"""One Markov chain over the topics of a corpus's tokens."""

import numpy as np
from numpy.typing import NDArray

from trinos.topics.kernel import count_terms, new_scratch, resample, tally_posts
from trinos.topics.lanes import LANES, aligned_zeros, padded
from trinos.topics.tokens import Tokens

_BURN_IN = 20  # Passes before alpha is first learned: a random start says nothing about it.
_LEARN_EVERY = 10
_GUIDED_PASSES = 3
_LEAST_ALPHA = 1e-4  # Lets a topic that has emptied come back.


class Chain:
    """Each token's topic, the counts that follow from them, and the priors."""

    stride = 64  # Tokens drawn under one floor of the topic totals; see the kernel.

    def __init__(
        self, tokens: Tokens, alpha: NDArray[np.float64], eta: float, random: np.random.Generator
    ) -> None:
        """Start from random topics, as many as `alpha` has values."""
        self.tokens, self.alpha, self.eta, self.random = tokens, alpha, eta, random
        self.topics = random.integers(len(alpha), size=len(tokens.terms), dtype=np.uint16)
        self._width = padded(len(alpha))
        self._counts = aligned_zeros((tokens.n_terms + 1) * self._width, np.int32)
        count_terms(tokens, self.topics, self._counts, self._width)

    @property
    def term_counts(self) -> NDArray[np.int32]:
        """Tokens by (term, topic): a view."""
        return self._counts.reshape(-1, self._width)[:-1, : len(self.alpha)]

    def follow(self, guide: NDArray[np.int32]) -> None:
        """Move to the topics of an earlier model, given as its tokens by (term, topic)."""
        unseen = self.random.integers(len(self.alpha), size=len(guide))
        likeliest = np.where(guide.any(axis=1), guide.argmax(axis=1), unseen)
        self.topics = np.append(likeliest, 0).astype(np.uint16)[self.tokens.terms]
        self._counts[:] = 0
        count_terms(self.tokens, self.topics, self._counts, self._width)
        self.term_counts[:] += guide
        self.run(_GUIDED_PASSES, learn_alpha=False)
        self.term_counts[:] -= guide

    def run(self, passes: int, *, learn_alpha: bool) -> None:
        """Draw every token's topic anew, `passes` times."""
        totals = self.term_counts.sum(axis=0, dtype=np.int64)
        for done in range(1, passes + 1):
            resample(
                self.tokens,
                self.topics,
                self._counts,
                totals,
                self.alpha.astype(np.float32),
                self.eta,
                self.stride,
                self.random.integers(2**64, dtype=np.uint64),
                new_scratch(len(self.alpha), self.tokens.n_terms),
            )
            if learn_alpha and done >= _BURN_IN and done % _LEARN_EVERY == 0:
                self._learn_alpha()

    def _learn_alpha(self) -> None:
        """Minka's fixed point for a Dirichlet-multinomial, over histograms as in Wallach (2008)."""
        tokens = self.tokens
        longer = np.cumsum(np.bincount(tokens.lengths)[::-1])[-2::-1]  # [n]: posts of over n tokens.
        fuller = np.zeros((len(self.alpha), len(longer)), np.int64)  # [k, n]: posts with over n in topic k.
        tally_posts(tokens, self.topics, np.zeros(len(self.alpha) * LANES, np.int32), fuller)
        steps = np.arange(len(longer))
        for _ in range(10):
            gain = (fuller / (self.alpha[:, None] + steps)).sum(axis=1)
            loss = (longer / (self.alpha.sum() + steps)).sum()
            self.alpha = np.maximum(self.alpha * gain / loss, _LEAST_ALPHA)
