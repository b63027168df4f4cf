"""A published topic model's file: plain arrays, which the next run starts from."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from trinos.array_files import read_arrays, write_arrays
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
    model = stored.model
    cells = np.flatnonzero(model.components_ != model.topic_word_prior_)
    facts = {name: getattr(stored, name) for name in ("topic_ids", "terms", "recipe", "patience")}
    write_arrays(
        path,
        format=FORMAT,
        facts=json.dumps(facts, ensure_ascii=False).encode(),
        cells=cells,
        weights=model.components_.flat[cells],
        alpha=model.doc_topic_prior_,
        eta=model.topic_word_prior_,
        post_keys=stored.post_keys,
    )


def load_topics(path: Path) -> Stored | None:
    """None if the file is missing, damaged or of another format."""
    arrays = read_arrays(path)
    try:
        if arrays["format"] != FORMAT:
            return None
        facts, eta = json.loads(arrays["facts"].item()), float(arrays["eta"])
        components = np.full((len(facts["topic_ids"]), len(facts["terms"])), eta)
        components.flat[arrays["cells"]] = arrays["weights"]
        return Stored(Lda(components, arrays["alpha"], eta), post_keys=arrays["post_keys"], **facts)
    except KeyError:
        return None
