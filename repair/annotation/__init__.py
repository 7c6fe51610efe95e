"""Keeps annotation that speaks of other words, or of the text, true when words change."""
