"""Values at points, as text."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from decimal import MAX_PREC, Decimal, localcontext
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker import descriptions, terms
from arcwise.logic.checker.steps import having
from arcwise.logic.checker.tables import Points
from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import inline_flags, whole_value
from arcwise.logic.language.functions import CHOICES, is_numeric
from arcwise.treebank.arrays import Floats, Mask
from arcwise.treebank.column import Column, Vocabulary, combined, stacked
from arcwise.treebank.reading.tables import Lookup

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker

_SIGNED_DECIMAL = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
# A label is such as `comp:obj@lvc`, where all but the first part may be left out.
_LABEL = re.compile(r"(?P<main_type>[^:@/]*)(:(?P<subtype>[^@/]*))?(@(?P<deep>[^/]*))?")
_CASE_FUNCTIONS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "capitalize": lambda text: text[:1].upper() + text[1:],
}


def tested(checker: "Checker", test: s.ValueTest, points: Points) -> Mask:
    """Whether the test holds at each point."""
    if isinstance(test.value, s.Call) and test.value.function in CHOICES:
        return _choice_tested(checker, test, test.value, points)
    column = checker.texts(test.value, points)
    is_present: Mask = column.codes != 0
    match test.other:
        case s.Values() as wanted:
            passes = having(column, wanted)
        case s.Pattern() as pattern:
            passes = matching(column, pattern)
        case s.Term() as term:
            other = checker.texts(term, points)
            is_present &= other.codes != 0
            passes = column.shares_value(other)
        case _:
            passes = is_present
    return passes if test.operator == "=" else is_present & ~passes


def _choice_tested(checker: "Checker", test: s.ValueTest, choice: s.Call, points: Points) -> Mask:
    """The test of `else` or `if`. Testing each option spares merging their vocabularies."""
    values = [part for part in choice.arguments if isinstance(part, s.Term)]
    tests = [s.ValueTest(value, test.operator, test.other) for value in values]
    passes = [tested(checker, each, points) for each in tests]
    if isinstance(condition := choice.arguments[0], s.Formula):
        otherwise = passes[1] if len(passes) > 1 else False
        return np.where(checker.holds(condition, points), passes[0], otherwise)
    result = passes.pop()
    for value in reversed(values[:-1]):
        is_present = checker.texts(value, points).codes != 0
        result = np.where(is_present, passes.pop(), result)
    return result


def matching(column: Column, regex: s.Regex | s.Pattern) -> Mask:
    """True at the rows where the expression matches the whole value, or a member of it."""
    pattern = whole_value(regex)
    return column.having(column.vocabulary.satisfying(lambda values: values.matching(pattern)))


def text(checker: "Checker", term: s.Term, points: Points, absent_is_empty: bool) -> Column:
    """The term's value at each point.

    Args:
        checker: The checker of the points' shard.
        term: A simplified term.
        points: They give its names.
        absent_is_empty: Whether an absent attribute counts as an empty text, as in an action. The
            result is then absent only where `extract`, `lookup` or `if` has found nothing.
    """
    match term:
        case s.Literal(written):
            return Column.of_texts([written]).take(np.zeros(len(points.here), np.intp))
        case s.Joined(parts) | s.Added(parts):
            join = _added if isinstance(term, s.Added) else "".join
            columns = [text(checker, part, points, absent_is_empty=True) for part in parts]
            joined = _row_by_row(join, columns)
            return joined if absent_is_empty else joined.converted(lambda value: value or None)
        case s.Call(function) if function in CHOICES:
            return _chosen(checker, term, points, absent_is_empty)
        case s.Call(function, (s.Term() as first, *others)) if function in _OF_A_TEXT:
            # A pattern that matches an empty text must not find a part in an absent attribute.
            is_lenient = absent_is_empty and function != "extract"
            return _OF_A_TEXT[function](text(checker, first, points, is_lenient), *others)
    column = _found(checker, term, points)
    return column.filled("") if absent_is_empty else column


def _found(checker: "Checker", term: s.Term, points: Points) -> Column:
    """The value of a term that is read from the sentence, and not made out of another text."""
    match term:
        case s.Attribute():
            return terms.text(checker, term, points)
        case s.ArcLabel(name, shows_layer):
            return checker.arc_labels(shows_layer).take(points.names[name])
        case s.Listing(path, body):
            return descriptions.listing(checker, path, body, points)
        case _ if is_numeric(term):
            return Column.of_numbers(checker.numbers(term, points))
        case s.Call("interval", (s.Term() as number, *constants)):
            bounds = [constant.value for constant in constants if isinstance(constant, s.Number)]
            return _intervals(checker.numbers(number, points), bounds)
        case s.Call("row", cells):
            columns = [checker.texts(cell, points) for cell in cells if isinstance(cell, s.Term)]
            return _row_by_row("\t".join, columns)
    assert isinstance(term, s.Call)
    return descriptions.described(checker, term, points)


def _chosen(checker: "Checker", choice: s.Call, points: Points, absent_is_empty: bool) -> Column:
    """`a else b` and `if(condition, a, b)`."""
    values = [part for part in choice.arguments if isinstance(part, s.Term)]
    columns = [text(checker, value, points, absent_is_empty) for value in values]
    if isinstance(condition := choice.arguments[0], s.Formula):
        other = columns[1] if len(columns) > 1 else Column.absent(len(points.here))
        return _either(checker.holds(condition, points), columns[0], other)
    result = columns[-1]
    for column in reversed(columns[:-1]):
        has_text = column.codes != 0
        if absent_is_empty:
            has_text &= ~column.equal_to("")
        result = _either(has_text, column, result)
    return result


def _either(takes_first: Mask, first: Column, second: Column) -> Column:
    if not takes_first.any():
        return second
    rows = np.arange(len(takes_first))
    return stacked([first, second]).take(np.where(takes_first, rows, rows + len(rows)))


def _row_by_row(function: Callable[[Sequence[str]], str], columns: Sequence[Column]) -> Column:
    """The function of each row's values, or absence if one is absent. Equal rows are done once."""
    combination = combined(columns, np.zeros(len(columns[0].codes), np.int64))
    _, examples, example_of_row = np.unique(combination, return_index=True, return_inverse=True)
    rows = zip(*(column.take(examples).optional_texts() for column in columns), strict=True)
    return Column.of_texts([None if None in row else function(row) for row in rows]).take(
        example_of_row
    )


