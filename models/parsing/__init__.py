"""Parsers: they give tagged words their heads and relations, and say how sure they are."""
