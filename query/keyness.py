"""Keyness: which values of some keys are commoner in one corpus than in another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arcwise.display.tables import Table
from arcwise.display.text import escape_lines, paint
from arcwise.query.choices import what_is_counted
from arcwise.query.figures import FORMULA_KEY, RATE_WORDS, shown
from arcwise.query.frequencies import (
    ROWS_IN_NOTEBOOK,
    ROWS_ON_PAGE,
    Counted,
    Tallies,
    default_title,
)
from arcwise.query.frequency_tables import first_few, keyed_frame
from arcwise.query.inference import log_likelihood_term
from arcwise.query.tally import Group
from arcwise.treebank.arrays import Floats
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    import polars as pl

# A count of 0 has no logarithm, so the log ratio takes this in its place.
_IN_PLACE_OF_ZERO = 0.5
_DECIMALS = 6


class Side(NamedTuple):
    """One corpus's matches, and the number of words or matches that they are measured against."""

    counts: Counter[Group]
    size: int

    @classmethod
    def of(cls, tallies: Iterable[Tallies], among: str, name: str) -> "Side":
        counts, words, _ = Tallies.summed(tallies)
        size = words.total() if among == "words" else counts.total()
        if not size:
            raise ArcwiseError(f"the {name} has no {among}, so there is nothing to compare")
        return cls(counts, size)


