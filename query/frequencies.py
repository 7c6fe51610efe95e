"""Counts of matches by the values of keys."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from arcwise.display.text import counted, escape_lines, paint
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.builder import Key
from arcwise.logic.language.printer import printed
from arcwise.query.choices import as_formula, counted_names, each_choice, in_words, what_is_counted
from arcwise.query.denominators import sentence_keys, tally_words
from arcwise.query.figures import FORMULA_KEY, RATE_WORDS, Figures, TableOptions, Words, WorldCounts
from arcwise.query.frequency_tables import first_few, frame_of, table_of
from arcwise.query.hits import Hits, Query
from arcwise.query.rows import row_query, values_of
from arcwise.query.tally import Group, add_by_world, summed, tally, tally_by_world
from arcwise.treebank.arrays import Ints
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    import polars as pl

ROWS_ON_PAGE = 1000
ROWS_IN_NOTEBOOK = 30


def tally_hits(hits: Hits, keys: Sequence[Key], checker: Checker) -> Counter[Group]:
    if not len(hits):
        return Counter()
    parts = each_choice(hits, counted_names(hits.query, keys), checker)
    if not keys:
        return Counter({(): sum(map(len, parts))})
    return summed(tally([part.column(key, checker) for key in keys]) for part in parts)


def count_hits(hits: Hits) -> int:
    """The number of matches: of words, or of ways if the query asks for every way."""
    return tally_hits(hits, (), Checker(hits.shard)).total()


class Counted(NamedTuple):
    """One of a table's formulas, with the keys as it reads them."""

    query: Query
    keys: Sequence[Key]

    @property
    def title(self) -> str:
        """The formula or the request, on one line."""
        return re.sub(r"\s*\n\s*", " ", self.query.text.strip()) or printed(self.query.written)


class Tallies(NamedTuple):
    """What a table takes from a shard, or from them all.

    Among a parser's worlds, the matches and the words are those of all the worlds together.

    Attributes:
        by_world: The matches in each world.
    """

    matches: Counter[Group]
    words: Counter[Group]
    by_world: dict[Group, Ints]

    @classmethod
    def summed(cls, parts: Iterable["Tallies"]) -> "Tallies":
        total = cls(Counter(), Counter(), {})
        for part in parts:
            total.matches.update(part.matches)
            total.words.update(part.words)
            add_by_world(total.by_world, part.by_world.items())
        return total


def tally_table(hits: Hits, formulas: Sequence[Counted], with_words: bool) -> Tallies:
    """The hits are those of the first formula. One pass serves all, as a pipe allows no more."""
    checker = Checker(hits.shard)
    first, *others = formulas
    parts = []
    for formula in formulas:
        found = hits if formula is first else formula.query.run(hits.shard, checker)
        title = (formula.title,) if others or not first.keys else ()
        parts.append(_tallies_of(found, formula.keys, title, checker))
    tallies = Tallies.summed(parts) if others else parts[0]
    if with_words:
        tallies.words.update(tally_words(checker, list(sentence_keys(first.keys).values())))
    return tallies


def _tallies_of(hits: Hits, keys: Sequence[Key], title: Group, checker: Checker) -> Tallies:
    """The title is put after the values of each group."""
    world_count = hits.shard.world_count
    if not world_count:
        matches = tally_hits(hits, keys, checker)
        if title:
            matches = Counter({group + title: count for group, count in matches.items()})
        return Tallies(matches, Counter(), {})
    by_world: dict[Group, Ints] = {}
    for part in each_choice(hits, counted_names(hits.query, keys), checker) if len(hits) else ():
        world = part.nodes * world_count // hits.shard.graph.word_count
        counts = tally_by_world([part.column(key, checker) for key in keys], world, world_count)
        add_by_world(by_world, ((group + title, each) for group, each in counts.items()))
    matches = Counter({group: int(each.sum()) for group, each in by_world.items()})
    return Tallies(matches, Counter(), by_world)


