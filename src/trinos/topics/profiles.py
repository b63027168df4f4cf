"""Topics as their heaviest terms, which is how they are shown and how they are recognised later."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from trinos.topics.inference import Fitted, token_counts
from trinos.topics.ranking import distinctive_terms, top_terms

Profile = dict[str, float]  # A topic's tokens of each term, the heaviest first.

_PROFILE_TERMS = 50
_LABEL_TERMS = 3
_LEAST_TOKENS = 0.5  # With fewer, a term's weight is only the prior.


def profile_topics(model: Fitted, terms: Sequence[str]) -> list[Profile]:
    return [
        {terms[column]: tokens[column] for column in ranked if tokens[column] >= _LEAST_TOKENS}
        for tokens, ranked in zip(
            token_counts(model), top_terms(model.components_, _PROFILE_TERMS), strict=True
        )
    ]


def tabulate(
    profiles: Sequence[Profile], parts: Callable[[str], Sequence[str]] = lambda term: [term]
) -> tuple[NDArray[np.float64], list[str]]:
    """Tokens by (topic, part), and the parts. A term counts towards each of its `parts`."""
    tallies = [Counter[str]() for _ in profiles]
    for tally, profile in zip(tallies, profiles, strict=True):
        for term, tokens in profile.items():
            tally.update(dict.fromkeys(parts(term), tokens))
    columns = sorted(set().union(*tallies))
    return np.array([[tally[part] for part in columns] for tally in tallies], float), columns


def default_labels(
    model: Fitted, terms: Sequence[str], public: NDArray[np.bool_], ids: list[int], taken: Collection[str]
) -> list[str]:
    """Each topic's most distinctive `public` terms. No two labels have the same ones, and none is `taken`."""
    usable = (token_counts(model) >= _LEAST_TOKENS) & public
    ranked = distinctive_terms(model.components_, _PROFILE_TERMS)
    used = {frozenset(label.split(", ")) for label in taken}
    labels = {}
    for topic in np.argsort(ids):
        words = [terms[column] for column in ranked[topic] if usable[topic, column]]
        options = (words[:length] for length in range(_LABEL_TERMS, 2 * _LABEL_TERMS + 1))
        chosen = next((option for option in options if frozenset(option) not in used), [])
        used.add(frozenset(chosen))
        labels[topic] = ", ".join(chosen) or f"Topic {ids[topic]}"
    return [labels[topic] for topic in range(len(ids))]
