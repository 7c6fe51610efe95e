"""Matches as drawings."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from arcwise.display.drawings.rows import TRANSLATION, Row
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key, parse_keys
from arcwise.logic.language.errors import FormulaError
from arcwise.query.hits import Hits
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError

if TYPE_CHECKING:
    from arcwise.display.drawings.picture import Card

_USUAL_ROWS = {"gloss": "misc.Gloss", "translit": "misc.Translit", "translation": TRANSLATION}
_TEXT_COMMENT = re.compile(r"text(?:_[\w-]+|\[[\w-]+\])?")
# A comma within quotes is part of a name.
_ROW = re.compile(r"""(?:"[^"]*"|[^,])+""")
_ADVICE = "a row is a column (lemma), an item (Case, misc.MSeg, sent.genre), gloss or translation"


def parse_rows(rows: str | Sequence[str], columns: Collection[str]) -> list[Row]:
    """The rows that lists such as `lemma,gloss` name, each once. `columns` are the data's."""
    if isinstance(rows, str):
        rows = [rows]
    labels = [label.strip() for text in rows for label in _ROW.findall(text)]
    by_key = {_row_key(label, columns): label for label in labels if label}
    return [Row(label, key) for key, label in by_key.items()]


def _row_key(label: str, columns: Collection[str]) -> str:
    if label not in columns:
        if label in _USUAL_ROWS:
            return _USUAL_ROWS[label]
        if _TEXT_COMMENT.fullmatch(label):
            return f"sent.{label}"
    try:
        key, *others = parse_keys(label, (), columns)
    except FormulaError as error:
        raise ArcwiseError(f"{label} cannot be drawn ({error.cause}); {_ADVICE}") from None
    if others or not isinstance(key.value, s.Attribute) or key.value.hops:
        raise ArcwiseError(f"{label} cannot be drawn; {_ADVICE}")
    return key.value.key


def empty_rows(rows: Sequence[Row], drawn: Collection[str]) -> list[Diagnostic]:
    """A warning for each row whose label is not among those that were drawn."""
    warnings = []
    for row in rows:
        if row.label not in drawn:
            source = "a comment such as text_en" if row.key == TRANSLATION else row.key
            message = f"the row {row.label} is left out, since nothing drawn has {source}"
            warnings.append(Diagnostic("empty-row", message))
    return warnings


def cards(
    hits: Hits,
    show: Sequence[Key] = (),
    enhanced: bool = False,
    rows: Sequence[Row] = (),
    *,
    marked: bool = True,
) -> Iterator["Card"]:
    """Each match's sentence, under its place and the values of `show`.

    Args:
        hits: The matches.
        show: Keys whose values are added to the heading.
        enhanced: Whether enhanced arcs and empty nodes are drawn too.
        rows: What else is drawn with the words.
        marked: Whether the match and its named words stand out.
    """
    from arcwise.display.drawings.picture import Card, pictures

    if marked:
        drawn = pictures(hits.shard, hits.sentence, hits.nodes, hits.named, enhanced, rows)
    else:
        drawn = pictures(hits.shard, hits.sentence, enhanced=enhanced, rows=rows)
    values = [[f"{key.label}={value}" for value in hits.column(key).texts()] for key in show]
    for place, picture, *shown in zip(hits.places, drawn, *values, strict=True):
        yield Card(place, picture.text, [("", picture)], details=[picture.sent_id, *shown])
