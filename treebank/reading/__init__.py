"""Finds files, and reads their bytes into lines, tokens and sentences."""
