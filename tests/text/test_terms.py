import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from gensim.models.phrases import Phrases
from nltk.stem.snowball import SpanishStemmer

from trinos.text.cleaning import tokenise
from trinos.text.lemmas import read_spellings
from trinos.text.phrases import MIN_NPMI, MIN_USES
from trinos.text.stems import stem
from trinos.text.terms import MIN_POSTS, CorpusTerms, count_terms, hashtags
from trinos.text.usage import Usage


def totals(counted):
    return dict(zip(counted.spellings.to_pylist(), counted.uses().tolist(), strict=True))


def read(texts, stems_only=False):
    tokens = tokenise(texts)
    return tokens, read_spellings(tokens.spellings.to_pylist(), stems_only=stems_only)


def corpus(texts, stems_only=False, stop_words=()):
    return CorpusTerms(*read(texts, stems_only), stop_words)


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
    assert totals(corpus([" ".join(post) for post in posts]).for_topics()) == expected


def test_the_order_of_posts_changes_nothing():
    texts = ["vacunas, Cúcuta", "vacuna, cucuta", "#Cucuta paro nacional", "", "😀"] * MIN_USES
    forward, backward = count_terms(texts), count_terms(texts[::-1])
    assert forward.terms == backward.terms
    assert (forward.counts != backward.counts[::-1]).nnz == 0


@pytest.mark.parametrize("batch", [2, 1000])
def test_words_bigrams_and_hashtags_are_counted_apart_in_batches_of_any_size(monkeypatch, batch):
    monkeypatch.setattr("trinos.text.tokens.BATCH", batch)
    texts = ["buses llenos #Bogotá #marcha", "", "#bogota #marchas bus"] * MIN_POSTS
    terms = corpus(texts)
    assert totals(terms.words()) == {"bus": 10, "llenos": 5}
    assert totals(terms.bigrams()) == {"buses llenos": 5}
    assert totals(hashtags(*read(texts))) == {"#bogotá": 10, "#marcha": 5, "#marchas": 5}


def test_a_corpus_with_no_words_has_no_terms():
    assert count_terms(["😀", "", "de la"]).counts.shape == (3, 0)


def test_usage_counts_posts_and_authors_once_each():
    chance = np.random.default_rng(0)
    posts = [list(chance.choice(list("abcdefg"), chance.integers(6))) for _ in range(200)]
    cells, authors = chance.choice([0, 2, 5], len(posts)), chance.integers(9, size=len(posts))
    users = defaultdict(list)
    for post, cell, author in zip(posts, cells, authors, strict=True):
        for term in set(post):
            users[cell, term].append(author)
    rows = Usage(cells, authors).of(tokenise(list(map(" ".join, posts)))).to_pylist()
    assert {(row["cell"], row["term"]): (row["posts"], row["authors"]) for row in rows} == {
        key: (len(found), len(set(found))) for key, found in users.items()
    }


def test_stems_are_nltks_whatever_the_ending():
    nltk = SpanishStemmer()
    lists = [found for name, found in vars(SpanishStemmer).items() if name.endswith("_suffixes")]
    suffixes = ["", "ándo", "ár", "iéndo", *(suffix for found in lists for suffix in found)]
    words = [root + end + last for root in ("a", "sigu", "constitu") for end in suffixes for last in suffixes]
    words = [*random.Random(0).sample(words, 15_000), *(f"pag{end}{p}" for end in suffixes for p in lists[0])]
    assert list(map(stem, words)) == list(map(nltk.stem, words))
