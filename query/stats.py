"""Descriptive statistics of a treebank, gathered shard by shard."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from arcwise.display.text import table
from arcwise.logic.language.builder import Key
from arcwise.query.hits import Hits
from arcwise.query.tally import Group, combined, tally
from arcwise.treebank.arrays import Ints, marked, where
from arcwise.treebank.column import ABSENT, Column

# For each measure, counts by the keys' values and then the measure's own.
Tallies = dict[str, Counter[Group]]
_BINS = {
    "sentence_lengths": (1, 6, 11, 16, 21, 31, 41, 61, 101),
    "dependency_lengths": (1, 2, 3, 4, 5, 6, 8, 11, 21),
}
_TITLES = {
    "sentence_lengths": "sentence length",
    "upos": "tag",
    "relations": "relation",
    "dependency_lengths": "dependency length",
    "nonprojective_by_relation": "non-projective relation",
}


def tallies(hits: Hits, keys: Sequence[Key]) -> Tallies:
    """Words count if they match. A sentence counts, whole, in each group that has a word of it."""
    shard = hits.shard
    graph = hits.shard.graph
    attributes = hits.shard.attributes
    groups = [hits.column(key) for key in keys]
    words = hits.nodes
    # One row for each pair of a group and a sentence.
    _, firsts = np.unique(combined(groups, hits.sentence), return_index=True)

    def per_word(column: Column, rows: Ints | None = None) -> Counter[Group]:
        columns = [*groups, column.take(words)]
        return tally(columns if rows is None else [part.take(rows) for part in columns])

    def per_sentence(values: Ints) -> Counter[Group]:
        own = Column.of_numbers(values.take(hits.sentence.take(firsts)).astype(float))
        return tally([*(column.take(firsts) for column in groups), own])

    def most(values: Ints) -> Ints:
        return np.maximum.reduceat(values[: graph.word_count], graph.sentence_start[:-1])

    crossing = where(attributes.flag("nonprojective").take(words))
    opens_token = ~attributes.flag("multiword") | marked(shard.structure.range_first, graph.size)
    return {
        "tokens": per_word(Column.absent(graph.size), where(opens_token.take(words))),
        "sentence_lengths": per_sentence(graph.sentence_lengths),
        "upos": per_word(attributes.text("upos")),
        "relations": per_word(attributes.text("deprel")),
        "dependency_lengths": per_word(attributes.text("distance")),
        "nonprojective_by_relation": per_word(attributes.text("deprel"), crossing),
        "nonprojective_sentences": per_sentence(most(attributes.flag("nonprojective"))),
        "gap_degree": per_sentence(most(attributes.number("gap_degree"))),
        "ill_nested": per_sentence(most(attributes.flag("ill_nested"))),
    }


class Stats:
    """`groups` maps each group's name to its figures; with no keys the one group is `all`."""

    def __init__(self, labels: Sequence[str], stream: Iterable[Tallies]) -> None:
        self.label = ", ".join(labels)
        counts = defaultdict[str, defaultdict[str, Counter[str]]](lambda: defaultdict(Counter))
        for part in stream:
            for measure, found in part.items():
                for (*group, value), count in found.items():
                    name = ", ".join(ABSENT if key is None else key for key in group) or "all"
                    counts[name][measure][value or ABSENT] += count
        self.groups = {name: _figures(counts[name]) for name in sorted(counts) or ["all"]}

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def summaries(self) -> Iterator[tuple[str, list[list[str]]]]:
        def rows(columns: dict[str, Any]) -> list[list[str]]:
            cells = (
                [name, *(_shown(read(figures)) for read in columns.values())]
                for name, figures in self.groups.items()
            )
            return [[self.label, *columns], *cells]

        sizes = {
            "sentences": "sentences",
            "tokens": "tokens",
            "words": "words",
            "mean words": "mean_words",
            "longest": "longest",
            "shortest": "shortest",
        }
        yield "Size", rows({title: itemgetter(key) for title, key in sizes.items()})
        degrees = range(
            1
            + max(
                (int(d) for figures in self.groups.values() for d in figures["gap_degree"]),
                default=0,
            )
        )
        yield (
            "Shape",
            rows(
                {
                    "mean dependency length": itemgetter("mean_dependency_length"),
                    "non-projective arcs": itemgetter("nonprojective_arcs"),
                    "sentences with one": itemgetter("nonprojective_sentences"),
                    f"gap degree {' / '.join(map(str, degrees))}": lambda f: " / ".join(
                        str(f["gap_degree"].get(str(d), 0)) for d in degrees
                    ),
                    "ill-nested": itemgetter("ill_nested"),
                }
            ),
        )

    def distributions(self) -> Iterator[tuple[str, dict[str, dict[str, int]]]]:
        """Each distribution's title, and its counts for each group, with lengths in bins."""
        for measure, title in _TITLES.items():
            found = {name: figures[measure] for name, figures in self.groups.items()}
            yield (
                title,
                {name: _binned(c, _BINS[measure]) for name, c in found.items()}
                if measure in _BINS
                else found,
            )

    def lines(self, colour: bool = False) -> Iterator[str]:
        tables = [rows for _, rows in self.summaries()]
        for title, by_group in self.distributions():
            totals = Counter[str]()
            for counts in by_group.values():
                totals.update(counts)
            values = (
                list(totals)
                if title.endswith("length")
                else [value for value, _ in totals.most_common()]
            )
            rows = [
                [
                    v,
                    *(f"{c.get(v, 0):,}" for c in by_group.values()),
                    f"{totals[v] / totals.total():.1%}",
                ]
                for v in values
                if totals[v]
            ]
            tables += [[[title, *by_group, "share"], *rows]] if rows else []
        for number, rows in enumerate(tables):
            yield from [*[""] * bool(number), *table(rows, 1, colour)]

    def to_html(self, title: str = "Statistics", *, whole: bool = True) -> str:
        from arcwise.display.drawings.page import Chart, Grid, page

        charts = (
            Chart(
                f"{heading.capitalize()}{f': {name}' * bool(self.label)}",
                list(counts.items()),
                sum(counts.values()),
            )
            for heading, by_group in self.distributions()
            for name, counts in by_group.items()
        )
        return page(title, "", (), charts, map(Grid._make, self.summaries()), whole=whole)

    def _repr_html_(self) -> str:
        return self.to_html(whole=False)


