"""A query over a stream of shards: the work for each shard, and the totals of all."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from arcwise.display.text import counted
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.builder import Key
from arcwise.query.absent_values import Unseen
from arcwise.query.empty_results import emptied, survivors
from arcwise.query.hits import Hits, Query, detached
from arcwise.query.sampling import Entrants, Lottery
from arcwise.treebank.shard import Shard


class Found(NamedTuple):
    """What comes back from a shard. It is small, and crosses between processes."""

    counts: Counter[Any]  # by name, and by the length of a prefix of the query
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
        checker = Checker(shard)
        hits = self.query.run(shard, checker)
        unseen = self.unseen()
        unseen.look(shard)
        counts: Counter[Any] = Counter(
            matches=len(hits), words=shard.graph.word_count, sentences=shard.graph.sentence_count
        )
        if not len(hits):
            counts.update(survivors(self.query, checker))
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
        self._search = search
        self._unseen = search.unseen()
        self._counts = Counter[Any]()
        self.shown = 0
        self._complete = False

    def results(self, stream: Iterable[Found]) -> Iterator[Any]:
        """The rendered matches, in order. With a limit, reading stops once there are enough."""
        search = self._search
        results = self._counting(stream)
        if search.limit is None and not search.lottery:
            yield from results
            self.shown = self._counts["matches"]
            return
        for hits in search.lottery.winners(results) if search.lottery else results:
            wanted = hits if search.limit is None else hits.take(slice(search.limit - self.shown))
            self.shown += len(wanted)
            yield search.render(wanted)
            if self.shown == search.limit:
                return

    def _counting(self, stream: Iterable[Found]) -> Iterator[Any]:
        for found in stream:
            self._counts.update(found.counts)
            self._unseen.merge(found.unseen)
            self._complete = found.is_last
            yield found.result

    def report(self, tell: Callable[[str, str], None]) -> None:
        query = self._search.query
        where = "in the data" if self._complete else "in the part that was read"
        warnings = query.cautions() + self._unseen.warnings(where)
        for warning in warnings:
            tell(warning, "warning")
        prefixes = Counter(
            {key: count for key, count in self._counts.items() if isinstance(key, int)}
        )
        if (
            self._complete
            and not self._counts["matches"]
            and not warnings
            and (note := emptied(query, prefixes))
        ):
            tell(note, "")

    def summary(self) -> str:
        counts = self._counts
        shown = self.shown
        if not self._complete:
            return f"stopped after {counted(shown, 'match')}"
        sentences = counted(counts["matching sentences"], "sentence")
        found = f"{counted(counts['matches'], 'match')} in {sentences}"
        read = f"{counted(counts['words'], 'word')} in {counted(counts['sentences'], 'sentence')}"
        return f"{found}, of {read}" + (f"; {shown:,} shown" if shown < counts["matches"] else "")
