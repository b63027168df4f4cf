"""A post-by-term count matrix enters; topics and their scores leave."""
