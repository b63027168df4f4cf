"""A post-by-term count matrix enters; topics and their scores leave."""

from trinos.topics.inference import assign_topics
from trinos.topics.lda import GibbsLda
from trinos.topics.ranking import distinctive_terms, top_terms

__all__ = ["GibbsLda", "assign_topics", "distinctive_terms", "top_terms"]
