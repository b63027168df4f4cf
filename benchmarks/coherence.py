"""NPMI and C_v of 20 topics, beside gensim's CoherenceModel on one process.

    python benchmarks/coherence.py DATA_DIR

Both use a window that covers a whole post. gensim counts once for both measures, and building its
dictionary is not timed. Ours starts from the count matrix. The best of three CPU times counts.
"""

import time
from timeit import repeat

import numpy as np
from corpus import as_texts, read_counts
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

from trinos.topics import GibbsLda, top_terms
from trinos.topics.coherence import Coherence, coherence, term_presence


def main() -> None:
    counts = read_counts()
    ranked = top_terms(GibbsLda(20, random_state=0).fit(counts).components_)
    texts = as_texts(counts)
    dictionary = Dictionary(texts)

    def ours() -> Coherence:
        return coherence(ranked, term_presence(counts))

    def gensim() -> Coherence:
        topics, window = ranked.astype(str).tolist(), max(map(len, texts))
        model = CoherenceModel(
            topics=topics, texts=texts, dictionary=dictionary, window_size=window, processes=1
        )
        c_v = model.get_coherence_per_topic()
        model.coherence = "c_npmi"
        return Coherence(np.array(model.get_coherence_per_topic()), np.array(c_v))

    mine, theirs = (min(repeat(run, timer=time.process_time, repeat=3, number=1)) for run in (ours, gensim))
    print(f"trinos {mine:.4f} s, gensim {theirs:.2f} s: {theirs / mine:.0f} times as fast")
    print(f"largest difference in any topic's score: {np.abs(np.subtract(ours(), gensim())).max():.1e}")


if __name__ == "__main__":
    main()
