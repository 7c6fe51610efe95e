"""Counts of matches by the values of keys."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from arcwise.display.text import counted, table
from arcwise.logic.language.builder import Key
from arcwise.query.hits import Hits
from arcwise.query.tally import Group, tally
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    import polars as pl

_MOST_COLUMNS = 60
_MOST_BARS = 1000


def tally_hits(hits: Hits, keys: Sequence[Key]) -> Counter[Group]:
    return tally([hits.column(key) for key in keys])


class Frequencies(Mapping[str | Group | None, int]):
    """Counts, commonest first: by value for one key, and by tuple of values for several.

    Values are text, and None where absent.
    """

    def __init__(self, labels: Sequence[str], tallies: Iterable[Counter[Group]]) -> None:
        counts = Counter[Group]()
        for part in tallies:
            counts.update(part)
        self.labels = list(labels)
        self.total = counts.total()
        ranked = sorted(counts.items(), key=lambda item: (-item[1], [v or "" for v in item[0]]))
        self.groups = dict(ranked)

    def __getitem__(self, value: str | Group | None) -> int:
        return self.groups[value if isinstance(value, tuple) else (value,)]

    def __iter__(self) -> Iterator[str | Group | None]:
        return (group if len(self.labels) > 1 else group[0] for group in self.groups)

    def __len__(self) -> int:
        return len(self.groups)

    def __repr__(self) -> str:
        return "\n".join(self.lines(limit=30))

    def to_html(self, title: str = "", limit: int | None = None, *, whole: bool = True) -> str:
        """A bar chart of the commonest values; for two keys, the cross-table too."""
        from arcwise.display.drawings.page import Chart, Grid, page

        most = _MOST_BARS if limit is None else limit
        bars = [
            (", ".join(map(_shown, group)), count)
            for group, count in islice(self.groups.items(), most)
        ]
        grids = [Grid("", self._cross_table()[: most + 2])] if len(self.labels) == 2 else []
        summary = counted(
            self.total, "match"
        ) + f"; the commonest {most:,} of {len(self):,} values" * (len(self) > most)
        return page(
            title,
            summary,
            (),
            [Chart(", ".join(self.labels), bars, self.total)],
            grids,
            whole=whole,
        )

    def _repr_html_(self) -> str:
        return self.to_html(limit=30, whole=False)

    def to_frame(self) -> "pl.DataFrame":
        import polars as pl

        names = unique_names(self.labels, taken=["count", "share"])
        frame = pl.DataFrame(list(self.groups), dict.fromkeys(names, pl.String), orient="row")
        counts = pl.Series("count", self.groups.values(), pl.Int64)
        return frame.with_columns(counts, (counts / max(self.total, 1)).round(6).alias("share"))

    def lines(self, limit: int | None = None, colour: bool = False) -> list[str]:
        """A list with shares, or for two keys a cross-table."""
        crossed = len(self.labels) == 2
        heading, *rows, totals = self._cross_table() if crossed else self._list()
        text_columns = 1 if crossed else len(self.labels)
        if limit is not None and len(rows) > limit:
            rows[limit:] = [[f"… {len(rows) - limit:,} more", *[""] * (len(heading) - 1)]]
        return list(table([heading, *rows, totals], text_columns, colour))

    def _figures(self, count: int) -> list[str]:
        return [f"{count:,}", f"{count / self.total:.1%}" if self.total else ""]

    def _list(self) -> list[list[str]]:
        rows = [
            [*map(_shown, group), *self._figures(count)] for group, count in self.groups.items()
        ]
        totals = ["total", *[""] * (len(self.labels) - 1), *self._figures(self.total)]
        return [[*self.labels, "count", "share"], *rows, totals]

    def _cross_table(self) -> list[list[str]]:
        down = Counter[str | None]()
        across = Counter[str | None]()
        for (row, column), count in self.groups.items():
            down[row] += count
            across[column] += count
        columns = [value for value, _ in across.most_common(_MOST_COLUMNS)]
        has_others = len(across) > len(columns)

        def line(title: str, counts: list[int], total: int) -> list[str]:
            others = [total - sum(counts)] if has_others else []
            return [title, *(f"{count:,}" for count in counts + others), *self._figures(total)]

        heading = [" \\ ".join(self.labels), *map(_shown, columns), *["(others)"] * has_others]
        rows = [
            line(_shown(row), [self.groups.get((row, column), 0) for column in columns], total)
            for row, total in down.most_common()
        ]
        totals = line("total", [across[column] for column in columns], self.total)
        return [[*heading, "total", "share"], *rows, totals]


def _shown(value: str | None) -> str:
    return ABSENT if value is None else value


def unique_names(labels: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    names = list(taken)
    for label in labels:
        while label in names:
            label += "_"
        names.append(label)
    return names[len(taken) :]
