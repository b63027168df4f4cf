"""Fitting the classifier, and deciding which of the user's labels it learns from.

Three multinomial Naive Bayes fits are added up: the lexicon's totals and the words, both on the starter
posts, and the words again on the user's labels. Each is tempered, since its features are far from
independent. Kept apart, a few of the user's labels are not drowned by thousands of starter posts.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import log_softmax
from sklearn.naive_bayes import MultinomialNB

from trinos.polarity.features import Vocabulary
from trinos.polarity.folds import assign_folds
from trinos.polarity.model import Model
from trinos.polarity.starter_data import CLASSES, starter_posts
from trinos.text.cleaning import tokenise

SMOOTHING = 0.5
LEXICON_WEIGHT, STARTER_WEIGHT, LABELS_WEIGHT = 0.55, 0.4, 0.5
# The last is only where cross-validation starts; two of these steps double it.
_STEPS = np.arange(-4, 6)
# In place of the labels' own shares, which say how they were gathered and not what people post.
LOG_PRIOR = (0.7, 1.0, 0.0)

Rows = NDArray[np.bool_]


class Trainer:
    """The starter posts and the user's labelled texts, read once for any number of fits.

    A label is a place in CLASSES. `names`, such as the cities being compared, never count as evidence.
    """

    def __init__(self, texts: Sequence[str] = (), labels: ArrayLike = (), names: Sequence[str] = ()) -> None:
        starter_texts, starter_labels = starter_posts()
        self.starter_labels, self.labels = np.array(starter_labels), np.asarray(labels, np.int64)
        tokens = tokenise([*starter_texts, *texts])
        self._vocabulary = Vocabulary.learn(tokens, names)
        [features] = self._vocabulary.describe(tokens, block=len(tokens))
        self._starter, self._own = features[: len(starter_texts)], features[len(starter_texts) :]
        self._starter_model = self._fit_starter(np.ones(len(starter_texts), bool))
        self._folds = assign_folds(tokenise(texts))

    def fit(self, used: Rows | None = None) -> Model:
        """The model that learns from the starter data and these labels (by default, all)."""
        used = np.ones(len(self.labels), bool) if used is None else used
        weight, _ = self._cross_validate(used)
        base = self._starter_model
        return Model(self._vocabulary, base.word_weights + weight * self._learn(used), base.mood_weights)

    def held_out(self, used: Rows) -> NDArray[np.float64]:
        """Probabilities for every labelled text, from fits that saw neither it nor a near-copy."""
        return np.exp(self._cross_validate(used)[1])

    def held_out_starter(self) -> NDArray[np.float64]:
        """The same for the starter posts, without the user's labels."""
        folds = _starter_folds()
        chances = np.zeros((len(folds), len(CLASSES)))
        for fold in np.unique(folds):
            chances[folds == fold] = self._fit_starter(folds != fold).weigh(self._starter[folds == fold])
        return chances

    def admit(self, used: Rows, batches: NDArray[np.int64], sampled: Rows) -> Rows:
        """`used`, plus each waiting batch of labels that leaves the model no worse on held-out labels.

        Batches are tried in order, then all that are left together, since small ones can fail by chance.
        """
        for batch in [*np.unique(batches[~used]), None]:
            new = ~used if batch is None else ~used & (batches == batch)
            if not new.any():
                continue
            # Log loss, because a few dozen labels move F1 mostly by chance.
            before, after = (self._losses(self._cross_validate(rows)[1]) for rows in (used, used | new))
            harm = after - before
            # A large batch of wrong labels agrees with itself, so the earlier labels get a veto,
            # except against a sample of the very posts that are to be classified.
            vetoed = not sampled[new].all() and _clearly_positive(harm[used])
            if harm[used | new].mean() <= 1e-9 and not vetoed:
                used = used | new
        return used

    def _cross_validate(self, used: Rows) -> tuple[float, NDArray[np.float64]]:
        """The weight that these labels earn beside the starter data, and out-of-fold log-probabilities."""
        base, learned = self._starter_model.score(self._own), np.zeros((len(self.labels), len(CLASSES)))
        for fold in np.unique(self._folds):
            out = self._folds == fold
            learned[out] = self._own.words[out] @ self._learn(used & ~out)
        # Each step from the usual weight must pay for itself, or a handful of labels would choose by luck.
        weights = LABELS_WEIGHT * 2 ** (_STEPS / 2)
        trials = [log_softmax(base + weight * learned, axis=1) for weight in weights]
        best = np.argmin([self._losses(trial)[used].sum() for trial in trials] + _STEPS**2 / 8)
        return weights[best], trials[best]

    def _losses(self, log_chances: NDArray[np.float64]) -> NDArray[np.float64]:
        return -log_chances[np.arange(len(self.labels)), self.labels]

    def _learn(self, used: Rows) -> NDArray[np.float64]:
        return _evidence(self._own.words[used], self.labels[used])

    def _fit_starter(self, rows: Rows) -> Model:
        features, labels = self._starter[rows], self.starter_labels[rows]
        moods = LEXICON_WEIGHT * _evidence(features.moods, labels)
        moods[-1] += LOG_PRIOR  # The last mood feature is a constant.
        return Model(self._vocabulary, STARTER_WEIGHT * _evidence(features.words, labels), moods)


@cache
def _starter_folds() -> NDArray[np.int64]:
    return assign_folds(tokenise(starter_posts()[0]))


def _evidence(
    counts: sparse.csr_array | NDArray[np.float64], labels: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Each feature's log-likelihood in each class, less its mean over the classes; 0 for an absent class."""
    evidence = np.zeros((counts.shape[1], len(CLASSES)))
    classes = np.unique(labels)
    if len(classes) < 2 or not counts.sum():
        return evidence
    bayes = MultinomialNB(alpha=SMOOTHING).fit(counts, labels)
    # Smoothing hands every rare word to the smallest class. A second fit, on the counts to expect if
    # words said nothing, has that bias alone. With classes of one size it cancels out.
    expected = np.outer(bayes.feature_count_.sum(axis=1), bayes.feature_count_.sum(axis=0) / counts.sum())
    gains = bayes.feature_log_prob_ - MultinomialNB(alpha=SMOOTHING).fit(expected, classes).feature_log_prob_
    evidence[:, classes] = (gains - gains.mean(axis=0)).T
    return evidence


def _clearly_positive(values: NDArray[np.float64]) -> bool:
    """Whether the mean is over 0.01, about a point of F1 if they are losses, by two standard errors."""
    return len(values) > 1 and values.mean() - 2 * values.std(ddof=1) / len(values) ** 0.5 > 0.01
