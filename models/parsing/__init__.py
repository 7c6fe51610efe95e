"""A graph-based parser: it scores each word's possible heads, and then finds the best tree."""
