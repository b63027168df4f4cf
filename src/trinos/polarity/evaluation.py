"""How well probabilities match labels, and which terms the classifier leans on."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, precision_recall_fscore_support, roc_auc_score

from trinos.polarity.forms import plain_forms, stems
from trinos.polarity.model import Model
from trinos.polarity.starter_data import CLASSES
from trinos.text.tokens import Tokens

_THRESHOLDS = np.arange(101) / 100


def scores(labels: NDArray[np.int64], chances: NDArray[np.float64]) -> pa.Table:
    """A row per class, then `all`: the mean over the classes that have labels. Null where undefined."""
    predicted = chances.argmax(axis=1)
    *rates, posts = precision_recall_fscore_support(
        labels, predicted, labels=range(len(CLASSES)), zero_division=0
    )
    areas = [
        [
            area(labels == k, chances[:, k]) if 0 < count < len(labels) else np.nan
            for k, count in enumerate(posts)
        ]
        for area in (roc_auc_score, average_precision_score)
    ]
    figures = np.where(posts > 0, [*rates, *areas], np.nan)
    figures = np.column_stack([figures, figures[:, posts > 0].mean(axis=1)])
    accuracy = [np.mean((labels == k) == (predicted == k)) for k in range(len(CLASSES))]
    names = ("precision", "recall", "f1", "roc_auc", "pr_auc")
    return pa.table(
        {
            "class": [*CLASSES, "all"],
            "posts": np.append(posts, len(labels)).astype(np.int64),
            "accuracy": [*accuracy, np.mean(labels == predicted)],
            **{name: _nullable(values) for name, values in zip(names, figures, strict=True)},
        }
    )


def confusion(labels: NDArray[np.int64], chances: NDArray[np.float64]) -> pa.Table:
    size = len(CLASSES)
    posts = np.bincount(labels * size + chances.argmax(axis=1), minlength=size**2)
    return pa.table({"label": np.repeat(CLASSES, size), "predicted": np.tile(CLASSES, size), "posts": posts})


def curves(labels: NDArray[np.int64], chances: NDArray[np.float64]) -> pa.Table:
    """Points of the ROC and precision-recall curves of each class against the rest."""
    tables = []
    for k, name in enumerate(CLASSES):
        inside, outside = np.sort(chances[labels == k, k]), np.sort(chances[labels != k, k])
        hits, false_alarms = (len(side) - side.searchsorted(_THRESHOLDS) for side in (inside, outside))
        with np.errstate(invalid="ignore"):
            rates = {
                "recall": _nullable(hits / len(inside)),
                "false_positive_rate": _nullable(false_alarms / len(outside)),
                "precision": _nullable(hits / (hits + false_alarms)),
            }
        tables.append(pa.table({"class": [name] * len(_THRESHOLDS), "threshold": _THRESHOLDS, **rates}))
    return pa.concat_tables(tables)


def term_strengths(model: Model, terms: pa.Array) -> pa.Table:
    """For each spelling, the class that it points to as a post's only word, and how strongly.

    Strength is the log of the factor by which it multiplies that class's odds.
    """
    # Each term is a post, and an empty post comes first.
    alone = Tokens(np.append(0, np.arange(len(terms) + 1)), np.arange(len(terms), dtype=np.int32), terms)
    chances = model.predict(alone)
    log_odds = np.log(chances) - np.log1p(-chances)
    shifts = log_odds[1:] - log_odds[0]
    return pa.table(
        {
            "term": terms,
            "stem": stems(plain_forms(terms)),
            "class": pa.array(CLASSES).take(shifts.argmax(axis=1)),
            "strength": shifts.max(axis=1),
        }
    )


def _nullable(values: NDArray[np.float64]) -> pa.Array:
    return pa.array(values, mask=np.isnan(values))
