"""The Naive Bayes classifier."""

from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction import FeatureHasher
from sklearn.naive_bayes import MultinomialNB

from trinos.text.cleaning import fold, tokenise
from trinos.text.tokens import Tokens

CLASSES = ("negative", "neutral", "positive")


@dataclass(frozen=True)
class Model:
    bayes: MultinomialNB

    def predict(self, tokens: Tokens) -> NDArray[np.float64]:
        return softmax(_count(tokens) @ self.bayes.feature_log_prob_.T / 2 + [0, 0.1, 0], axis=1)


def starter_model() -> Model:
    rows = []
    for name in ("everyday_posts.tsv", "public_posts.tsv"):
        lines = files("trinos.polarity").joinpath("starter", name).read_text(encoding="utf-8").splitlines()
        rows += [line.split("\t") for line in lines[2:]]
    labels = [("N", "NEU", "P").index(label) for label, _ in rows]
    return Model(MultinomialNB(alpha=0.3).fit(_count(tokenise([text for _, text in rows])), labels))


def _count(tokens: Tokens) -> sparse.csr_array:
    names = [[fold(spelling)[:6]] for spelling in tokens.spellings.to_pylist()] + [[]]
    features = FeatureHasher(2**18, input_type="string", alternate_sign=False).transform(names)
    uses = (np.ones(len(tokens.ids)), tokens.ids, tokens.offsets)
    return sparse.csr_array(uses, shape=(len(tokens), len(names))) @ features
