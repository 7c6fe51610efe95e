"""Decides what a converted file holds: its columns, its kinds of line, and its first line."""

from collections.abc import Iterable, Sequence

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import (
    CONLLU,
    CONLLX,
    CUPT,
    FORMATS,
    OUTPUT_FORMATS,
    PLUS,
    SUFFIXES,
    attribute_name,
    columns_line,
    declaration,
    format_suffix,
)
from arcwise.treebank.spelling import did_you_mean
from arcwise.treebank.writing.recasting import COMMENTS, LINE_KINDS, Target

_BY_SUFFIX = {f".{name}": name for name in OUTPUT_FORMATS} | {".conll": "conllx"}


def choose_target(
    layouts: Iterable[tuple[str, ...]],
    file_name: str,
    to: str | None,
    columns: Sequence[str],
    drop: Sequence[str],
) -> tuple[Target, bytes]:
    """What to write, and the line that the file has to start with, if any.

    Args:
        layouts: The columns of the files that are read.
        file_name: The name that the result will have, which may say what format it is in.
        to: The format, if the user said.
        columns: The columns of CoNLL-U Plus, if the user said.
        drop: The columns and kinds of line that may be lost.
    """
    if to is None:
        to = PLUS if columns else _BY_SUFFIX.get(format_suffix(file_name), "conllu")
    present = tuple(dict.fromkeys(column for layout in layouts for column in layout))
    wanted = _columns(to, columns, present)
    dropped = _dropped(drop, present)
    if to == "conllx":
        # It has no comments, so it cannot declare its columns against its name.
        if SUFFIXES.get(format_suffix(file_name), CONLLX) != CONLLX:
            raise ArcwiseError(f"{file_name}: end the name of a CoNLL-X file with .conll")
        return Target(wanted, (), dropped), b""
    # Ranges and empty nodes are known by their IDs.
    line_kinds = LINE_KINDS if "id" in wanted else (COMMENTS,)
    # Plus declares its columns even if they are the usual ten.
    first_line = columns_line(wanted) if to == PLUS else declaration(wanted, file_name)
    return Target(wanted, line_kinds, dropped), first_line


def _columns(to: str, asked: Sequence[str], present: tuple[str, ...]) -> tuple[str, ...]:
    if to not in OUTPUT_FORMATS:
        raise ArcwiseError(f"unknown format {to!r}: use one of {', '.join(OUTPUT_FORMATS)}")
    if to != PLUS:
        if asked:
            raise ArcwiseError(f"the columns of {to} are fixed; only {PLUS} lets you choose them")
        return FORMATS[to]
    columns = tuple(name.lower() for name in asked) or present
    if len(columns) < 2 or len(set(map(attribute_name, columns))) < len(columns):
        raise ArcwiseError("name two or more columns, each once")
    known = {*present, *CUPT, *CONLLX}
    for name in columns:
        # CoNLL-U Plus gives every further column a namespace, so a bare unknown name is a slip.
        if name not in known and (":" not in name or len(name.split()) > 1):
            hint = did_you_mean(name, known) or "; name a new one like PROJECT:NAME"
            raise ArcwiseError(f"there is no column {name}{hint}")
    return columns


def _dropped(asked: Sequence[str], present: Iterable[str]) -> frozenset[str]:
    known = {*present, *CONLLU, *LINE_KINDS} - {"id"}
    names = [name.lower() for name in asked]
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or f"; choose from {', '.join(sorted(known))}"
            raise ArcwiseError(f"{name} cannot be dropped{hint}")
    return frozenset(names)
