from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from labelling import CUES, invented
from sklearn.naive_bayes import MultinomialNB

from trinos.labels.reading import read_labels
from trinos.polarity import training
from trinos.polarity.evaluation import confusion, curves, scores
from trinos.polarity.folds import assign_folds
from trinos.polarity.lexicon import LONGEST_PHRASE, lexicon
from trinos.polarity.model import load_model, save_model
from trinos.polarity.starter_data import CLASSES, starter_lexicon, starter_posts
from trinos.polarity.training import Trainer
from trinos.text.cleaning import tokenise


@pytest.fixture(scope="module")
def model():
    return Trainer(names=["Cali", "Bello"]).fit()


def said(model, *texts):
    return [CLASSES[k] for k in model.predict(tokenise(texts)).argmax(axis=1)]


def trainer_of(rows, **options):
    return Trainer([text for text, _ in rows], [CLASSES.index(label) for _, label in rows], **options)


@pytest.mark.parametrize(
    ("label", "texts"),
    [
        ("positive", ["qué chimba de concierto", "EXCELENTEEE", "😍", "#feliz", "unas playas maravillosas"]),
        ("negative", ["pesimo servicio", "no me gusta", "no es bueno", "😡", "bonito, pero una estafa"]),
        ("neutral", ["", "xyzzy", "@alguien https://example.org/a", "... , .", "la reunión es a las 3"]),
        (
            "neutral",
            ["I'm at Parque Central in Cali", "en Bello, Antioquia", "porque", "Uribe", "Petro", "Santos"],
        ),
    ],
)
def test_plain_cases(model, label, texts):
    assert said(model, *texts) == [label] * len(texts)


@pytest.mark.parametrize(
    ("text", "negative", "positive"),
    [
        ("odio", 3, 0),
        ("feliz feliz odio", 3, 6),
        ("maravillosas", 0, 3),
        ("no estoy feliz", 1.5, 0),
        ("no , feliz", 0, 3),
        ("no xa xb xc feliz", 0, 3),
        ("sin odio", 0, 0),
        ("no ❤", 0, 3),
        ("feliz pero odio", 3, 1.5),
        ("el mejor día", 0, 3),
        ("no aguanto feliz", 2, 3),
    ],
)
def test_lexicon_totals(model, text, negative, positive):
    # The posts on either side must not reach into it.
    [features] = model.vocabulary.describe(tokenise(["el no", text, "pero aguanto"]))
    assert features.moods[1] ** 2 == pytest.approx([negative, positive, 1])


def test_every_lexicon_entry_survives_cleaning():
    # An emoticon that the cleaner reads as "." would give its score to every full stop.
    entries, entry_scores = starter_lexicon()
    assert tokenise(entries).join().to_pylist() == entries
    assert len(set(entries)) == len(entries)
    assert set(entry_scores) <= set(range(-3, 4))
    assert max(map(len, lexicon().phrases)) <= LONGEST_PHRASE


def test_starter_posts_are_many_distinct_and_balanced():
    texts, labels = starter_posts()
    assert len(set(texts)) == len(texts) > 3000
    assert min(Counter(labels).values()) > 0.3 * len(texts)


_WORDS = ["no", "pero", "el", "mejor", "día", "aguanto", "feliz", "odio", ",", "😡", "Cali"]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(_WORDS) | st.text(max_size=5), max_size=8).map(" ".join), max_size=6)
)
def test_a_post_gets_the_same_probabilities_in_any_company(model, texts):
    together = model.predict(tokenise(texts))
    in_blocks = [
        row for block in model.vocabulary.describe(tokenise(texts), block=2) for row in model.weigh(block)
    ]
    assert together.tolist() == np.array(in_blocks).tolist()
    assert together.tolist() == [model.predict(tokenise([text]))[0].tolist() for text in texts]
    assert together.sum(axis=1) == pytest.approx(1)


def test_what_labels_add_is_scikit_learns_naive_bayes():
    rows = invented(60)
    trainer = trainer_of(rows)
    with_labels, without = trainer.fit(), trainer.fit(np.zeros(60, bool))
    [features] = without.vocabulary.describe(tokenise([text for text, _ in rows]))
    bayes = MultinomialNB(alpha=training.SMOOTHING).fit(features.words, trainer.labels)
    added = np.log(with_labels.weigh(features) / without.weigh(features))
    tempering = np.diff(added) / np.diff(bayes.predict_log_proba(features.words))
    assert tempering == pytest.approx(tempering[0, 0])
    assert tempering[0, 0] > training.LABELS_WEIGHT  # These labels have earned more than the usual weight.


