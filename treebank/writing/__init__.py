"""Writes sentences back, so that no failure loses what a file held."""
