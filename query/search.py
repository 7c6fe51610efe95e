"""A query over a stream of shards: the work for each shard, and the totals of all."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from arcwise.logic.builder import Key
from arcwise.query.display import counted
from arcwise.query.hits import Hits, Query, detached
from arcwise.query.lottery import Entrants, Lottery
from arcwise.query.unseen import Unseen
from arcwise.treebank.shard import Shard


class Found(NamedTuple):
    """What comes back from a shard. It is small, and crosses between processes."""

    counts: Counter[str]
    unseen: Unseen
    is_last: bool
    result: Any


class Search(NamedTuple):
    """`render` turns a shard's matches into a result: a count, a tally, lines or bytes."""

    query: Query
    keys: Sequence[Key]
    render: Callable[[Hits], Any]
    limit: int | None = None
    lottery: Lottery | None = None

    def unseen(self) -> Unseen:
        return Unseen([self.query.written, *(key.value for key in self.keys)])

    def in_shard(self, shard: Shard) -> Found:
        hits, unseen = self.query.run(shard), self.unseen()
        unseen.look(shard)
        counts = Counter(
            matches=len(hits), words=shard.graph.word_count, sentences=shard.graph.sentence_count
        )
        if self.render is not len:
            counts["matching sentences"] = len(hits.sentences)
        if self.lottery:
            hits, lots = self.lottery.draw(hits)
            return Found(counts, unseen, shard.is_last, Entrants(detached(hits), lots))
        if self.limit is not None:
            # How many of these are wanted depends on the shards before.
            return Found(counts, unseen, shard.is_last, detached(hits.take(slice(self.limit))))
        return Found(counts, unseen, shard.is_last, self.render(hits))


class Totals:
    def __init__(self, search: Search) -> None:
        self._search, self._unseen = search, search.unseen()
        self._counts, self._shown, self._complete = Counter[str](), 0, False

    def results(self, stream: Iterable[Found]) -> Iterator[Any]:
        """The rendered matches, in order. With a limit, reading stops once there are enough."""
        search, results = self._search, self._counting(stream)
        if search.limit is None and not search.lottery:
            yield from results
            self._shown = self._counts["matches"]
            return
        for hits in search.lottery.winners(results) if search.lottery else results:
            wanted = hits if search.limit is None else hits.take(slice(search.limit - self._shown))
            self._shown += len(wanted)
            yield search.render(wanted)
            if self._shown == search.limit:
                return

    def _counting(self, stream: Iterable[Found]) -> Iterator[Any]:
        for found in stream:
            self._counts.update(found.counts)
            self._unseen.merge(found.unseen)
            self._complete = found.is_last
            yield found.result

    def warnings(self) -> list[str]:
        unseen = self._unseen.warnings(
            "in the data" if self._complete else "in the part that was read"
        )
        return self._search.query.cautions() + unseen

    def summary(self) -> str:
        counts, shown = self._counts, self._shown
        if not self._complete:
            return f"stopped after {counted(shown, 'match')}"
        sentences = counted(counts["matching sentences"], "sentence")
        found = f"{counted(counts['matches'], 'match')} in {sentences}"
        read = f"{counted(counts['words'], 'word')} in {counted(counts['sentences'], 'sentence')}"
        return f"{found}, of {read}" + (f"; {shown:,} shown" if shown < counts["matches"] else "")
