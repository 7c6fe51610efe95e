"""The result of a query on a treebank in memory."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, overload

from arcwise import workflows
from arcwise.display.drawings.room import PageRoom
from arcwise.display.formats import MATCH_FORMATS, format_named_by
from arcwise.display.text import counted, require_width, terminal_width
from arcwise.logic.language.printer import printed
from arcwise.project import FilePath, Project
from arcwise.query import exports
from arcwise.query.concordance import citations, concordance
from arcwise.query.fitted_concordance import FittedConcordance
from arcwise.query.frequencies import Frequencies
from arcwise.query.held_matches import HeldMatches
from arcwise.query.hits import Hits, Query
from arcwise.query.search import on_page
from arcwise.query.sorting import SortedMatches, for_each_match, in_file_order
from arcwise.sentence import Match, Sentence, matches_in
from arcwise.treebank.running.parallel import in_parallel
from arcwise.warning import warn_of

if TYPE_CHECKING:
    import polars as pl

_SHOWN_IN_REPR = 10


class Matches(Sequence[Match]):
    """The matching words, as a sequence in the order of the files.

    Each `Match` is built on demand. Counting, grouping and frames build none.

    >>> matches = arcwise.load("examples").query("lemma=be")
    >>> len(matches), matches[0].word.form, len(matches[1:])
    (3, 'was', 2)
    """

    def __init__(self, project: Project, held: HeldMatches) -> None:
        self._project = project
        self._held = held

    def __len__(self) -> int:
        return len(self._held)

    def __iter__(self) -> Iterator[Match]:
        for hits in self._held.parts:
            yield from matches_in(hits)

    @overload
    def __getitem__(self, index: int) -> Match: ...
    @overload
    def __getitem__(self, index: slice) -> "Matches": ...
    def __getitem__(self, index: int | slice) -> "Match | Matches":
        if not isinstance(index, slice):
            position = range(len(self))[index]
            return next(iter(self[position : position + 1]))
        positions = range(len(self))[index]
        if positions.step < 0:
            raise ValueError("matches keep the order of the files; use reversed()")
        return Matches(self._project, self._held.take(positions))

    def __repr__(self) -> str:
        lines = self[:_SHOWN_IN_REPR].concordance(width=terminal_width(sys.stdout))
        return "\n".join([*lines, counted(len(self), "match")])

    def _repr_html_(self) -> str:
        from arcwise.display.drawings.page import html_page
        from arcwise.query.drawings import cards

        room = PageRoom()
        parts = self[:_SHOWN_IN_REPR]._held.parts
        shown = [card for hits in parts for card in cards(on_page(hits, room))]
        summary = counted(len(self), "match")
        if len(self) > len(shown):
            summary += f"; the first {len(shown)}:"
        return html_page("", summary, shown, whole=False)

    @property
    def formula(self) -> str:
        """The formula that they match. For a Grew request, that is its translation.

        >>> arcwise.load("examples").query("pattern { V -[iobj]-> O }").formula
        'V: <iobj> O:*'
        """
        return printed(self._held.written)

    def where(self, formula: str) -> "Matches":
        """Those of the matches at which another formula holds too.

        Args:
            formula: It can use the names of the first.

        >>> len(arcwise.load("examples").query("VERB & <nsubj> s:*").where("s.upos=PRON"))
        12
        """
        narrowed = self._held.narrowed(formula)
        result = workflows.query(self._project, narrowed, explain_no_match=False)
        matches = Matches(self._project, result.value.hold())
        warn_of(result)
        return matches

    def sample(self, count: int, seed: int | None = None) -> "Matches":
        """Some of the matches at random, in the order of the files.

        Args:
            count: How many.
            seed: Makes the sample repeatable.

        >>> len(arcwise.load("examples").query("NOUN").sample(5, seed=1))
        5
        """
        result = workflows.query(self._project, self._held, sample=count, seed=seed)
        return Matches(self._project, result.value.hold())

    def sorted(self, *keys: str) -> "Matches":
        """The matches in another order, which slices, concordances, frames and files keep.

        Args:
            keys: Any that can be shown, or `left` or `right` for a context. Each may have `desc`
                after it.

        >>> verbs = arcwise.load("examples").query("VERB").sorted("length desc", "right")
        >>> [match.word.form for match in verbs[:2]]
        ['cheannaich', 'cheannaich']
        """
        return Matches(self._project, warn_of(workflows.sort(self._project, self._held, keys)))

    def why_none(self) -> str | None:
        """If the query has no matches, the condition at which the last words dropped out.

        >>> arcwise.load("examples").query("AUX & <obj>").why_none()
        'no match: AUX has ... matches, and <obj> holds at none of them'
        """
        if len(self):
            return None
        # If the whole treebank has a match, it was a slice or a sample that left none.
        anywhere = Query(self._held.written, empty_nodes=self._held.empty_nodes)
        return workflows.why_no_match(self._project, anywhere).value

    def by(self, *keys: str) -> Frequencies:
        """Counts the matches by the values of keys.

        Args:
            keys: Attributes, captures or formulas.

        >>> dict(arcwise.load("examples").query("lemma=be").by("form"))
        {'is': 2, 'was': 1}
        """
        return warn_of(workflows.frequencies(self._project, self._held, keys))

    def concordance(
        self, *show: str, context: int | None = None, width: int | None = None, colour: bool = False
    ) -> list[str]:
        """A line of text for each match.

        Args:
            show: Keys whose values are shown too.
            context: How many characters show on either side of the match. By default 40, or with
                a width as many as fit.
            width: How many cells of a terminal a line may take. By default, any number.
            colour: Whether to use the terminal's colours.

        >>> arcwise.load("examples").query("lemma=be").concordance(context=11)[0]
        'examples/english.conllu:82   en-07   The bridge [[was]] closed by …'
        """
        require_width(width)
        keys = self._held.keys(show)
        cited = for_each_match(self._held, lambda hits: citations(hits, keys, context, width))
        if width:
            return FittedConcordance(width, context, colour).lines(cited)
        return concordance(cited, context, colour)

    def to_frame(self, *show: str) -> "pl.DataFrame":
        """A Polars frame with a row for each match.

        Args:
            show: Keys, each of which gets a further column.

        >>> arcwise.load("examples").query("lemma=be").to_frame("Tense").columns
        ['file', 'line', 'sent_id', 'word', 'form', 'Tense']
        """
        import polars as pl

        keys = self._held.keys(show)
        # With no matches, any shard gives the columns and their types.
        held = in_file_order(self._held)
        parts: Sequence[Hits] = held.parts or [next(self._project.corpus.map(held.run))]
        frame = pl.concat(in_parallel(lambda hits: exports.frame(hits, keys), parts))
        if isinstance(self._held, SortedMatches):
            return frame[self._held.order]
        return frame

    def write(
        self,
        path: FilePath,
        *show: str,
        format: str | None = None,
        enhanced: bool = False,
        rows: str | Sequence[str] = (),
    ) -> None:
        """Writes the matches to a file, all at once or not at all.

        Args:
            path: The file.
            show: Keys whose values are written too.
            format: One of those of `arcwise query`. By default, the one that the name asks for.
            enhanced: Whether drawings have enhanced arcs and empty nodes.
            rows: What else drawings show, such as `"lemma,gloss,feats,translation"`.

        >>> arcwise.load("examples").query("VERB").write("verbs.csv", "lemma")
        """
        result = workflows.export(
            self._project,
            self._held,
            format=format,
            file_name=os.fspath(path),
            show=show,
            enhanced=enhanced,
            rows=rows,
        )
        is_treebank = (format or format_named_by(os.fspath(path), MATCH_FORMATS)) == "conllu"
        with self._project.writing(path, is_treebank=is_treebank) as stream:
            stream.writelines(result.value)
        warn_of(result)

    def sentences(self) -> Iterator[Sentence]:
        """Each sentence that has a match, once.

        >>> [sentence.id for sentence in arcwise.load("examples").query("lemma=be").sentences()]
        ['en-07', 'en-08', 'en-10']
        """
        for hits in in_file_order(self._held).parts:
            for number in hits.sentences.tolist():
                yield Sentence(hits.shard, number)
