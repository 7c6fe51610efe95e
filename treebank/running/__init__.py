"""Runs a function on every shard: workers, the cluster and the cache."""
