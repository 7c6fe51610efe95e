"""Ranks tuples of words by how much more often they stand together than chance would have it."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arcwise.check.failures import CheckQuery, applies_in
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key, parse_formula
from arcwise.logic.language.ruleset import Rules
from arcwise.mwe.lexicon import escaped
from arcwise.query.hits import Hits, Query
from arcwise.query.tally import Group, tally
from arcwise.treebank.arrays import Floats
from arcwise.treebank.defaults import RANKING_MEASURES
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.spelling import did_you_mean

if TYPE_CHECKING:
    import polars as pl

NEIGHBOURS = "a: !PUNCT & <next> b: !PUNCT"
# The contingency table has two to the power of this many cells.
MOST_NAMES = 6


def pattern(formula: str | None, columns: Collection[str], rules: Rules) -> Query:
    """The query for a formula, for the name of one of the rules' checks, or for neighbours."""
    checks = {check.name: check for check in rules.checks}
    if not formula:
        query = Query(parse_formula(NEIGHBOURS), columns, rules.defined)
    elif formula in checks:
        query = CheckQuery(checks[formula], columns, rules.defined)
    elif ":" not in formula and (hint := did_you_mean(formula, checks)):
        raise ArcwiseError(f"no check is called {formula}{hint}")
    else:
        query = Query(formula, columns, rules.defined)
    if not 2 <= len(query.names) <= MOST_NAMES:
        raise ArcwiseError(
            f"the formula must name 2 to {MOST_NAMES} words, as 'v: VERB & <obj> n: NOUN' does; "
            f"it names {len(query.names)}"
        )
    return query


def word_keys(query: Query, attribute: str) -> list[Key]:
    """The attribute of each named word."""
    keys = query.keys([attribute])
    value = keys[0].value
    if len(keys) > 1 or not isinstance(value, s.Attribute) or value.name:
        raise ArcwiseError(f"words are told apart by one attribute, like form, not by {attribute}")
    return [Key(name, s.Attribute(value.key, name, value.hops)) for name in query.names]


class WayCounts(NamedTuple):
    """One shard's tuples. Those of a check count only if some shard meets its `if corpus has`."""

    tuples: Counter[Group]
    applies: bool


def tally_ways(hits: Hits, keys: list[Key]) -> WayCounts:
    """Counts every way in which the formula holds, and not only the nearest."""
    checker = Checker(hits.shard)
    ways = checker.all_ways(hits.query.core, hits.nodes, frozenset(hits.query.names))
    each = Hits(hits.query, hits.shard, hits.nodes.take(ways.point))
    each.named = ways.names
    columns = (each.column(key, checker) for key in keys)
    tuples = tally([c.mapped([None, *map(escaped, c.vocabulary.values[1:])]) for c in columns])
    query = hits.query
    return WayCounts(tuples, not isinstance(query, CheckQuery) or applies_in(query.check, checker))


def ranked(parts: Iterable[WayCounts], width: int, measure: str, min_count: int) -> "pl.DataFrame":
    """The columns expression, count, pmi and llr, best first. A tuple has `width` words."""
    import polars as pl

    if measure not in RANKING_MEASURES:
        raise ArcwiseError(f"unknown measure {measure!r}: use one of {', '.join(RANKING_MEASURES)}")
    counts = Counter[Group]()
    applies = False
    for part in parts:
        counts.update(part.tuples)
        applies |= part.applies
    if not applies:
        counts.clear()
    places = [f"word {place}" for place in range(width)]
    frame = pl.DataFrame(list(counts), dict.fromkeys(places, pl.String), orient="row")
    frame = frame.with_columns(pl.Series("count", counts.values(), pl.Int64)).drop_nulls()
    shown = frame["count"].to_numpy() >= min_count

    def sharing(subset: tuple[int, ...]) -> Floats:
        """For each tuple shown, the count of all those that have its words in these places."""
        total = pl.col("count").sum().over([places[at] for at in subset] or pl.lit(0))
        return frame.select(total).to_series().to_numpy()[shown].astype(float)

    subsets = (subset for size in range(width + 1) for subset in combinations(range(width), size))
    pmi, llr = _association({subset: sharing(subset) for subset in subsets}, width)
    return (
        frame.filter(shown)
        .select(
            expression=pl.concat_str(places, separator=" "),
            count="count",
            pmi=pl.Series(pmi).round(3),
            llr=pl.Series(llr).round(3),
        )
        .sort([measure, "expression"], descending=[True, False])
    )


def _association(shared: dict[tuple[int, ...], Floats], width: int) -> tuple[Floats, Floats]:
    """PMI in bits, and Dunning's G², negative where the words avoid each other."""
    total = shared[()]
    shares = [shared[place,] / total for place in range(width)]
    pmi = np.log2(shared[tuple(range(width))] / total / np.prod(shares, axis=0))
    llr = np.zeros_like(total)
    for cell in shared:
        # By inclusion and exclusion, the tuples that agree in just these places.
        observed = sum(
            (-1) ** (len(more) - len(cell)) * count
            for more, count in shared.items()
            if set(cell) <= set(more)
        )
        chances = [share if at in cell else 1 - share for at, share in enumerate(shares)]
        expected = total * np.prod(chances, axis=0)
        ratio = np.divide(observed, expected, out=np.ones_like(total), where=observed > 0)
        llr += 2 * observed * np.log(ratio)
    return pmi, np.where(pmi < 0, -llr, llr)