def _figures(counts: defaultdict[str, Counter[str]]) -> dict[str, Any]:
    def by_number(measure: str) -> dict[str, int]:
        numbers = sorted(int(value) for value in counts[measure] if value != ABSENT)
        return {str(number): counts[measure][str(number)] for number in numbers}

    def mean(lengths: dict[str, int]) -> float | None:
        return (
            round(sum(int(n) * count for n, count in lengths.items()) / sum(lengths.values()), 2)
            if lengths
            else None
        )

    def ranked(measure: str) -> dict[str, int]:
        return dict(sorted(counts[measure].items(), key=lambda item: (-item[1], item[0])))

    lengths = by_number("sentence_lengths")
    distances = by_number("dependency_lengths")
    return {
        "sentences": sum(lengths.values()),
        "tokens": counts["tokens"].total(),
        "words": counts["upos"].total(),
        "mean_words": mean(lengths),
        "longest": max(map(int, lengths), default=None),
        "shortest": min(map(int, lengths), default=None),
        "mean_dependency_length": mean(distances),
        "nonprojective_arcs": counts["nonprojective_by_relation"].total(),
        "nonprojective_sentences": counts["nonprojective_sentences"]["1"],
        "gap_degree": by_number("gap_degree"),
        "ill_nested": counts["ill_nested"]["1"],
        "sentence_lengths": lengths,
        "dependency_lengths": distances,
    } | {measure: ranked(measure) for measure in ("upos", "relations", "nonprojective_by_relation")}


def _binned(counts: dict[str, int], starts: tuple[int, ...]) -> dict[str, int]:
    names = [f"{a}" if b == a + 1 else f"{a}-{b - 1}" for a, b in pairwise(starts)] + [
        f"{starts[-1]}+"
    ]
    bins = dict.fromkeys(names, 0)
    for value, count in counts.items():
        bins[names[max(0, bisect(starts, int(value)) - 1)]] += count
    return bins


def _shown(figure: float | str | None) -> str:
    if isinstance(figure, float | int):
        return f"{figure:,.2f}" if isinstance(figure, float) else f"{figure:,}"
    return figure or ""
