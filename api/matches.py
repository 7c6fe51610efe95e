"""The result of a query."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, overload

import numpy as np

from arcwise.display.text import counted
from arcwise.logic.checker.model_checker import Checker
from arcwise.query import exports
from arcwise.query.concordance import CONTEXT, concordance
from arcwise.query.empty_results import emptied, survivors
from arcwise.query.frequencies import Frequencies, tally_hits
from arcwise.query.hits import Hits, Query
from arcwise.query.output import FORMATS, Style
from arcwise.query.sampling import Lottery
from arcwise.sentence import Sentence, Word
from arcwise.treebank import limits
from arcwise.treebank.arrays import Mask, marked, offsets
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import format_named_by
from arcwise.treebank.running.parallel import in_parallel
from arcwise.treebank.writing.replacing import replacing

if TYPE_CHECKING:
    import polars as pl


class Match(NamedTuple):
    file: str
    line: int
    sent_id: str
    word: Word
    named: dict[str, Word]
    sentence: Sentence

    def draw(self, kind: str = "tree", *, enhanced: bool = False) -> str:
        """As `tree`, `svg`, `tikz` or `html`, with the match and its named words marked."""
        return self.sentence.draw(kind, enhanced=enhanced, match=self.word, named=self.named)

    def _repr_html_(self) -> str:
        return self.draw("svg")

    @property
    def word_id(self) -> int | str:
        return self.word.id


class Matches(Sequence[Match]):
    """The matching words in the order of the files. Each `Match` is built on demand."""

    def __init__(self, query: Query, parts: list[Hits]) -> None:
        self.query = query
        self.parts = parts
        self._starts = offsets(np.array([len(hits) for hits in parts], np.intp))

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __iter__(self) -> Iterator[Match]:
        return chain.from_iterable(map(_built, filter(len, self.parts)))

    @overload
    def __getitem__(self, index: int) -> Match: ...
    @overload
    def __getitem__(self, index: slice) -> "Matches": ...
    def __getitem__(self, index: int | slice) -> "Match | Matches":
        if not isinstance(index, slice):
            position = range(len(self))[index]
            return next(iter(self[position : position + 1]))
        chosen = range(len(self))[index]
        if chosen.step < 0:
            raise ValueError("matches keep the order of the files; use reversed()")
        rows = np.arange(chosen.start, chosen.stop, chosen.step)
        groups = np.split(rows, np.searchsorted(rows, self._starts[1:-1]))
        parts = zip(self.parts, groups, self._starts, strict=False)
        return Matches(self.query, [hits.take(group - start) for hits, group, start in parts])

    def __repr__(self) -> str:
        return "\n".join([*self[:10].concordance(), counted(len(self), "match")])

    def _repr_html_(self) -> str:
        from arcwise.display.drawings.page import page
        from arcwise.query.drawings import cards

        shown = (card for hits in filter(len, self[:10].parts) for card in cards(hits))
        return page(
            "",
            counted(len(self), "match") + "; the first 10:" * (len(self) > 10),
            shown,
            whole=False,
        )

    def where(self, formula: str) -> "Matches":
        """Those of the matches at which this holds too. It can use their names."""
        query = self.query.narrowed(formula)
        found = query.run_all([hits.shard for hits in self.parts])
        return Matches(
            query,
            [
                new.take(np.isin(new.nodes, old.nodes))
                for new, old in zip(found, self.parts, strict=True)
            ],
        )

    def why_none(self) -> str | None:
        """If there are no matches, which conjunct left none."""
        shards = [hits.shard for hits in self.parts]
        if len(self) or any(self.query.run_all(shards)):
            return None  # Then a slice or a sample left none.
        return emptied(
            self.query, sum((survivors(self.query, Checker(s)) for s in shards), Counter[int]())
        )

    def write(
        self,
        path: str | os.PathLike[str],
        *show: str,
        format: str | None = None,
        enhanced: bool = False,
    ) -> None:
        """In any format of `arcwise query`: by default the one that the file's ending names."""
        file = os.fspath(path)
        if format not in (None, "text", *FORMATS):
            raise ArcwiseError(f"unknown format {format!r}: use one of text, {', '.join(FORMATS)}")
        style = Style(
            format or format_named_by(file, FORMATS),
            self.query.keys(*show),
            enhanced=enhanced,
            target=file,
        )
        shown = self[: limits.DIAGRAMS] if style.kind in ("html", "svg") else self
        summary = counted(len(self), "match") + f"; the first {len(shown):,} are shown" * (
            len(shown) < len(self)
        )
        with replacing(file) as stream:
            stream.writelines(
                style.joined(map(style.render, shown.parts), self.query.text, lambda: summary)
            )

    def sample(self, count: int, seed: int | None = None) -> "Matches":
        """So many matches at random, in the order of the files."""
        lottery = Lottery(count, seed)
        return Matches(self.query, lottery.winners(map(lottery.draw, self.parts)))

    def by(self, *keys: str) -> Frequencies:
        """Counts by attributes, regex captures or formulas: `by("lemma", "s.Case")`."""
        parsed = self.query.keys(*keys)
        if not parsed:
            raise ArcwiseError("by() needs a key, such as 'lemma'")
        tallies = in_parallel(lambda hits: tally_hits(hits, parsed), filter(len, self.parts))
        return Frequencies([key.label for key in parsed], tallies)

    def concordance(self, *show: str, context: int = CONTEXT, colour: bool = False) -> list[str]:
        keys = self.query.keys(*show)
        return [
            line
            for hits in filter(len, self.parts)
            for line in concordance(hits, keys, context, colour)
        ]

    def to_frame(self, *show: str) -> "pl.DataFrame":
        """A Polars frame with a row for each match, and a further column for each key."""
        import polars as pl

        keys = self.query.keys(*show)
        parts = [*filter(len, self.parts)] or self.parts[:1]
        return pl.concat(in_parallel(lambda hits: exports.frame(hits, keys), parts))

    def mask(self) -> Mask:
        """For each word of the treebank, whether it matches."""
        graphs = (hits.shard.graph for hits in self.parts)
        return np.concatenate(
            [
                marked(h.nodes, g.size)[: g.word_count]
                for h, g in zip(self.parts, graphs, strict=True)
            ]
        )

    def sentences(self) -> Iterator[Sentence]:
        """Each sentence that has a match, once."""
        for hits in self.parts:
            yield from (Sentence(hits.shard, number) for number in hits.sentences.tolist())


def _built(hits: Hits) -> Iterator[Match]:
    shard = hits.shard
    names = hits.query.names
    places = hits.files.texts(), hits.line_numbers.tolist(), hits.sent_ids.texts()
    rows = (nodes.tolist() for nodes in (hits.sentence, hits.nodes, *hits.named.values()))
    for file, line, sent_id, sentence, node, *others in zip(*places, *rows, strict=True):
        named = {name: Word(shard, other) for name, other in zip(names, others, strict=True)}
        yield Match(file, line, sent_id, Word(shard, node), named, Sentence(shard, sentence))
