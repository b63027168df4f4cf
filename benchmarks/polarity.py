"""The polarity classifier's accuracy and speed.

    python benchmarks/polarity.py DATA_DIR [designs] [speed] [accuracy]

DATA_DIR holds colombia_text.txt and, under labelled/, the TASS workshop's (SEPLN) files. `designs` reads
only the TASS 2020 training file, so it is the one to choose settings by.
"""

import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from nltk.stem.snowball import SpanishStemmer
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from trinos.labels.reading import read_labels
from trinos.polarity import features, forms, training
from trinos.polarity.lexicon import LONGEST_PHRASE, lexicon
from trinos.polarity.starter_data import CLASSES
from trinos.polarity.training import Trainer
from trinos.text.cleaning import clean_chunk, fold, tokenise
from trinos.text.tokens import Tokens

Labelled = tuple[list[str], np.ndarray]


def labelled(path: Path) -> Labelled:
    found = read_labels(path, {}, {})
    return found.texts, np.array([CLASSES.index(label) for label in found.labels])


def macro_f1(labels: np.ndarray, chances: np.ndarray) -> float:
    return f1_score(labels, chances.argmax(axis=1), average="macro")


def with_margin(labels: np.ndarray, chances: np.ndarray) -> str:
    draws = np.random.default_rng(0).integers(len(labels), size=(200, len(labels)))
    spread = np.std([macro_f1(labels[rows], chances[rows]) for rows in draws])
    return f"{macro_f1(labels, chances):.3f} ± {1.96 * spread:.3f}"


def accuracy(train: Labelled, data: Path) -> None:
    print("Macro-F1 with its 95% bootstrap margin: no user labels | with tass2020_train.tsv")
    models = Trainer().fit(), Trainer(*train).fit()
    for name in ("tass2020_dev.tsv", "tass_general_train.xml"):
        texts, labels = labelled(data / "labelled" / name)
        print(f"  {name:24}", " | ".join(with_margin(labels, m.predict(tokenise(texts))) for m in models))


def designs(train: Labelled, posts: list[str]) -> None:
    texts, labels = train
    everything, tokens = np.ones(len(labels), bool), tokenise(texts)
    print("Macro-F1 on tass2020_train.tsv: no user labels | cross-validated")

    def report(name: str) -> None:
        trainer = Trainer(texts, labels)
        alone = macro_f1(labels, trainer.fit(~everything).predict(tokens))
        print(f"  {name:34} {alone:.3f} | {macro_f1(labels, trainer.held_out(everything)):.3f}")

    report("as shipped")
    for name, module, setting, value in (
        ("no lexicon", training, "LEXICON_WEIGHT", 0),
        ("no starter words", training, "STARTER_WEIGHT", 0),
        ("no class bias", training, "LOG_PRIOR", (0, 0, 0)),
        ("no negation", features, "NEGATION_REACH", 0),
        ("negation to the clause's end", features, "NEGATION_REACH", 30),
        ("no discount before pero", features, "BEFORE_BUT", 1),
        ("no stems", features, "stems", lambda words: words),
    ):
        with patch.object(module, setting, value):
            report(name)

    trainer, chance = Trainer(texts, labels), np.random.default_rng(0).random(len(labels))
    for name, used in (
        ("a tenth of the labels", chance < 0.1),
        ("no neutral labels", labels != 1),
        ("negative labels, a tenth of the rest", (labels == 0) | (chance < 0.1)),
    ):
        print(f"  {name:40} | {macro_f1(labels, trainer.held_out(used)):.3f}")

    starter = Trainer().fit()
    emoji = {
        word: score for word, score in lexicon().words.items() if not word[0].isalnum() and abs(score) > 1
    }
    moods = np.array(
        [sum(emoji.get(token, 0) for token in text.split()) for text in tokenise(posts).join().tolist()]
    )
    for name, source, guesses, sure in (
        ("self-training on the same posts", texts, *_confident(starter.predict(tokens))),
        ("self-training on Colombian posts", posts, *_confident(starter.predict(tokenise(posts)))),
        ("Colombian posts labelled by emoji", posts, 1 + np.sign(moods).astype(int), moods != 0),
    ):
        model = Trainer([text for text, keep in zip(source, sure, strict=True) if keep], guesses[sure]).fit()
        print(f"  {name:34} {macro_f1(labels, model.predict(tokens)):.3f}")

    stem, words = cache(SpanishStemmer().stem), CountVectorizer().build_analyzer()
    plain = make_pipeline(CountVectorizer(analyzer=lambda text: [*map(stem, words(text))]), MultinomialNB())
    plain_f1 = macro_f1(labels, cross_val_predict(plain, texts, labels, method="predict_proba"))
    print(f"  {'stems and MultinomialNB alone':40} | {plain_f1:.3f}")


