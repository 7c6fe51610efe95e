"""Descriptive statistics of a treebank, and their tables."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from heapq import nlargest
from itertools import pairwise
from typing import Any, NamedTuple

from arcwise.display.tables import Table, lines_of_tables
from arcwise.query.stats_counts import MeasureCounts
from arcwise.treebank.column import ABSENT

WHOLE_CORPUS = "all"
_GROUPS_IN_NOTEBOOK = 20


class _Distribution(NamedTuple):
    figure: str
    title: str
    bin_starts: tuple[int, ...] = ()  # for lengths, the least that each bin holds


_DISTRIBUTIONS = (
    _Distribution("sentence_lengths", "sentence length", (1, 6, 11, 16, 21, 31, 41, 61, 101)),
    _Distribution("upos", "tag"),
    _Distribution("relations", "relation"),
    _Distribution("dependency_lengths", "dependency length", (1, 2, 3, 4, 5, 6, 8, 11, 21)),
    _Distribution("nonprojective_by_relation", "non-projective relation"),
)
_SIZE_COLUMNS = {
    "sentences": "sentences",
    "tokens": "tokens",
    "words": "words",
    "mean_words": "mean words",
    "longest": "longest",
    "shortest": "shortest",
}


class Stats:
    """Sizes, lengths, tags, relations and non-projectivity. Printing it shows the tables.

    Attributes:
        groups: Each group's figures, under the names that JSON has. With no keys, the one group is
            `all`.

    >>> arcwise.load("examples").stats("sent.genre").groups["news"]["words"]
    43
    """

    def __init__(self, labels: Sequence[str], stream: Iterable[MeasureCounts]) -> None:
        self._label = ", ".join(labels)
        counts = defaultdict[str, defaultdict[str, Counter[str]]](lambda: defaultdict(Counter))
        for shard_counts in stream:
            for measure, found in shard_counts.items():
                for (*group, value), count in found.items():
                    name = ", ".join(ABSENT if key is None else key for key in group)
                    counts[name or WHOLE_CORPUS][measure][value or ABSENT] += count
        self.groups = {name: _figures(counts[name]) for name in sorted(counts) or [WHOLE_CORPUS]}

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def __repr__(self) -> str:
        largest, note = self._largest_groups()
        return "\n".join(filter(None, [str(largest), note]))

    def _repr_html_(self) -> str:
        largest, note = self._largest_groups()
        return largest._html("", note, whole=False)

    def _largest_groups(self) -> tuple["Stats", str]:
        """As many groups as suit a notebook's cell, and a note if some are left out."""
        if len(self.groups) <= _GROUPS_IN_NOTEBOOK:
            return self, ""
        names = nlargest(_GROUPS_IN_NOTEBOOK, self.groups, lambda name: self.groups[name]["words"])
        largest = copy(self)
        largest.groups = {name: self.groups[name] for name in names}
        note = f"the largest {len(names)} of {len(self.groups):,} groups; print() shows them all"
        return largest, note

    def lines(self, colour: bool = False) -> Iterator[str]:
        """The tables as text.

        Args:
            colour: Whether to use the terminal's colours.

        >>> next(arcwise.load("examples").stats().lines()).split()[:3]
        ['sentences', 'tokens', 'words']
        """
        distributions = [self._distribution_table(each) for each in _DISTRIBUTIONS]
        filled = [table for table in distributions if len(table.rows) > 1]
        return lines_of_tables([self._size_table(), self._shape_table(), *filled], colour)

    def to_html(self, title: str = "Statistics", *, whole: bool = True) -> str:
        """The tables, and a bar chart for each distribution in each group.

        Args:
            title: That of the page.
            whole: Whether it is a page by itself, and not part of a notebook.

        >>> "Sentence length" in arcwise.load("examples").stats().to_html()
        True
        """
        return self._html(title, "", whole=whole)

    def _html(self, title: str, summary: str, *, whole: bool) -> str:
        from arcwise.display.drawings.page import Chart, html_page

        charts = []
        for distribution in _DISTRIBUTIONS:
            for name, counts in self._counts_by_group(distribution).items():
                heading = distribution.title.capitalize()
                if self._label:
                    heading += f": {name}"
                charts.append(Chart(heading, list(counts.items()), sum(counts.values())))
        tables = [self._size_table(), self._shape_table()]
        return html_page(title, summary, charts=charts, tables=tables, whole=whole)

    def _size_table(self) -> Table:
        rows = [[self._label, *_SIZE_COLUMNS.values()]]
        for name, figures in self.groups.items():
            rows.append([name, *(_shown(figures[figure]) for figure in _SIZE_COLUMNS)])
        return Table(rows, title="Size")

    def _shape_table(self) -> Table:
        seen = [int(degree) for figures in self.groups.values() for degree in figures["gap_degree"]]
        degrees = [str(degree) for degree in range(max(seen, default=0) + 1)]
        heading = [
            self._label,
            "mean dependency length",
            "non-projective arcs",
            "sentences with one",
            f"gap degree {' / '.join(degrees)}",
            "ill-nested",
        ]
        rows = [
            [
                name,
                _shown(figures["mean_dependency_length"]),
                _shown(figures["nonprojective_arcs"]),
                _shown(figures["nonprojective_sentences"]),
                " / ".join(str(figures["gap_degree"].get(degree, 0)) for degree in degrees),
                _shown(figures["ill_nested"]),
            ]
            for name, figures in self.groups.items()
        ]
        return Table([heading, *rows], title="Shape")

    def _counts_by_group(self, distribution: _Distribution) -> dict[str, dict[str, int]]:
        by_group = {name: figures[distribution.figure] for name, figures in self.groups.items()}
        if not distribution.bin_starts:
            return by_group
        return {name: _binned(counts, distribution.bin_starts) for name, counts in by_group.items()}

    def _distribution_table(self, distribution: _Distribution) -> Table:
        by_group = self._counts_by_group(distribution)
        totals = Counter[str]()
        for counts in by_group.values():
            totals.update(counts)
        in_order = totals.items() if distribution.bin_starts else totals.most_common()
        grand_total = totals.total()
        rows = [[distribution.title, *by_group, "share"]]
        for value, total in in_order:
            if total:
                cells = (f"{counts.get(value, 0):,}" for counts in by_group.values())
                rows.append([value, *cells, f"{total / grand_total:.1%}"])
        return Table(rows)