@pytest.mark.parametrize("classes", [("negative", "positive"), ("negative",) * 20 + ("neutral", "positive")])
def test_two_class_and_skewed_labels_leave_the_other_classes_alive(classes):
    learned = trainer_of(invented(660, classes=classes)).fit()
    assert said(learned, CUES["negative"], CUES["positive"]) == ["negative", "positive"]
    assert said(learned, "la reunión es a las 3", "xyzzy", "excelente") == ["neutral", "neutral", "positive"]


def test_a_city_takes_no_mood_from_labels():
    rows = [
        (f"{text} Santa Marta #Cúcuta" if label == "negative" else text, label)
        for text, label in invented(90)
    ]
    assert said(trainer_of(rows).fit(), "cucuta") == ["negative"]
    chances = trainer_of(rows, names=["Cúcuta"]).fit().predict(tokenise(["cucuta", "xyzzy"]))
    assert chances[0].tolist() == chances[1].tolist()


def test_near_copies_share_a_fold_in_any_order():
    originals = [f"{text} de la ciudad" for text, _ in invented(100)]
    changes = [
        "RT @x: {}!! 😡 https://example.org/a",
        "{} parce",
        "{} #uno #dos #tres",
        "miren esto ya: {} 12",
    ]
    texts = [change.format(text) for text in originals for change in ["{}", *changes]]
    folds = assign_folds(tokenise(texts))
    assert not np.ptp(folds.reshape(100, -1), axis=1).any()
    assert np.bincount(folds).min() > 40
    assert assign_folds(tokenise(texts[::-1])).tolist() == folds[::-1].tolist()


def test_copies_of_random_labels_earn_nothing_when_held_out():
    chance = np.random.default_rng(0)
    rows = [(text.partition(" ")[2], chance.choice(CLASSES)) for text, _ in invented(200)]
    trainer = trainer_of([(text + end, label) for text, label in rows for end in ("", " ya", "!", " hoy")])
    assert np.mean(trainer.held_out(np.ones(800, bool)).argmax(axis=1) == trainer.labels) < 0.42


def test_the_model_file_round_trips_and_any_damage_is_noticed(model, tmp_path):
    path, tokens = tmp_path / "polarity.npz", tokenise(["no me gusta Bello", "feliz día"])
    save_model(model, path)
    assert load_model(path).predict(tokens).tolist() == model.predict(tokens).tolist()
    whole = path.read_bytes()
    middle = len(whole) // 2
    for damaged in (
        b"",
        whole[:3],
        whole[:middle],
        whole[:-30],
        whole[:middle] + b"x" * 9 + whole[middle + 9 :],
    ):
        path.write_bytes(damaged)
        assert load_model(path) is None
    save_model(model, path)
    with np.load(path, allow_pickle=False) as file:
        arrays = dict(file)
    np.savez(path, **arrays | {"version": "2-0"})
    assert load_model(path) is None


def test_scores_by_hand():
    labels = np.array([0, 0, 2, 2])
    chances = np.array([[0.8, 0.1, 0.1], [0.3, 0.6, 0.1], [0.1, 0.1, 0.8], [0.5, 0.1, 0.4]])
    negative, neutral, positive, overall = scores(labels, chances).to_pylist()
    assert (negative["precision"], negative["recall"], negative["roc_auc"]) == (0.5, 0.5, 0.75)
    assert (neutral["posts"], neutral["f1"], neutral["roc_auc"]) == (0, None, None)
    assert (positive["precision"], positive["pr_auc"]) == (1, 1)
    assert (overall["accuracy"], overall["f1"]) == pytest.approx((0.5, (1 / 2 + 2 / 3) / 2))
    assert confusion(labels, chances)["posts"].to_pylist() == [1, 1, 0, 0, 0, 0, 1, 0, 1]
    point = curves(labels, chances).to_pylist()[30]
    assert list(point.values()) == pytest.approx(["negative", 0.3, 1, 0.5, 2 / 3])


def test_accuracy_on_tass(real_data):
    found = read_labels(real_data / "labelled" / "tass2020_train.tsv", {}, {})
    trainer = trainer_of(list(zip(found.texts, found.labels, strict=True)))
    for learns, floor in ((False, 0.61), (True, 0.63)):
        chances = trainer.held_out(np.full(len(found.labels), learns))
        assert scores(trainer.labels, chances)["f1"][-1].as_py() > floor