def _confident(chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return chances.argmax(axis=1), chances.max(axis=1) > 0.6


@cache
def _read_token(token: str) -> tuple[str, str]:
    form = fold(token).lstrip("#")[: forms.LONGEST_WORD]
    return form, re.sub(forms.ENDING, r"\1", re.sub(forms.PRONOUN, r"\1", form))


def post_features(clean_text: str) -> dict[str, float]:
    """The classifier's features, post by post, as a scikit-learn user would write them, with words cached."""
    read = [_read_token(token) for token in clean_text.split()]
    words, stems = [form for form, _ in read], [stem for _, stem in read]
    phrases, scores = lexicon().phrases, lexicon().words
    found, negative, positive, reach, phrase_end = [], 0.0, 0.0, 0, 0
    last_but = len(words) - words[::-1].index("pero") - 1 if "pero" in words else 0
    for at, word in enumerate(words):
        score = scores.get(word, 0) if at >= phrase_end else 0
        if word in _phrase_starts() and at >= phrase_end:
            for end in range(min(at + LONGEST_PHRASE, len(words)), at + 1, -1):
                if (phrase := tuple(words[at:end])) in phrases:
                    score, phrase_end = phrases[phrase], end
                    break
        reach = 0 if word in _CLAUSE_ENDS else reach
        negated = reach > 0 and word.isalnum()
        reach = features.NEGATION_REACH if word in _NEGATORS and at >= phrase_end else reach - 1
        found.append("~" + stems[at] if negated else stems[at])
        if score:
            score = features.NEGATED_PRAISE * max(score, 0) if negated else score
            score *= features.BEFORE_BUT if at < last_but else 1
            negative, positive = negative + max(-score, 0), positive + max(score, 0)
    found += map(" ".join, pairwise(["", *stems, ""]))
    scale = (len(words) + 1) ** -0.5
    counts = {name: count * scale for name, count in Counter(found).items()}
    return counts | {"[negative]": negative**0.5, "[positive]": positive**0.5, "[constant]": 1}


_NEGATORS, _CLAUSE_ENDS = set(features.NEGATORS), set(features.CLAUSE_ENDS)


@cache
def _phrase_starts() -> set[str]:
    return {phrase[0] for phrase in lexicon().phrases}


def speed(train: Labelled, posts: list[str]) -> None:
    model = Trainer(*train).fit()
    extract = FunctionTransformer(lambda texts: map(post_features, texts))
    peer = make_pipeline(extract, DictVectorizer(), MultinomialNB())
    peer.fit(tokenise(train[0]).join().tolist(), train[1])
    clean = tokenise(posts).join()
    clean_list = clean.tolist()

    ours = np.concatenate([block.moods for block in model.vocabulary.describe(Tokens.split(clean[:5000]))])
    theirs = [[row["[negative]"], row["[positive]"], 1] for row in map(post_features, clean_list[:5000])]
    print(f"The lexicon's totals agree in {np.isclose(ours, theirs).all(axis=1).mean():.1%} of posts.")

    print(f"Posts a CPU second on {len(posts):,} distinct posts, best of 3: Trinos | scikit-learn pipeline")
    for name, run, run_peer in (
        (
            "from clean text",
            lambda: model.predict(Tokens.split(clean)),
            lambda: peer.predict_proba(clean_list),
        ),
        (
            "from raw text, both with Trinos's cleaner",
            lambda: model.predict(tokenise(posts)),
            lambda: peer.predict_proba(tokenise(posts).join().tolist()),
        ),
    ):
        times = np.min([[_cpu_seconds(run), _cpu_seconds(run_peer)] for _ in range(3)], axis=0)
        rates = len(posts) / times
        print(f"  {name:42} {rates[0]:9,.0f} | {rates[1]:7,.0f}   {rates[0] / rates[1]:.1f} times")


def _cpu_seconds(run: Callable[[], object]) -> float:
    clean_chunk.cache_clear()
    _read_token.cache_clear()
    start = time.process_time()
    run()
    return time.process_time() - start


if __name__ == "__main__":
    folder, parts = Path(sys.argv[1]), sys.argv[2:] or ["designs", "speed", "accuracy"]
    training_set = labelled(folder / "labelled" / "tass2020_train.tsv")
    unlabelled = (folder / "colombia_text.txt").read_text(encoding="utf-8").rstrip("\n").split("\n")
    if "designs" in parts:
        designs(training_set, unlabelled)
    if "speed" in parts:
        speed(training_set, unlabelled)
    if "accuracy" in parts:
        accuracy(training_set, folder)