class Frequencies(Mapping[str | Group | None, float]):
    """Counts, commonest first: by value for one key, and by tuple of values for several.

    Values are text, and None where absent. With several formulas side by side, each formula's text
    is a value of a last key, `formula`. A count is an `int`, unless it is an expected one.

    Attributes:
        labels: The keys, as they were written.
        total: The number of matches.
        counted: What a match is: `words`, `each choice of o` or `every way`.
        caption: That, and what the shares, rates and intervals are, in one line.
        title: The formula and the keys.

    >>> frequencies = arcwise.load("examples").query("VERB & <nsubj> s:*").by("s.upos")
    >>> frequencies["PRON"], frequencies.total, frequencies.counted
    (12, 24, 'each choice of s')
    """

    def __init__(
        self,
        formulas: Sequence[Counted],
        tallies: Tallies,
        options: TableOptions,
        sample: int | None = None,
        world_count: int = 0,
    ) -> None:
        counts, words, by_world = tallies
        keys = formulas[0].keys
        self.labels = [key.label for key in keys]
        self._titles = [formula.title for formula in formulas]
        self.title = default_title(self._titles, self.labels)
        columns = self._titles if len(formulas) > 1 or not keys else []
        if columns:
            self.labels.append(FORMULA_KEY)
        by_text = Words(list(sentence_keys(keys)), words)
        worlds = WorldCounts(world_count, by_world)
        self._figures = Figures(self.labels, counts, options, by_text, columns, worlds)
        self._groups = self._figures.groups
        self._formulas = [Counted(as_formula(query), keys) for query, keys in formulas]
        self.total = self._figures.count(self._figures.everything)
        self.counted = _what_each_counts(formulas)
        self.caption = "; ".join(self._remarks(sample))

    def _remarks(self, sample: int | None) -> Iterator[str]:
        options = self._figures.options
        yield f"counted {self.counted}"
        if sample is not None:
            yield f"from a sample of {counted(sample, 'match')}"
        if options.row_shares:
            yield "shares are of each row"
        if options.rates:
            texts = [self.labels[place] for place in self._figures.corpus_words.places]
            where = f"each {in_words(texts)}" if texts else "the corpus"
            yield f"rates are per {RATE_WORDS:,} words of {where}"
        if world_count := self._figures.world_count:
            yield f"expected over {world_count:,} parses, of which 95% lie in each interval"
        elif options.intervals:
            yield "95% score intervals"

    def __getitem__(self, value: str | Group | None) -> float:
        return self._groups[value if isinstance(value, tuple) else (value,)]

    def __iter__(self) -> Iterator[str | Group | None]:
        if len(self.labels) > 1:
            return iter(self._groups)
        return (value for (value,) in self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    def __repr__(self) -> str:
        return "\n".join(self.lines(limit=ROWS_IN_NOTEBOOK))

    def _repr_html_(self) -> str:
        return self.to_html(limit=ROWS_IN_NOTEBOOK, whole=False)

    def total_line(self) -> str:
        """The number of matches, and its interval if it is an expected one.

        >>> arcwise.load("examples").query("lemma=be").by("form").total_line()
        '3'
        """
        measured = self._figures.measured([self._figures.everything])
        total = self._figures.spelt(self.total)
        if "count_low" not in measured:
            return total
        (low,), (high,) = measured["count_low"], measured["count_high"]
        return f"{total} (95% interval {low:,.0f}–{high:,.0f})"

    def formula(self, row: str | Group | None) -> str:
        """The formula that holds at just the matches of a row. `Matches.pick` gives the matches.

        Args:
            row: A value; or a tuple with those of all the keys, or of the first few.

        >>> arcwise.load("examples").query("VERB & <obj> o:*").by("o.upos").formula("PRON")
        'VERB & <obj> o:* & o.upos=PRON'
        """
        values = values_of(row)
        if not self._figures.formulas:
            return row_query(*self._formulas[0], values).text
        if len(values) != len(self.labels) or values[-1] not in self._titles:
            raise ArcwiseError("give a value for each key, and then one of the table's formulas")
        query, keys = self._formulas[self._titles.index(values[-1])]
        return row_query(query, keys, values[:-1]).text if keys else printed(query.written)

    def to_frame(self) -> "pl.DataFrame":
        """A Polars frame with a column for each key, and then `count` and `share`.

        Rates add `words` and `rate`, and intervals add columns that end in `_low` and `_high`.
        An expected count always has those.

        >>> arcwise.load("examples").query("*").by("upos").to_frame().columns
        ['upos', 'count', 'share']
        """
        return frame_of(self._figures)

    def lines(self, limit: int | None = None, colour: bool = False) -> list[str]:
        """A list with shares, or for two keys a cross-table; and then the caption.

        Args:
            limit: How many rows to show. By default, all.
            colour: Whether to use the terminal's colours.

        >>> print(*arcwise.load("examples").query("root").by("upos").lines(limit=1), sep="\\n")
        upos      count   share
        VERB         ...
        counted words
        """
        caption = paint(escape_lines(self.caption), "dim", colour)
        return [*table_of(self._figures, limit).lines(colour), caption]

    def to_html(self, title: str = "", limit: int | None = None, *, whole: bool = True) -> str:
        """A bar chart of the commonest values; and the table, if it says more than that.

        Args:
            title: That of the page.
            limit: How many values to show. By default, 1,000.
            whole: Whether it is a page by itself, and not part of a notebook.

        >>> arcwise.load("examples").query("*").by("upos").to_html("Tags")[:15]
        '<!doctype html>'
        """
        from arcwise.display.charts import MOST_SERIES
        from arcwise.display.drawings.page import Chart, html_page
        from arcwise.query.frequency_charts import CHART_ROWS, label_of

        figures = self._figures
        most = ROWS_ON_PAGE if limit is None else limit
        noun = "match" if self.total == 1 else "matches"
        summary = f"{figures.spelt(self.total)} {noun}; {self.caption}"
        if figures.formulas or any(figures.options) or figures.world_count:
            fits = len(figures.formulas) <= MOST_SERIES
            svg = self.to_svg(limit=min(most, CHART_ROWS)) if fits else ""
            tables = [table_of(figures, most)]
            return html_page(title, summary, tables=tables, whole=whole, chart_svg=svg)
        commonest = first_few(self._groups, len(self), most)
        bars = [(label_of(group), int(self._groups[group])) for group in commonest]
        chart = Chart(", ".join(self.labels), bars, int(self.total))
        tables = [table_of(figures, most)] if len(self.labels) == 2 else []
        if len(self) > most:
            summary += f"; the commonest {most:,} of {len(self):,} values"
        return html_page(title, summary, charts=[chart], tables=tables, whole=whole)

    def to_svg(self, title: str = "", limit: int | None = None) -> str:
        """A chart: bars for one key, and for two keys the shares within each row.

        A table with rates has those drawn instead, and one with intervals has them as whiskers.

        Args:
            title: By default, the formula and the keys.
            limit: How many rows to draw. By default, 40.

        >>> arcwise.load("examples").query("*").by("upos").to_svg()[:4]
        '<svg'
        """
        from arcwise.display.charts import chart_svg
        from arcwise.query.frequency_charts import chart_of

        return chart_svg(chart_of(self._figures, title or self.title, self.caption, limit))


def default_title(formulas: Sequence[str], labels: Sequence[str]) -> str:
    """That of a chart, such as `VERB by lemma`."""
    title = " beside ".join(formulas)
    return f"{title} by {in_words(labels)}" if labels else title


def _what_each_counts(formulas: Sequence[Counted]) -> str:
    kinds = {formula.title: what_is_counted(*formula) for formula in formulas}
    if len(set(kinds.values())) == 1:
        return kinds[formulas[0].title]
    return in_words([f"{kind} for {title}" for title, kind in kinds.items()])
