"""Transition-based parsing: a classifier chooses one action after another until a tree is built."""
