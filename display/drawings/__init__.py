"""Drawings of sentences: for the terminal, for the web and for LaTeX."""
