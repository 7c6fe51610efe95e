"""A parser's trees for a sentence as possible worlds, in which formulas have probabilities."""
