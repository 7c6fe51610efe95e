"""The edit engine."""
