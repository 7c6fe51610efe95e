"""Asks of trees: matches, grouping, guideline checks, statistics and reports."""
