import random
from collections import Counter

import numpy as np
import pytest
from gensim.models.phrases import Phrases

from trinos.text.cleaning import tokenise
from trinos.text.lemmas import read_spellings
from trinos.text.phrases import MIN_NPMI, MIN_USES
from trinos.text.terms import MIN_POSTS, CorpusTerms, count_terms
from trinos.text.usage import Usage


def totals(counted):
    return dict(zip(counted.terms, np.asarray(counted.counts.sum(axis=0)).ravel().tolist(), strict=True))


def corpus(texts, stems_only=False, stop_words=()):
    tokens = tokenise(texts)
    return CorpusTerms(
        tokens, read_spellings(tokens.spellings.to_pylist(), stems_only=stems_only), stop_words
    )


def terms_of(*texts, **options):
    counted = corpus(list(texts) * MIN_POSTS, **options).for_topics()
    return {term: uses // MIN_POSTS for term, uses in totals(counted).items()}


def test_forms_of_a_word_are_one_term():
    assert terms_of("vacuna", "las vacunas", "mujer", "mujeres", "votamos", "votar") == {
        "vacuna": 2,
        "mujer": 2,
        "votar": 2,
    }


def test_accents_are_ignored_for_matching_and_kept_for_showing():
    assert terms_of("medellin", "medellin", "Medellín", "#medellin", "educacion", "educación") == {
        "medellín": 4,
        "educación": 2,
    }


def test_accents_that_change_the_word_keep_it_apart():
    assert terms_of("paro", "paró", "caña", "cana") == {"paro": 1, "paró": 1, "caña": 1, "cana": 1}


def test_unknown_words_group_by_stem_under_their_commonest_spelling():
    assert terms_of("transmilenios", "transmilenio", "transmilenio") == {"transmilenio": 3}


def test_stems_for_all_words_by_a_setting():
    assert terms_of("trabajo", "trabajo", "trabajamos", stems_only=True) == {"trabajo": 3}


def test_the_stop_list_keeps_subjects_and_drops_chatter():
    text = "jajaja el estado, no, trabajo, empleo, la verdad, un acuerdo parce, estamos xq @alguien 2021 😀"
    assert set(terms_of(text)) == {"estado", "trabajo", "empleo", "verdad", "acuerdo"}


def test_users_can_stop_more_words():
    assert set(terms_of("Bogotá, buses, lluvia", stop_words=["BOGOTA", "bus"])) == {"lluvia"}


def test_a_phrase_is_shown_as_people_write_it():
    texts = ["los derechos humanos", "el paro nacional", "sol, mar, río, pan, café, tren"] * MIN_USES
    assert {"derechos_humanos", "paro_nacional"} <= set(count_terms(texts).terms)


def test_words_that_only_meet_across_posts_or_punctuation_are_no_phrase():
    assert count_terms(["paro", "nacional", "paro, nacional"] * 20).terms == ["nacional", "paro"]


def test_phrases_are_the_ones_that_gensim_finds_and_joins():
    chance = random.Random(1)
    words = [f"x{number}z" for number in range(40)]
    pieces = [[word] for word in words] + [words[0:2], words[1:3], words[0:4], words[5:7]] * 3
    posts = [[word for piece in chance.sample(pieces, 3) for word in piece] for _ in range(1500)]
    posts = [post for post in posts if len(set(post)) == len(post)]
    model = Phrases(posts, min_count=MIN_USES, threshold=MIN_NPMI, scoring="npmi")
    expected = Counter(term for post in posts for term in model[post])
    assert sum("_" in term for term in expected) >= 3
    assert totals(count_terms([" ".join(post) for post in posts])) == expected


def test_the_order_of_posts_changes_nothing():
    texts = ["vacunas, Cúcuta", "vacuna, cucuta", "#Cucuta paro nacional", "", "😀"] * MIN_USES
    forward, backward = count_terms(texts), count_terms(texts[::-1])
    assert forward.terms == backward.terms
    assert (forward.counts != backward.counts[::-1]).nnz == 0


@pytest.mark.parametrize("batch", [2, 1000])
def test_words_bigrams_and_hashtags_are_counted_apart_in_batches_of_any_size(monkeypatch, batch):
    monkeypatch.setattr("trinos.text.tokens.BATCH", batch)
    terms = corpus(["buses llenos #Bogotá #marcha", "", "#bogota #marchas bus"] * MIN_POSTS)
    assert totals(terms.words()) == {"bus": 10, "llenos": 5}
    assert totals(terms.bigrams()) == {"buses llenos": 5}
    assert totals(terms.hashtags()) == {"#bogotá": 10, "#marcha": 5, "#marchas": 5}


def test_a_corpus_with_no_words_has_no_terms():
    assert count_terms(["😀", "", "de la"]).counts.shape == (3, 0)


@pytest.mark.parametrize("units", [1, 1000])
def test_usage_counts_posts_and_authors_once_each(monkeypatch, units):
    monkeypatch.setattr("trinos.text.usage._UNITS", units)
    counted = count_terms(["bus, bus", "bus", "bus", "bus", "bus"])
    usage = Usage(np.array([0, 0, 0, 1, 1]), np.array([7, 7, 8, 7, 7]))
    assert usage.of(counted).to_pylist() == [
        {"cell": 0, "term": "bus", "posts": 3, "authors": 2},
        {"cell": 1, "term": "bus", "posts": 2, "authors": 1},
    ]
