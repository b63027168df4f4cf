"""A trained classifier, and its file."""

import hashlib
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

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
    """Replace the file in one step. One writer at a time."""
    path.parent.mkdir(exist_ok=True)
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        weights = {"word_weights": model.word_weights, "mood_weights": model.mood_weights}
        np.savez(file, allow_pickle=False, version=_version(), **vars(model.vocabulary), **weights)
    partial.replace(path)


def load_model(path: Path) -> Model | None:
    """None if the file is missing, damaged or from another version: it can be made again from the labels."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            if arrays["version"] != _version():
                return None
            vocabulary = Vocabulary(arrays["stems"], arrays["pairs"], arrays["names"])
            return Model(vocabulary, arrays["word_weights"], arrays["mood_weights"])
    except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile):
        return None


@cache
def _version() -> str:
    """Weights mean nothing beside other features, so the version covers the code and data behind them."""
    folder = Path(__file__).parent
    sources = sorted(
        [*folder.glob("*.py"), *folder.glob("starter/*"), folder.parent / "text" / "cleaning.py"]
    )
    return f"{FORMAT}-{hashlib.sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:12]}"
