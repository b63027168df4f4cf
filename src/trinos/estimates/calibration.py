"""Correcting polarity shares with a labelled random sample of the same posts.

1. A logistic regression on the sample recalibrates the classifier's probabilities into scores.
2. Row k of `mixing` is the mean score of the sample's posts of class k. If a class reads alike everywhere,
   a cell's mean score is its true shares times `mixing`, so the inverse turns scores into shares.
3. That inverse magnifies errors, so it is applied only to a cell's distance from the corpus. The corpus's
   own shares, the anchor, come straight from the labels.

Every step after the first is linear. Each post thus gets a corrected value that is averaged like a counted one,
and each label's pull on the result is known in closed form.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from trinos.estimates.roster import Floats, Numbers, Roster

CLASSES = ("negative", "neutral", "positive")
MEASURES = (*CLASSES, "net")
# From three shares to the measures. Net is moved onto the scale of a share, (1 + net) / 2.
TO_MEASURES = np.array([[1, 0, 0, 0], [0, 1, 0, 0.5], [0, 0, 1, 1]])

# With less, the errors of the correction are too far from normal for the intervals to hold.
MIN_LABELS, MIN_CLASS_LABELS, MIN_SIGNAL = 100, 15, 8
# Cells are expected to differ from the corpus as much as samples of this many authors: about 12 points a share.
PRIOR_AUTHORS = 15


class UnusableSample(Exception):
    """The sample cannot calibrate. The message says why and what to do."""


@dataclass(frozen=True)
class Sample:
    post: Numbers
    label: Numbers  # a place in CLASSES
    weight: Floats

    @property
    def effective_size(self) -> float:
        """How many equally weighted labels it is worth."""
        return float(self.weight.sum() ** 2 / (self.weight**2).sum())

    def check(self) -> None:
        """Refuse a sample that is too small or too lopsided."""
        size, counts = len(self.label), np.bincount(self.label, minlength=len(CLASSES))
        if not size:
            raise UnusableSample("no sample of your posts has been labelled")
        if size < MIN_LABELS:
            raise UnusableSample(f"the sample has {size} of the {MIN_LABELS} labels needed")
        if counts.min() < MIN_CLASS_LABELS:
            raise UnusableSample(
                f"the sample has {counts.min()} of the {MIN_CLASS_LABELS} {CLASSES[counts.argmin()]} labels needed"
            )


class Calibration:
    """`corrected` holds each post's three values, whose mean over authors estimates the true shares.

    Args:
        chances: Each post's probability of each class, out of fold for those in the sample.
        sample: One that has passed its check.
    """

    def __init__(self, roster: Roster, chances: Floats, sample: Sample) -> None:
        effective = sample.effective_size
        weight, truth = sample.weight / sample.weight.sum(), np.eye(3)[sample.label]
        fit = LogisticRegression(C=10).fit(chances[sample.post], sample.label, weight * effective)
        scores = np.exp(_times(chances, fit.coef_.T) + fit.intercept_)
        scores /= _times(scores, np.ones((3, 1)))

        seen, labelled = scores[sample.post], _times(weight, truth)
        self._mixing = _times(truth.T * weight, seen) / labelled[:, None]
        # The eigenvalues are the parts of the labels' variance that the scores explain.
        explained = np.linalg.eigvals(self._mixing).real.min()
        if effective * explained < MIN_SIGNAL:
            raise UnusableSample("the classifier tells the sample's three classes apart too weakly")
        unmix = np.linalg.inv(self._mixing)

        # Each label stands for its own cell, so a sample drawn before other months came still holds.
        expected = roster.own_means(scores).moments.mean[roster.cell[sample.post]]
        self.anchor = labelled + _times(weight, expected - seen)
        self.corrected = self.anchor + _times(scores - _times(weight, expected), unmix)
        self._part_of_anchor = roster.share_of(sample.post, weight)[:, None]

        # How each label pulls the anchor, and the correction of a unit of distance in each class.
        on_anchor = truth - seen + expected - _times(expected, unmix)
        on_scale = truth[:, :, None] / labelled[:, None] * (truth - _times(seen, unmix))[:, None, :]
        pulls = np.concatenate([(on_anchor - _times(weight, on_anchor))[:, None, :], on_scale], axis=1)
        _, author = np.unique(roster.author[sample.post], return_inverse=True)
        by_author = np.zeros((author.max() + 1, 4, len(MEASURES)))
        np.add.at(by_author, author, _times(pulls, TO_MEASURES) * weight[:, None, None])
        self._errors = np.einsum("aim,ajm->ijm", by_author, by_author)

    def steadied(self, shares: Floats, variance: Floats) -> Floats:
        """The measures of each side, drawn towards the anchor as far as its corrected shares are uncertain."""
        anchor = _on_simplex(self.anchor)
        prior = (np.diag(anchor) - np.outer(anchor, anchor)) / (PRIOR_AUTHORS + 1)
        # Shares sum to one, so the first two decide the third.
        spread = prior[:2, :2] + _covariance(variance)[:, :2, :2]
        surprise = np.linalg.solve(spread, (shares - anchor)[:, :2, None])[..., 0]
        return _times(_on_simplex(anchor + _times(surprise, prior[:2])), TO_MEASURES)

    def variance(self, shares: Floats, variance: Floats) -> Floats:
        """Of each side's corrected measures, given the part that is due to its own authors."""
        # As far as a side makes up the corpus, its noise is not magnified.
        unmagnified = _times(self._mixing, TO_MEASURES)
        plain = np.einsum("im,sij,jm->sm", unmagnified, _covariance(variance), unmagnified).clip(0)
        own = variance + self._part_of_anchor * (plain - variance)
        return own + self.sample_variance(shares - self.anchor, anchored=True)

    def sample_variance(self, distance: Floats, anchored: bool = False) -> Floats:
        """The sample's error in each measure of a distance in shares. In a difference, the anchor's cancels."""
        terms = np.column_stack([np.full(len(distance), float(anchored)), distance])
        return np.einsum("si,ijm,sj->sm", terms, self._errors, terms)


def _covariance(variance: Floats) -> Floats:
    """Of three shares, which follows from their variances because they sum to one."""
    shares = variance[:, :3]
    between = shares.sum(axis=1)[:, None, None] / 2 - shares[:, :, None] - shares[:, None, :]
    return np.where(np.eye(3, dtype=bool), shares[:, :, None], between)


def _on_simplex(shares: Floats) -> Floats:
    shares = shares.clip(0)
    return shares / shares.sum(axis=-1, keepdims=True)


def _times(rows: Floats, matrix: Floats) -> Floats:
    """A product that avoids BLAS, whose rounding depends on its threads."""
    return np.einsum("...i,ij->...j", rows, matrix)
