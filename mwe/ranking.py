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
from arcwise.mwe.entries import escape_word
from arcwise.query.hits import Hits, Query
from arcwise.query.inference import log_likelihood_term
from arcwise.query.tally import Group, summed, tally
from arcwise.treebank.arrays import Floats, Mask
from arcwise.treebank.column import Column
from arcwise.treebank.defaults import RANKING_MEASURES
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.spelling import did_you_mean

if TYPE_CHECKING:
    import polars as pl

NEIGHBOURS = "a: !PUNCT & <next> b: !PUNCT"
# The contingency table has two to the power of this many cells.
MOST_NAMES = 6
_DECIMALS = 3

# Some of the places in a tuple of words, ascending.
_Places = tuple[int, ...]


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
    if any(isinstance(part, s.Maybe) for part in query.written.walk()):
        raise ArcwiseError(
            "expressions of different lengths cannot be scored together; "
            "rank the pattern once with and once without what is in maybe( )"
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
    """Tuples of words, and those of the background if there is one.

    Those of a check count only if some shard meets its `if corpus has`.
    """

    tuples: Counter[Group]
    background: Counter[Group]
    applies: bool


def tally_ways(hits: Hits, keys: list[Key], background: Query | None) -> WayCounts:
    """Counts every way in which the formula holds in one shard, and not only the nearest."""
    checker = Checker(hits.shard)
    all_tuples = Counter[Group]()
    if background:
        all_tuples = _tally_tuples(background.run(hits.shard, checker), keys, checker)
    applies = True
    if isinstance(hits.query, CheckQuery):
        applies = applies_in(hits.query.check, checker)
    return WayCounts(_tally_tuples(hits, keys, checker), all_tuples, applies)


def _tally_tuples(hits: Hits, keys: list[Key], checker: Checker) -> Counter[Group]:
    parts = hits.each_choice(hits.query.names, checker)
    return summed(tally([_words(ways, key, checker) for key in keys]) for ways in parts)


def _words(ways: Hits, key: Key, checker: Checker) -> Column:
    """What stands for the key's named word in each way."""
    column = ways.column(key, checker)
    # Words are written as a lexicon has them. The first value is absence, which stays.
    words = [None, *map(escape_word, column.vocabulary.values[1:])]
    return Column.of_texts(words).take(column.codes)


def ranked(parts: Iterable[WayCounts], width: int, measure: str, min_count: int) -> "pl.DataFrame":
    """The columns expression, count, pmi and llr, best first. A tuple has `width` words."""
    import polars as pl

    if measure not in RANKING_MEASURES:
        raise ArcwiseError(f"unknown measure {measure!r}: use one of {', '.join(RANKING_MEASURES)}")
    counts, background, _ = _total_counts(parts)
    scored = background or counts
    word_columns = [f"word {place}" for place in range(width)]
    frame = pl.DataFrame(list(scored), dict.fromkeys(word_columns, pl.String), orient="row")
    frame = frame.with_columns(
        pl.Series("count", scored.values(), pl.Int64),
        pl.Series("matches", map(counts.__getitem__, scored), pl.Int64),
    ).drop_nulls()
    is_shown = (frame["matches"] >= max(min_count, 1)).to_numpy()
    pmi, llr = _association(_marginals(frame, word_columns, is_shown), width)
    table = frame.filter(is_shown).select(
        expression=pl.concat_str(word_columns, separator=" "),
        count="matches",
        pmi=pl.Series(pmi).round(_DECIMALS),
        llr=pl.Series(llr).round(_DECIMALS),
    )
    return table.sort([measure, "expression"], descending=[True, False])


def _total_counts(parts: Iterable[WayCounts]) -> WayCounts:
    counts = Counter[Group]()
    background = Counter[Group]()
    applies = False
    for part in parts:
        counts.update(part.tuples)
        background.update(part.background)
        applies |= part.applies
    if not applies:
        counts.clear()
    return WayCounts(counts, background, applies)


def _marginals(
    frame: "pl.DataFrame", word_columns: list[str], is_shown: Mask
) -> dict[_Places, Floats]:
    """For each set of places and each tuple shown, the count of all that have its words there."""
    import polars as pl

    width = len(word_columns)
    marginals = {}
    for size in range(width + 1):
        for places in combinations(range(width), size):
            # With no place, a constant puts all the tuples in one group.
            group = [word_columns[place] for place in places] or pl.lit(0)
            totals = frame.select(pl.col("count").sum().over(group)).to_series()
            marginals[places] = totals.to_numpy()[is_shown].astype(float)
    return marginals


def _association(marginals: dict[_Places, Floats], width: int) -> tuple[Floats, Floats]:
    """PMI in bits, and Dunning's G², negative where the words avoid each other.

    G² is twice the sum of O ln(O/E) over the cells of the contingency table. O is a cell's observed
    count, and E the count to expect if all places were independent.
    """
    total = marginals[()]
    joint = marginals[tuple(range(width))]
    shares = [marginals[(place,)] / total for place in range(width)]
    pmi = np.log2(joint / total / np.prod(shares, axis=0))
    llr = np.zeros_like(total)
    for cell in marginals:
        observed = _cell_count(cell, marginals)
        factors = [share if place in cell else 1 - share for place, share in enumerate(shares)]
        expected = total * np.prod(factors, axis=0)
        llr += log_likelihood_term(observed, expected)
    return pmi, np.where(pmi < 0, -llr, llr)


def _cell_count(cell: _Places, marginals: dict[_Places, Floats]) -> Floats:
    """How many tuples agree in these places and in no other, by inclusion and exclusion."""
    count = np.zeros_like(marginals[cell])
    for places, marginal in marginals.items():
        if set(cell) <= set(places):
            sign = (-1) ** (len(places) - len(cell))
            count += sign * marginal
    return count