def _figures(counts: defaultdict[str, Counter[str]]) -> dict[str, Any]:
    """One group's figures, from its counts of each measure's values."""
    lengths = _by_number(counts["sentence_lengths"])
    distances = _by_number(counts["dependency_lengths"])
    return {
        "sentences": sum(lengths.values()),
        "tokens": counts["tokens"].total(),
        "words": counts["upos"].total(),
        "mean_words": _mean(lengths),
        "longest": max(map(int, lengths), default=None),
        "shortest": min(map(int, lengths), default=None),
        "mean_dependency_length": _mean(distances),
        "nonprojective_arcs": counts["nonprojective_by_relation"].total(),
        "nonprojective_sentences": counts["nonprojective_sentences"]["1"],
        "gap_degree": _by_number(counts["gap_degree"]),
        "ill_nested": counts["ill_nested"]["1"],
        "sentence_lengths": lengths,
        "dependency_lengths": distances,
        "upos": _commonest_first(counts["upos"]),
        "relations": _commonest_first(counts["relations"]),
        "nonprojective_by_relation": _commonest_first(counts["nonprojective_by_relation"]),
    }


def _by_number(counts: Counter[str]) -> dict[str, int]:
    numbers = sorted((value for value in counts if value != ABSENT), key=int)
    return {number: counts[number] for number in numbers}


def _commonest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _mean(counts: dict[str, int]) -> float | None:
    if not counts:
        return None
    total = sum(int(number) * count for number, count in counts.items())
    return round(total / sum(counts.values()), 2)


def _binned(counts: dict[str, int], starts: tuple[int, ...]) -> dict[str, int]:
    names = [_bin_name(start, stop - 1) for start, stop in pairwise(starts)]
    names.append(f"{starts[-1]}+")
    bins = dict.fromkeys(names, 0)
    for value, count in counts.items():
        # A word that is its own head has a length of 0, which goes in the first bin.
        place = max(0, bisect(starts, int(value)) - 1)
        bins[names[place]] += count
    return bins


def _bin_name(least: int, most: int) -> str:
    return str(least) if least == most else f"{least}-{most}"


def _shown(figure: float | None) -> str:
    if figure is None:
        return ""
    if isinstance(figure, int):
        return f"{figure:,}"
    return f"{figure:,.2f}"