def _added(texts: Iterable[str]) -> str:
    """The texts joined, with one sum in place of neighbours that are numbers."""
    parts = []
    present = filter(None, texts)
    for are_numbers, group in groupby(present, lambda text: bool(_SIGNED_DECIMAL.fullmatch(text))):
        run = list(group)
        if are_numbers and len(run) > 1:
            # A float would round a long number, such as an identifier.
            with localcontext(prec=MAX_PREC):
                parts.append(f"{sum(map(Decimal, run), Decimal(0)):f}")
        else:
            parts += run
    return "".join(parts)


def _intervals(numbers: Floats, bounds: list[float]) -> Column:
    """Such as `[5, 10)`. One bound is a width, and several are the edges between intervals."""

    def interval(written: str) -> str:
        number = float(written)
        if len(bounds) == 1:
            # Without the rounding, 0.3 would lie just below three times 0.1.
            low = round(number / bounds[0], 9) // 1 * bounds[0] + 0.0
            return f"[{low:.12g}, {low + bounds[0]:.12g})"
        place = bisect(bounds, number)
        if place == 0:
            return f"<{bounds[0]:.12g}"
        if place == len(bounds):
            return f"≥{bounds[-1]:.12g}"
        return f"[{bounds[place - 1]:.12g}, {bounds[place]:.12g})"

    return Column.of_numbers(numbers).converted(interval)


def _in_case(function: str) -> Callable[[Column], Column]:
    return lambda column: column.converted(_CASE_FUNCTIONS[function], column.vocabulary.separator)


def _part_of_label(part: str) -> Callable[[Column], Column]:
    def part_of(label: str) -> str | None:
        found = _LABEL.match(label)
        return found[part] if found else None

    return lambda column: column.converted(part_of)


def _whole(column: Column) -> Column:
    vocabulary = column.vocabulary
    if not vocabulary.sets:
        return column
    return Column(column.codes, Vocabulary(vocabulary.text[1:]))


def _replaced(column: Column, pattern: s.Pattern, replacement: s.Literal) -> Column:
    expression = inline_flags(pattern) + pattern.pattern
    return column.mapped(column.vocabulary.series.str.replace_all(expression, replacement.text))


def _extracted(column: Column, pattern: s.Pattern) -> Column:
    return column.mapped(column.vocabulary.series.str.extract(whole_value(pattern)))


def _looked_up(column: Column, table: s.Table) -> Column:
    return column.converted(Lookup(table.cells))


_OF_A_TEXT: dict[str, Callable[..., Column]] = {
    **{function: _in_case(function) for function in _CASE_FUNCTIONS},
    **{part: _part_of_label(part) for part in _LABEL.groupindex},
    "whole": _whole,
    "replace": _replaced,
    "extract": _extracted,
    "lookup": _looked_up,
}
