"""Edits to where sentences end: splitting one, joining several, and the order that results."""
