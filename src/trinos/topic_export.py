"""The published topic model, in gensim's files."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from gensim.corpora import Dictionary
from scipy.io import mmwrite
from scipy.sparse import csr_matrix

from trinos.errors import TrinosError
from trinos.public import write_tables
from trinos.released_terms import read_space, tally
from trinos.results import open_results
from trinos.text.roots import find_again
from trinos.topic_names import published_topics
from trinos.topics.fitting import with_terms
from trinos.topics.gensim_form import as_gensim
from trinos.topics.methods import Lda
from trinos.topics.storage import load_topics
from trinos.workspace import Workspace


def export_topics(workspace: Workspace, folder: Path) -> None:
    """Write the model, its dictionary, its posts as bags of words, and which topic is which."""
    labels = {topic.topic_id: topic.label for topic in published_topics(workspace)}
    with open_results(workspace) as db:
        [(run_id,)] = db.execute("select max(run_id) from runs").fetchall()
        terms, _ = read_space(db)
        [term_ids] = db.sql("select term_ids from terms_of_posts order by post_id").to_arrow_table().columns
    if not (stored := load_topics(workspace.topic_model_of(run_id))):
        raise TrinosError(
            f"{workspace.topic_model_of(run_id)} is missing or damaged. `trinos run` makes it anew."
        )
    counts, order = tally(term_ids, len(terms)), np.argsort(stored.topic_ids)
    model = with_terms(stored.model, find_again(terms, stored.terms))

    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    by_id = Lda(model.components_[order], model.doc_topic_prior_[order], model.topic_word_prior_)
    as_gensim(by_id, _dictionary(terms, counts)).save(str(folder.absolute() / "lda.model"))
    with (folder / "corpus.mm").open("wb") as file:
        mmwrite(file, counts.astype(float), symmetry="general")
    ids = sorted(labels)
    key = pa.table(
        {"gensim_topic": range(len(ids)), "topic_id": ids, "label": [labels[each] for each in ids]}
    )
    write_tables({"topics": key}, folder)


def _dictionary(terms: list[str], counts: csr_matrix) -> Dictionary:
    dictionary = Dictionary()
    dictionary.token2id = {term: column for column, term in enumerate(terms)}
    dictionary.dfs = dict(enumerate(counts.getnnz(axis=0).tolist()))
    dictionary.cfs = dict(enumerate(counts.sum(axis=0).A1.tolist()))
    dictionary.num_docs, dictionary.num_nnz = counts.shape[0], counts.nnz
    dictionary.num_pos = int(counts.sum())
    return dictionary
