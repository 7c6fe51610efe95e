"""Learns repairs from a parser's errors."""
