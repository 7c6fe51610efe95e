"""A query over a corpus: the work for each shard, and the totals of all."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from arcwise.display.drawings.room import PageRoom
from arcwise.display.text import counted
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key
from arcwise.query.absent_values import Absent, AbsentValues, Wanted, wanted_by
from arcwise.query.empty_results import count_partial_matches, explain_no_match
from arcwise.query.hits import Hits, Query, detached, gathered
from arcwise.query.sampling import Candidates, Sampler
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.running.execution import Execution
from arcwise.treebank.shard import Shard

Rendered = TypeVar("Rendered")


@dataclass
class Totals:
    """What has been counted so far."""

    matches: int = 0
    matching_sentences: int = 0
    words: int = 0
    sentences: int = 0
    partial_matches: Counter[int] = field(default_factory=Counter)

    def add(self, other: "Totals") -> None:
        self.matches += other.matches
        self.matching_sentences += other.matching_sentences
        self.words += other.words
        self.sentences += other.sentences
        self.partial_matches.update(other.partial_matches)


class _ShardResult(NamedTuple):
    """What comes back from a shard. It is small, and crosses between processes."""

    value: Any  # the rendered matches, or if only some are wanted, the matches themselves
    totals: Totals
    absent: Absent
    is_last: bool


@dataclass(frozen=True)
class Search(Generic[Rendered]):
    """What to look for, and what to make of it.

    Attributes:
        query: What to look for.
        render: Turns a shard's matches into a result: a count, a tally, lines or bytes. It runs in
            the worker, so that only its result has to be sent back.
        keys: The keys that `render` uses, which are checked for slips like the formula.
        limit: Stop after so many matches.
        fills_one_page: Stop when the matches' diagrams have filled a page. It needs a `limit`.
        sampler: Take only a random sample.
        counts_sentences: Whether to count the sentences that have a match.
        only_counts: Whether `render` counts the ways of each word itself, so that they need not be
            listed.
        explains_no_match: Whether to work out why nothing matched, which costs further queries.
    """

    query: Query
    render: Callable[[Hits], Rendered]
    keys: Sequence[Key] = ()
    limit: int | None = None
    sampler: Sampler | None = None
    counts_sentences: bool = False
    explains_no_match: bool = True
    fills_one_page: bool = False
    only_counts: bool = False

    @property
    def explains(self) -> bool:
        return self.explains_no_match and self.query.can_be_explained

    @property
    def takes_all(self) -> bool:
        return self.limit is None and self.sampler is None


class _ShardSearch(NamedTuple):
    search: Search[Any]
    wanted: list[Wanted]
    is_loaded: bool  # whether the shard stays in memory anyway

    def run(self, shard: Shard) -> _ShardResult:
        search = self.search
        checker = Checker(shard)
        hits = search.query.run(shard, checker)
        absent = Absent.of(self.wanted, hits.searched)
        totals = Totals(len(hits), 0, shard.graph.word_count, shard.graph.sentence_count)
        if search.counts_sentences:
            totals.matching_sentences = len(hits.sentences)
        if search.query.every_way and not (search.only_counts and search.takes_all):
            # A sample is drawn from all the ways.
            limit = None if search.sampler else search.limit
            hits, totals.matches = hits.every_way(checker, limit)
        if search.explains and not totals.matches:
            totals.partial_matches = count_partial_matches(search.query, checker)
        return _ShardResult(self._value(hits), totals, absent, shard.is_last)

    def _value(self, hits: Hits) -> Any:
        # Which matches a sample or a limit takes depends on the other shards.
        if self.search.sampler:
            hits, keys = self.search.sampler.candidates(hits)
            return Candidates(self._portable(hits), keys)
        if self.search.limit is not None:
            return self._portable(hits.take(slice(self.search.limit)))
        return self.search.render(hits)

    def _portable(self, hits: Hits) -> Hits:
        return hits if self.is_loaded else detached([hits])


def on_page(hits: Hits, room: PageRoom) -> Hits:
    """The first matches, as many as there is room to draw."""
    lengths = hits.shard.graph.sentence_lengths.take(hits.sentence)
    return hits.take(slice(sum(map(room.admits, lengths.tolist()))))


class SearchRun(Generic[Rendered]):
    """One pass of a search. Go through it for the results, and then ask what it saw.

    Attributes:
        totals: The counts in the shards that were read.
        shown: How many matches were rendered.
        is_complete: Whether the whole corpus was read.
    """

    def __init__(self, search: Search[Rendered], corpus: Corpus, execution: Execution) -> None:
        self._search = search
        self._corpus = corpus
        self._execution = execution
        self._wanted = wanted_by([search.query.typed, *(key.value for key in search.keys)])
        self._absent = AbsentValues(self._wanted)
        self.totals = Totals()
        self.shown = 0
        self.is_complete = False

    def __iter__(self) -> Iterator[Rendered]:
        search = self._search
        if search.takes_all:
            yield from self._values()
            self.shown = self.totals.matches
            return
        room = PageRoom()
        for hits in self._chosen():
            if search.limit is not None:
                hits = hits.take(slice(search.limit - self.shown))
            if search.fills_one_page:
                hits = on_page(hits, room)
            self.shown += len(hits)
            yield search.render(hits)
            # Going on through shards in memory costs little, and gives the true totals.
            has_enough = self.shown == search.limit or room.is_full
            if has_enough and not self._corpus.is_loaded:
                return

    def _chosen(self) -> Iterator[Hits]:
        sampler = self._search.sampler
        if sampler is None:
            return self._values()
        sample = sampler.sample(self._values())
        return iter(sample if self._corpus.is_loaded else gathered(sample))

    def _values(self) -> Iterator[Any]:
        work = _ShardSearch(self._search, self._wanted, self._corpus.is_loaded)
        for result in self._corpus.map(work.run, self._execution):
            self.totals.add(result.totals)
            self._absent.add(result.absent)
            self.is_complete = result.is_last
            yield result.value
        self.is_complete = True

    def diagnostics(self) -> list[Diagnostic]:
        """Likely slips in the query, or else why it found nothing."""
        query = self._search.query
        where = "in the data" if self.is_complete else "in the part that was read"
        warnings = query.cautions() + self._absent.diagnostics(where)
        found_nothing = self.is_complete and not self.totals.matches
        is_typed = query.typed is not s.TRUE
        if warnings or not (found_nothing and is_typed and self._search.explains):
            return warnings
        reason = explain_no_match(query, self.totals.partial_matches)
        return [Diagnostic.note("no-match", reason)] if reason else []

    def summary(self) -> str:
        """The line that ends a concordance."""
        if not self.is_complete:
            return f"stopped after {counted(self.shown, 'match')}"
        totals = self.totals
        found = counted(totals.matches, "match")
        found_in = counted(totals.matching_sentences, "sentence")
        read = f"{counted(totals.words, 'word')} in {counted(totals.sentences, 'sentence')}"
        summary = f"{found} in {found_in}, of {read}"
        if self.shown < totals.matches:
            summary += f"; {self.shown:,} shown"
        return summary
