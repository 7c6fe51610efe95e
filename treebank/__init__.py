"""Bytes to columns and back: formats, shards and the cache. Knows no formula."""
