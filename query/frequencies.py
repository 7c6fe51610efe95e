"""Counts of matches by the values of keys."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from arcwise.display.data_formats import unique_names
from arcwise.display.tables import Table
from arcwise.display.text import counted
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.builder import Key
from arcwise.query.hits import Hits, Query
from arcwise.query.tally import Group, summed, tally
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    import polars as pl

_MOST_COLUMNS = 60
_MOST_BARS = 1000
_ROWS_IN_NOTEBOOK = 30


def counted_names(query: Query, keys: Sequence[Key]) -> tuple[str, ...]:
    """The names of which each different choice counts: those that the keys read, or all."""
    names = query.written.binds
    if query.every_way:
        return names
    return tuple(name for name in names if any(name in key.value.free for key in keys))


def tally_hits(hits: Hits, keys: Sequence[Key]) -> Counter[Group]:
    if not len(hits):
        return Counter()
    checker = Checker(hits.shard)
    parts = hits.each_choice(counted_names(hits.query, keys), checker)
    return summed(tally([part.column(key, checker) for key in keys]) for part in parts)


def count_hits(hits: Hits) -> int:
    """The number of matches: of words, or of ways if the query asks for every way."""
    return sum(map(len, hits.each_choice(counted_names(hits.query, ()), Checker(hits.shard))))


class Frequencies(Mapping[str | Group | None, int]):
    """Counts, commonest first: by value for one key, and by tuple of values for several.

    Values are text, and None where absent.

    Attributes:
        labels: The keys, as they were written.
        total: The number of matches.

    >>> frequencies = arcwise.load("examples").query("VERB & <nsubj> s:*").by("s.upos")
    >>> frequencies["PRON"], frequencies.total
    (12, 24)
    """

    def __init__(self, labels: Sequence[str], tallies: Iterable[Counter[Group]]) -> None:
        counts = summed(tallies)
        self.labels = list(labels)
        self.total = counts.total()

        def commonest_first(group: Group) -> tuple[int, list[str]]:
            return -counts[group], [value or "" for value in group]

        self._groups = {group: counts[group] for group in sorted(counts, key=commonest_first)}

    def __getitem__(self, value: str | Group | None) -> int:
        return self._groups[value if isinstance(value, tuple) else (value,)]

    def __iter__(self) -> Iterator[str | Group | None]:
        if len(self.labels) > 1:
            return iter(self._groups)
        return (value for (value,) in self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    def __repr__(self) -> str:
        return "\n".join(self.lines(limit=_ROWS_IN_NOTEBOOK))

    def _repr_html_(self) -> str:
        return self.to_html(limit=_ROWS_IN_NOTEBOOK, whole=False)

    def to_frame(self) -> "pl.DataFrame":
        """A Polars frame with a column for each key, and then `count` and `share`.

        >>> arcwise.load("examples").query("*").by("upos").to_frame().columns
        ['upos', 'count', 'share']
        """
        import polars as pl

        names = unique_names(self.labels, taken=["count", "share"])
        frame = pl.DataFrame(list(self._groups), dict.fromkeys(names, pl.String), orient="row")
        counts = pl.Series("count", self._groups.values(), pl.Int64)
        shares = (counts / max(self.total, 1)).round(6).alias("share")
        return frame.with_columns(counts, shares)

    def lines(self, limit: int | None = None, colour: bool = False) -> list[str]:
        """A list with shares, or for two keys a cross-table.

        Args:
            limit: How many rows to show. By default, all.
            colour: Whether to use the terminal's colours.

        >>> print(*arcwise.load("examples").query("root").by("upos").lines(limit=1), sep="\\n")
        upos      count   share
        VERB         ...
        """
        is_crossed = len(self.labels) == 2
        heading, *rows, totals = self._cross_table() if is_crossed else self._list()
        if limit is not None and len(rows) > limit:
            blanks = [""] * (len(heading) - 1)
            rows[limit:] = [[f"… {len(rows) - limit:,} more", *blanks]]
        text_columns = 1 if is_crossed else len(self.labels)
        return list(Table([heading, *rows, totals], text_columns).lines(colour))

    def to_html(self, title: str = "", limit: int | None = None, *, whole: bool = True) -> str:
        """A bar chart of the commonest values; for two keys, the cross-table too.

        Args:
            title: That of the page.
            limit: How many values to show. By default, 1,000.
            whole: Whether it is a page by itself, and not part of a notebook.

        >>> arcwise.load("examples").query("*").by("upos").to_html("Tags")[:15]
        '<!doctype html>'
        """
        from arcwise.display.drawings.page import Chart, html_page

        most = _MOST_BARS if limit is None else limit
        commonest = islice(self._groups.items(), min(most, len(self)))
        bars = [(", ".join(map(_shown, group)), count) for group, count in commonest]
        chart = Chart(", ".join(self.labels), bars, self.total)
        tables = []
        if len(self.labels) == 2:
            # The heading and the totals take a row each.
            tables.append(Table(self._cross_table()[: most + 2]))
        summary = counted(self.total, "match")
        if len(self) > most:
            summary += f"; the commonest {most:,} of {len(self):,} values"
        return html_page(title, summary, charts=[chart], tables=tables, whole=whole)

    def _count_and_share(self, count: int) -> list[str]:
        share = f"{count / self.total:.1%}" if self.total else ""
        return [f"{count:,}", share]

    def _list(self) -> list[list[str]]:
        rows = [[*self.labels, "count", "share"]]
        for group, count in self._groups.items():
            rows.append([*map(_shown, group), *self._count_and_share(count)])
        blanks = [""] * (len(self.labels) - 1)
        rows.append(["total", *blanks, *self._count_and_share(self.total)])
        return rows

    def _cross_table(self) -> list[list[str]]:
        row_totals = Counter[str | None]()
        column_totals = Counter[str | None]()
        for (row, column), count in self._groups.items():
            row_totals[row] += count
            column_totals[column] += count
        columns = [value for value, _ in column_totals.most_common(_MOST_COLUMNS)]
        has_others = len(column_totals) > len(columns)

        def line(title: str, counts: list[int], total: int) -> list[str]:
            if has_others:
                counts = [*counts, total - sum(counts)]
            return [title, *(f"{count:,}" for count in counts), *self._count_and_share(total)]

        heading = [" \\ ".join(self.labels), *map(_shown, columns)]
        if has_others:
            heading.append("(others)")
        rows = [[*heading, "total", "share"]]
        for row, total in row_totals.most_common():
            counts = [self._groups.get((row, column), 0) for column in columns]
            rows.append(line(_shown(row), counts, total))
        rows.append(line("total", [column_totals[column] for column in columns], self.total))
        return rows


def _shown(value: str | None) -> str:
    return ABSENT if value is None else value
