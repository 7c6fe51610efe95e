"""The checks that are code: line syntax, metadata, and conditions on a whole corpus."""
