"""From a row of a table back to the query for exactly its matches."""

import re
from collections.abc import Sequence

from arcwise.display.text import counted, escape_controls
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key
from arcwise.logic.language.comparisons import text_test
from arcwise.logic.language.functions import is_numeric
from arcwise.query.choices import ChoiceQuery, counted_names, with_condition
from arcwise.query.exports import is_whole
from arcwise.query.hits import Query
from arcwise.treebank.column import ABSENT, nfc
from arcwise.treebank.errors import ArcwiseError

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
# These attributes and functions never give a set, so `=` is exact for them without `whole`.
_SINGLE_ATTRIBUTES = ("form", "lemma", "upos", "xpos", "deprel", "file", "treebank")
_SINGLE_FUNCTIONS = ("order", "frame", "shape", "interval", "extract", "replace", "whole")

# The value of each key, or of the first few. A single one may stand by itself.
Row = str | Sequence[str | None] | None


def values_of(row: Row) -> Sequence[str | None]:
    """The row's values, however few."""
    if isinstance(row, str) or not isinstance(row, Sequence):
        return [row]
    return row


def row_query(query: Query, keys: Sequence[Key], row: Row) -> ChoiceQuery:
    """The matches that a table counts under these values of its keys, or of its first few."""
    values = values_of(row)
    if not 1 <= len(values) <= len(keys):
        given = counted(len(values), "value")
        raise ArcwiseError(f"the table has {counted(len(keys), 'key')}, but the row has {given}")
    condition: s.Formula = s.TRUE
    for key, value in zip(keys, values, strict=False):
        condition = with_condition(condition, _has_value(query, key, value))
    return ChoiceQuery(query, condition, counted_names(query, keys))


def typed_value(text: str) -> str | None:
    r"""A value that was copied from a table: `_` is absence, and `\_` is the word `_`."""
    if text == ABSENT:
        return None
    return ABSENT if text == rf"\{ABSENT}" else text


def _has_value(query: Query, key: Key, value: str | None) -> s.Formula:
    if not isinstance(value, str | None):
        raise ArcwiseError(f"a row's values are text, or None for absence, and {value!r} is not")
    if isinstance(key.value, s.Formula):
        return _has_truth(key.value, key.label, value)
    term = key.value
    assert isinstance(term, s.Term)
    if value is None:
        return s.Not(text_test(term, "=", s.TRUE))
    if is_whole(term, query) and _WHOLE_NUMBER.fullmatch(value):
        return s.Compare(term, "=", s.Number(float(value)))
    if _may_be_set(term):
        term = s.Call("whole", (term,))
    # A fraction is compared as text too, since the table shows it rounded.
    return text_test(term, "=", _exactly(value))


def _has_truth(formula: s.Formula, label: str, value: str | None) -> s.Formula:
    if value == "false":
        return s.Not(formula)
    if value != "true":
        raise ArcwiseError(f"{label} is true or false, and never {value or ABSENT}")
    # Two negations keep the key's own names from becoming further choices.
    return s.Not(s.Not(formula)) if formula.binds else formula


def _may_be_set(term: s.Term) -> bool:
    match term:
        case s.Attribute(key) if key in _SINGLE_ATTRIBUTES:
            return False
        case s.Call(function) if function in _SINGLE_FUNCTIONS:
            return False
    return not (is_numeric(term) or isinstance(term, s.ArcLabel))


def _exactly(value: str) -> s.Values | s.Pattern:
    """A text that the parser or a terminal would change is spelt by its code points."""
    if re.search(r"[\ud800-\udfff]", value):
        raise ArcwiseError("the row's value is not UTF-8 text")
    if escape_controls(nfc(value)) == value and "\n" not in value:
        return s.Values(frozenset([value]))
    return s.Pattern(re.sub(r"[^A-Za-z0-9]", lambda found: rf"\x{{{ord(found[0]):x}}}", value))
