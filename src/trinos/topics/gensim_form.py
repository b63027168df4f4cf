"""Any fitted LDA as a gensim model: to export it, or to go on training it there."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from trinos.topics.inference import Fitted, token_counts
from trinos.topics.methods import Lda


def as_gensim(model: Fitted, terms: Mapping[int, str], seed: int = 0) -> Any:
    """A gensim LdaModel with the same topics and priors."""
    from gensim.models import LdaModel

    converted = LdaModel(
        num_topics=len(model.components_),
        id2word=terms,
        alpha=model.doc_topic_prior_,
        eta=model.topic_word_prior_,
        eval_every=None,
        random_state=seed % 2**32,
        dtype=np.float64,
    )
    converted.state.sstats[:] = token_counts(model)
    converted.sync_state()
    return converted


def continue_variational(counts: csr_matrix, start: Fitted, seed: int, passes: int) -> Lda:
    """Update the topics once a pass. An update after each small batch would wear away rare topics."""
    from gensim.matutils import Sparse2Corpus

    prior = 1 / len(start.components_)
    model = Lda(token_counts(start) + prior, np.full(len(start.components_), prior), prior)
    converted = as_gensim(model, {column: str(column) for column in range(counts.shape[1])}, seed)
    converted.update(Sparse2Corpus(counts, documents_columns=False), passes=passes, update_every=0)
    return Lda(converted.state.get_lambda(), model.doc_topic_prior_, prior)
