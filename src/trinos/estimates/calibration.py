"""Correcting polarity shares with a labelled random sample of the same posts.

1. A logistic regression on the sample recalibrates the classifier's probabilities into scores.
2. Row k of `mixing` is the mean score of the sample's posts of class k. If a class reads alike everywhere,
   a cell's mean score is its true shares times `mixing`, so the inverse turns scores into shares.
3. That inverse magnifies errors, so it is applied only to a cell's distance from the corpus. The corpus's
   own shares, the anchor, come straight from the labels.
4. Where the labels show that a class does not read alike in all months or cities, each gets an offset.

After the first step all is linear. Each post thus gets a corrected value that is averaged like a counted
one, and each label's pull on the result is known in closed form.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from trinos.estimates.intervals import variance_of_mean
from trinos.estimates.misfit import group_offsets
from trinos.estimates.roster import Floats, Numbers, Roster
from trinos.polarity.starter_data import CLASSES

MEASURES = (*CLASSES, "net")
# From three shares to the measures. Net is moved onto the scale of a share, (1 + net) / 2.
TO_MEASURES: Floats = np.array([[1, 0, 0, 0], [0, 1, 0, 0.5], [0, 0, 1, 1]])

# With less, the errors of the correction are too far from normal for the intervals to hold.
MIN_LABELS, MIN_CLASS_LABELS, MIN_SIGNAL = 100, 15, 8
# Cells are expected to differ from the corpus as samples of this many authors do: about 12 points a share.
PRIOR_AUTHORS = 15


class UnusableSample(Exception):
    """The sample cannot calibrate. The message says why."""


@dataclass(frozen=True)
class Sample:
    post: Numbers
    label: Numbers  # a place in CLASSES
    weight: Floats

    def check(self) -> None:
        """Refuse a sample that is too small or too lopsided."""
        size, counts = len(self.label), np.bincount(self.label, minlength=len(CLASSES))
        if not size:
            raise UnusableSample("no sample of your posts has been labelled")
        if size < MIN_LABELS:
            raise UnusableSample(f"the sample has {size} of the {MIN_LABELS} labels needed")
        if counts.min() < MIN_CLASS_LABELS:
            rarest = CLASSES[counts.argmin()]
            raise UnusableSample(
                f"the sample has {counts.min()} of the {MIN_CLASS_LABELS} {rarest} labels needed"
            )


class Calibration:
    """`corrected` holds each post's measures, whose mean over authors estimates the true ones.

    Args:
        chances: Each post's probability of each class, out of fold for those in the sample.
        sample: One that has passed its check.
        groupings: Ways to group the cells, such as by month and by city, each as a number for every cell.
    """

    def __init__(self, roster: Roster, chances: Floats, sample: Sample, groupings: Sequence[Numbers]) -> None:
        weight = sample.weight / sample.weight.sum()
        truth: Floats = np.eye(3)[sample.label]
        effective_size = 1 / (weight**2).sum()
        fit = LogisticRegression(C=10).fit(chances[sample.post], sample.label, weight * effective_size)
        scores: Floats = np.exp(_times(chances, fit.coef_.T) + fit.intercept_)
        scores /= _times(scores, np.ones((3, 1)))

        seen, labelled = scores[sample.post], _times(weight, truth)
        self._mixing = _times(truth.T * weight, seen) / labelled[:, None]
        # The eigenvalues are the parts of the labels' variance that the scores explain.
        if effective_size * np.linalg.eigvals(self._mixing).real.min() < MIN_SIGNAL:
            raise UnusableSample("the classifier tells the sample's three classes apart too weakly")
        self.corrected = _times(scores, np.linalg.solve(self._mixing, TO_MEASURES).astype(float))
        moments = roster.own_means(self.corrected).moments

        # Each label stands for its own cell, so a sample drawn before other months came still holds.
        self._roster, self._cell, self._weight = roster, roster.cell[sample.post], weight
        unmixed = moments.mean[self._cell]
        # What each label says of its cell without the inverse: the mean score, plus the label's surprise.
        direct = _times(truth - seen + _times(unmixed[:, :3], self._mixing), TO_MEASURES)
        shift = _times(weight, direct - unmixed)
        self._anchor = _times(weight, direct)[:3]
        self._part_of_anchor = roster.share_of(sample.post, weight)[:, None]

        # How each label pulls the anchor, and the correction of a unit of distance in each class.
        residual = direct - unmixed - shift
        missed = _times(truth, TO_MEASURES) - self.corrected[sample.post]
        pulls = np.concatenate([residual[:, None], (truth / labelled)[:, :, None] * missed[:, None]], axis=1)
        _, author = np.unique(roster.author[sample.post], return_inverse=True)
        by_author = _sum_by(author, pulls * weight[:, None, None])
        self._errors = np.einsum("aim,ajm->ijm", by_author, by_author)
        self.corrected += shift

        # For each grouping with offsets: each side's share of each group, and the offsets' variance.
        self._offsets: list[tuple[Floats, Floats]] = []
        label_noise = _times(weight, _times(truth - seen, TO_MEASURES) ** 2)
        distance = (unmixed + shift)[:, :3] - self._anchor
        for group in groupings:
            residual -= self._offset(group, residual, label_noise, variance_of_mean(moments), distance)

    def steadied(self, shares: Floats, variance: Floats) -> Floats:
        """Each side's measures, drawn towards the anchor as far as its corrected shares are uncertain."""
        anchor = _on_simplex(self._anchor)
        prior: Floats = (np.diag(anchor) - np.outer(anchor, anchor)) / (PRIOR_AUTHORS + 1)
        # Shares sum to one, so the first two decide the third.
        spread = prior + _covariance(variance + self._offset_variance())
        surprise = np.linalg.solve(spread[:, :2, :2], (shares - anchor)[:, :2, None])[..., 0]
        return _times(_on_simplex(anchor + _times(surprise.astype(float), prior[:2])), TO_MEASURES)

    def variance(self, shares: Floats, variance: Floats) -> Floats:
        """Of each side's corrected measures, given the part that is due to its own authors."""
        # As far as a side makes up the corpus, its noise is not magnified.
        unmagnified = _times(self._mixing, TO_MEASURES)
        plain = np.einsum("im,sij,jm->sm", unmagnified, _covariance(variance), unmagnified).clip(0)
        own = variance + self._part_of_anchor * (plain - variance)
        return own + self._sample_variance(1, shares - self._anchor) + self._offset_variance()

    def pair_variance(self, shares: Floats) -> Floats:
        """The sample's part in the variance of each pair's difference, where the anchor's error cancels."""
        first, second = self._roster.first, self._roster.second
        offsets = sum(_times((part[first] - part[second]) ** 2, error) for part, error in self._offsets)
        return self._sample_variance(0, shares[first] - shares[second]) + offsets

    def _sample_variance(self, anchors: float, distance: Floats) -> Floats:
        terms = np.column_stack([np.full(len(distance), anchors), distance])
        return np.einsum("si,ijm,sj->sm", terms, self._errors, terms)

    def _offset_variance(self) -> Floats | float:
        return sum(_times(part**2, error) for part, error in self._offsets)

    def _offset(
        self, group: Numbers, residual: Floats, label_noise: Floats, cell_noise: Floats, distance: Floats
    ) -> Floats | float:
        """Move each group's posts as far as its labels call for, and say how far each label moved."""
        own, groups = group[self._cell], group.max() + 1
        size = _sum_by(own, self._weight, groups)
        weight = (self._weight / size[own])[:, None]
        cell_weight = _sum_by(self._cell, weight)[self._cell]
        noise = _sum_by(own, weight * (weight * label_noise + cell_weight * cell_noise[self._cell]), groups)
        noise += self._sample_variance(0, _sum_by(own, weight * distance, groups))
        noise[size == 0] = np.inf
        found = group_offsets(_sum_by(own, weight * residual, groups), noise)
        if found is None:
            return 0
        offset, error = found
        of_post = group[self._roster.cell]
        self.corrected += offset[of_post]
        self._offsets.append(
            (self._roster.own_means(sparse.eye_array(groups, format="csr")[of_post]).moments.mean, error)
        )
        return offset[own]


def _sum_by(key: Numbers, values: Floats, length: int = 0) -> Floats:
    sums = np.zeros((max(length, key.max() + 1), *values.shape[1:]))
    np.add.at(sums, key, values)
    return sums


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
