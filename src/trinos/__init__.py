"""What Colombian cities talk about on X and how they feel, month by month."""
