"""Multiword expressions: lexicons, tagging, learning, scoring and ranking."""
