"""The whole job as it is usually written, with pandas, NLTK, scikit-learn and gensim. It is the peer.

    python benchmarks/usual_script.py POSTS.csv FOLDER

It gets our stop list, starter posts, grid and seeds, and two workers.
After each fit it notes the score in FOLDER, so a run that is cut short still shows how far it got.
"""

import json
import re
import sys
from pathlib import Path

import pandas as pd
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaMulticore, Phrases
from nltk.stem import SnowballStemmer
from nltk.tokenize import TweetTokenizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from trinos.text.word_lists import word_list
from trinos.topics.choice import default_grid

SEEDS = range(3)
CITIES = ["bogot", "medell", "cali", "cartagena", "cúcuta", "pereira"]
STARTER = Path(__file__).parents[1] / "src/trinos/polarity/starter"

_tokeniser = TweetTokenizer(preserve_case=False, reduce_len=True, strip_handles=True)
_stemmer = SnowballStemmer("spanish")
_stop_words = set(word_list("stop_words.txt"))


def clean(text: str) -> list[str]:
    tokens = _tokeniser.tokenize(re.sub(r"https?://\S+", "", text))
    return [
        _stemmer.stem(token) for token in tokens if token.lstrip("#").isalpha() and token not in _stop_words
    ]


def main(path: Path, folder: Path) -> None:
    posts = pd.read_csv(path, parse_dates=["created_at"]).drop_duplicates("id")
    posts["month"] = posts.created_at.dt.tz_convert("America/Bogota").dt.strftime("%Y-%m")
    posts["city"] = posts.user_location.str.lower().str.extract(f"({'|'.join(CITIES)})")[0].fillna("other")
    stems = posts.text.map(clean).tolist()

    labelled = pd.concat(
        pd.read_csv(file, sep="\t", skiprows=1, quoting=3) for file in STARTER.glob("*_posts.tsv")
    )
    classifier = make_pipeline(CountVectorizer(analyzer=list), MultinomialNB())
    posts["polarity"] = classifier.fit(labelled.text.map(clean), labelled.label).predict(stems)

    texts = list(Phrases(stems, min_count=10, threshold=0.5, scoring="npmi").freeze()[stems])
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=5)
    bags = [dictionary.doc2bow(text) for text in texts]
    fits = []
    for seed in SEEDS:
        for k in default_grid(len(posts)):
            model = LdaMulticore(
                bags, k, dictionary, workers=2, passes=10, eval_every=None, random_state=seed
            )
            npmi = CoherenceModel(
                model, texts=texts, dictionary=dictionary, coherence="c_npmi", topn=10, window_size=110
            ).get_coherence()
            fits.append((npmi, model))
            with (folder / "fits.jsonl").open("a") as file:
                print(json.dumps({"k": k, "seed": seed, "npmi": npmi}), file=file)

    best = max(fits, key=lambda fit: fit[0])[1]
    posts["topic"] = [
        max(topics, key=lambda pair: pair[1])[0] for topics in best.get_document_topics(bags, 0)
    ]
    for column in ("polarity", "topic"):
        posts.groupby(["city", "month"])[column].value_counts(normalize=True).to_csv(folder / f"{column}.csv")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
