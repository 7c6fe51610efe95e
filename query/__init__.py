"""Matches, concordances, frequencies, statistics and explanations."""
