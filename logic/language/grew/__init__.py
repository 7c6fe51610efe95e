"""Translates Grew's requests and clustering keys into formulas and keys."""
