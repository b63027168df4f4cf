"""Invented corpora whose topics are known."""

import numpy as np
from scipy.sparse import csr_matrix


def blocks(n_topics, size, *, skew=1.0, overlap=0.0, seed=0):
    """Topics of `size` terms with Zipf weights, each sharing `overlap` of them with the next."""
    random, step = np.random.default_rng(seed), round(size * (1 - overlap))
    topics = np.zeros((n_topics, n_topics * step))
    for topic, row in enumerate(topics):
        row[(topic * step + random.permutation(size)) % len(row)] = np.arange(1, size + 1) ** -skew
    return topics / topics.sum(axis=1, keepdims=True)


def scattered(n_topics, n_terms, *, eta=0.02, seed=0):
    """Topics drawn as LDA assumes."""
    return np.random.default_rng(seed).dirichlet(np.full(n_terms, eta), n_topics)


def posts(topics, n_posts, length, *, alpha=0.05, seed=0):
    """The counts, and each post's tokens by topic."""
    random = np.random.default_rng(seed)
    shares = random.dirichlet(np.broadcast_to(alpha, len(topics)), n_posts)
    in_topic = random.multinomial(random.poisson(length - 2, n_posts) + 2, shares)
    rows = np.concatenate([np.repeat(np.arange(n_posts), tokens) for tokens in in_topic.T])
    terms = [random.choice(len(row), n, p=row) for row, n in zip(topics, in_topic.sum(axis=0), strict=True)]
    shape = (n_posts, topics.shape[1])
    return csr_matrix((np.ones(len(rows), int), (rows, np.concatenate(terms))), shape), in_topic
