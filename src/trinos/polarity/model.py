"""A trained classifier, and its file."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from trinos.array_files import read_arrays, write_arrays
from trinos.polarity.features import Features, Vocabulary
from trinos.polarity.starter_data import CLASSES
from trinos.text.tokens import Tokens

FORMAT = 1


@dataclass(frozen=True)
class Model:
    """Naive Bayes in its linear form: each feature adds its log-likelihood to each class."""

    vocabulary: Vocabulary
    word_weights: NDArray[np.float64]  # (word features, classes)
    mood_weights: NDArray[np.float64]  # (mood features, classes)

    def predict(self, tokens: Tokens) -> NDArray[np.float64]:
        """Each post's probability of each of CLASSES."""
        blocks = map(self.weigh, self.vocabulary.describe(tokens))
        return np.concatenate([np.zeros((0, len(CLASSES))), *blocks])

    def weigh(self, features: Features) -> NDArray[np.float64]:
        scores = self.score(features)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def score(self, features: Features) -> NDArray[np.float64]:
        # Not through BLAS, whose rounding depends on a row's place in the block.
        return features.words @ self.word_weights + np.einsum("pf,fc->pc", features.moods, self.mood_weights)


def save_model(model: Model, path: Path) -> None:
    weights = {"word_weights": model.word_weights, "mood_weights": model.mood_weights}
    write_arrays(path, version=_version(), **vars(model.vocabulary), **weights)


def load_model(path: Path) -> Model | None:
    """None if the file is missing, damaged or from another version: it can be made again from the labels."""
    arrays = read_arrays(path)
    try:
        if arrays["version"] != _version():
            return None
        vocabulary = Vocabulary(arrays["stems"], arrays["pairs"], arrays["names"])
        return Model(vocabulary, arrays["word_weights"], arrays["mood_weights"])
    except KeyError:
        return None


@cache
def _version() -> str:
    """Weights mean nothing beside other features, so the version covers the code and data behind them."""
    folder = Path(__file__).parent
    sources = sorted(
        [*folder.glob("*.py"), *folder.glob("starter/*"), folder.parent / "text" / "cleaning.py"]
    )
    return f"{FORMAT}-{hashlib.sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:12]}"