class Keyness:
    """A row for each value of the keys, with its counts in two corpora and how far they differ.

    `llr` is the log-likelihood ratio G², the strength of the evidence. `log_ratio` is the size of
    the effect: log₂ of how many times as common the value is in the corpus as in the reference.

    Attributes:
        labels: The keys, as they were written.
        title: The formula and the keys.
        counted: What a match is: `words`, `each choice of o` or `every way`.
        caption: That, and what the counts are measured against, in one line.

    >>> gaelic = arcwise.load("examples/gaelic.conllu")
    >>> keyness = gaelic.keyness(arcwise.load("examples/english.conllu"), "*", "upos")
    >>> keyness.to_frame().select("upos", "count", "reference_count").row(0)
    ('CCONJ', 0, 4)
    """

    def __init__(
        self, formula: Counted, corpus: Side, reference: Side, among: str, sort: str, min_count: int
    ) -> None:
        labels = [key.label for key in formula.keys]
        self.labels = labels or [FORMULA_KEY]
        self.counted = what_is_counted(*formula)
        sizes = f"{corpus.size:,} {among} against {reference.size:,}"
        self.caption = f"counted {self.counted}; {sizes} in the reference"
        self.title = default_title([formula.title], labels)
        self._is_among_words = among == "words"

        both = corpus.counts + reference.counts
        groups = [group for group, count in both.items() if count >= min_count]
        groups.sort(key=lambda group: [value or "" for value in group])
        figures = self._measured(groups, corpus, reference)
        order = np.argsort(-figures[sort], kind="stable")
        self._groups = [groups[place] for place in order.tolist()]
        self._figures = {name: numbers[order] for name, numbers in figures.items()}

    def _measured(self, groups: Sequence[Group], corpus: Side, other: Side) -> dict[str, Floats]:
        here = np.array([corpus.counts[group] for group in groups], float)
        there = np.array([other.counts[group] for group in groups], float)
        llr = _log_likelihood(here, there, corpus.size, other.size)
        if not self._is_among_words:
            # A share can be large, and then the matches outside the row are evidence too.
            llr += _log_likelihood(corpus.size - here, other.size - there, corpus.size, other.size)
        ratio = np.maximum(here, _IN_PLACE_OF_ZERO) / np.maximum(there, _IN_PLACE_OF_ZERO)
        name, factor = ("rate", RATE_WORDS) if self._is_among_words else ("share", 1)
        return {
            "count": here,
            name: here * factor / corpus.size,
            "reference_count": there,
            f"reference_{name}": there * factor / other.size,
            "llr": np.maximum(llr, 0),
            "log_ratio": np.log2(ratio * other.size / corpus.size),
        }

    def __len__(self) -> int:
        return len(self._groups)

    def __repr__(self) -> str:
        return "\n".join(self.lines(limit=ROWS_IN_NOTEBOOK))

    def _repr_html_(self) -> str:
        return self.to_html(limit=ROWS_IN_NOTEBOOK, whole=False)

    def to_frame(self) -> "pl.DataFrame":
        """A Polars frame with a column for each key, and then the figures.

        >>> bank = arcwise.load("examples")
        >>> bank.keyness(bank, "*", "upos").to_frame().columns
        ['upos', 'count', 'rate', 'reference_count', 'reference_rate', 'llr', 'log_ratio']
        """
        import polars as pl

        columns = [
            pl.Series(name, numbers).cast(pl.Int64)
            if name.endswith("count")
            else pl.Series(name, numbers).round(_DECIMALS)
            for name, numbers in self._figures.items()
        ]
        return keyed_frame(self.labels, self._groups, columns)

    def lines(self, limit: int | None = None, colour: bool = False) -> list[str]:
        """The table as text, and then the caption.

        Args:
            limit: How many rows to show. By default, all.
            colour: Whether to use the terminal's colours.

        >>> bank = arcwise.load("examples")
        >>> bank.keyness(bank, "*", "upos").lines()[-1]
        'counted words; 173 words against 173 in the reference'
        """
        return [*self._table(limit).lines(colour), paint(escape_lines(self.caption), "dim", colour)]

    def to_html(self, title: str = "", limit: int | None = None, *, whole: bool = True) -> str:
        """The table, and a chart of its first rows.

        Args:
            title: That of the page.
            limit: How many rows to show. By default, 1,000.
            whole: Whether it is a page by itself, and not part of a notebook.

        >>> bank = arcwise.load("examples")
        >>> bank.keyness(bank, "*", "upos").to_html("Tags")[:15]
        '<!doctype html>'
        """
        from arcwise.display.drawings.page import html_page
        from arcwise.query.frequency_charts import CHART_ROWS

        most = ROWS_ON_PAGE if limit is None else limit
        svg = self.to_svg(limit=min(most, CHART_ROWS))
        tables = [self._table(most)]
        return html_page(title, self.caption, tables=tables, whole=whole, chart_svg=svg)

    def to_svg(self, title: str = "", limit: int | None = None) -> str:
        """A chart with a bar for each row's log ratio.

        Args:
            title: By default, the formula and the keys.
            limit: How many rows to draw. By default, 40.

        >>> bank = arcwise.load("examples")
        >>> bank.keyness(bank, "*", "upos").to_svg()[:4]
        '<svg'
        """
        from arcwise.display.charts import Bar, BarChart, BarRow, chart_svg
        from arcwise.query.frequency_charts import CHART_ROWS, label_of, with_rows_left_out

        groups = first_few(self._groups, len(self), CHART_ROWS if limit is None else limit)
        ratios = self._figures["log_ratio"].tolist()
        rows = [
            BarRow(label_of(group), [Bar(ratio, f"{ratio:+.2f}")])
            for group, ratio in zip(groups, ratios, strict=False)
        ]
        caption = with_rows_left_out(self.caption, len(rows), len(self))
        axis = "log ratio: above 0, commoner than in reference"
        return chart_svg(BarChart(title or self.title, caption, axis, rows))

    def _table(self, limit: int | None) -> Table:
        relative = f"per {RATE_WORDS:,}" if self._is_among_words else "share"
        spelling = ",.2f" if self._is_among_words else ".1%"
        heading = [*self.labels, "count", relative, "reference", relative, "llr", "log ratio"]
        spellings = [",.0f", spelling, ",.0f", spelling, ",.2f", "+.2f"]
        groups = first_few(self._groups, len(self), limit)
        rows = [heading]
        for group, *numbers in zip(groups, *self._figures.values(), strict=False):
            rows.append([*map(shown, group), *map(format, numbers, spellings)])
        if len(groups) < len(self):
            rows.append([f"… {len(self) - len(groups):,} more", *[""] * (len(heading) - 1)])
        return Table(rows, len(self.labels))


def _log_likelihood(here: Floats, there: Floats, size: int, other_size: int) -> Floats:
    """Twice the sum of O ln(O/E) over both corpora, where E assumes one rate in both."""
    common_rate = (here + there) / (size + other_size)
    total = np.zeros_like(here)
    for observed, expected in ((here, size * common_rate), (there, other_size * common_rate)):
        total += log_likelihood_term(observed, expected)
    return total
