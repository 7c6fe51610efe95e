"""Takes the first few, or a random few, from a stream of matches."""

from collections.abc import Iterable, Iterator

import numpy as np

from arcwise.query.hits import Hits
from arcwise.treebank.arrays import Floats, where


def first(stream: Iterable[Hits], count: int) -> Iterator[Hits]:
    """Stops reading as soon as it has enough."""
    for hits in stream:
        yield hits if len(hits) <= count else hits.take(slice(count))
        count -= len(hits)
        if count <= 0:
            return


def sample(stream: Iterable[Hits], count: int, seed: int | None) -> list[Hits]:
    """Each match draws a lot, and the lowest lots win, so shard boundaries make no difference."""
    generator = np.random.default_rng(seed)
    kept: list[tuple[Hits, Floats]] = []
    for hits in stream:
        kept.append((hits, generator.random(len(hits))))
        lots = np.concatenate([drawn for _, drawn in kept])
        bar = np.partition(lots, count)[count] if len(lots) > count else 1.0
        winners = ((part, drawn, where(drawn < bar)) for part, drawn in kept)
        kept = [(part.take(rows), drawn[rows]) for part, drawn, rows in winners if len(rows)]
        if len(kept) > 1 and kept[-1][0].shard is hits.shard:
            # Keep whole only the newest shard, or memory would grow with the corpus.
            kept[-2] = kept[-2][0].detached(), kept[-2][1]
    return [hits for hits, _ in kept]
