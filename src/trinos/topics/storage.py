"""A published topic model's file: plain arrays, which the next run starts from."""

import json
import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from trinos.topics.inference import Fitted
from trinos.topics.methods import Lda

FORMAT = 1


@dataclass(frozen=True)
class Stored:
    model: Fitted
    topic_ids: list[int]
    terms: list[str]
    post_keys: NDArray[np.uint32]  # A short hash of each post that it learned from.
    recipe: str  # The settings that shaped it.
    patience: int  # How many more posts may come or go before a full sweep is due.


def save_topics(stored: Stored, path: Path) -> None:
    """The file appears whole or not at all. One writer at a time."""
    model, partial = stored.model, path.with_suffix(".partial")
    cells = np.flatnonzero(model.components_ != model.topic_word_prior_)
    facts = {name: getattr(stored, name) for name in ("topic_ids", "terms", "recipe", "patience")}
    path.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("wb") as file:
        np.savez(
            file,
            allow_pickle=False,
            format=FORMAT,
            facts=json.dumps(facts, ensure_ascii=False).encode(),
            cells=cells,
            weights=model.components_.flat[cells],
            alpha=model.doc_topic_prior_,
            eta=model.topic_word_prior_,
            post_keys=stored.post_keys,
        )
        file.flush()
        os.fsync(file)
    partial.replace(path)


def load_topics(path: Path) -> Stored | None:
    """None if the file is missing, damaged or of another format."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            if arrays["format"] != FORMAT:
                return None
            facts, eta = json.loads(arrays["facts"].item()), float(arrays["eta"])
            components = np.full((len(facts["topic_ids"]), len(facts["terms"])), eta)
            components.flat[arrays["cells"]] = arrays["weights"]
            return Stored(Lda(components, arrays["alpha"], eta), post_keys=arrays["post_keys"], **facts)
    except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return None
