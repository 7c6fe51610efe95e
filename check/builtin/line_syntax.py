"""Checks on the characters of lines: blank lines, line ends, white space and normalisation."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from arcwise.check.builtin.base import Builtin, Flagged, ShardText
from arcwise.treebank.arrays import Ints, Mask, where
from arcwise.treebank.formats import BOM

_CARRIAGE_RETURN = ord("\r")
_FREE_TEXT_COLUMNS = ("form", "lemma", "misc")

# Given a column's name and whether a line is a multiword token, says whether its cell is meant.
_CellFilter = Callable[[str, pl.Expr], pl.Expr]


def _byte_order_marks(shard_text: ShardText) -> Flagged:
    return Flagged(where(shard_text.shard.lines.raw.starts_with(BOM)))


def _not_nfc(shard_text: ShardText) -> Flagged:
    # ASCII text is always in NFC.
    is_beyond_ascii = shard_text.text.str.len_bytes() != shard_text.text.str.len_chars()
    lines = where(is_beyond_ascii.to_numpy())
    text = shard_text.text.gather(lines)
    differs = text.str.normalize("NFC") != text
    return Flagged(lines[differs.to_numpy()])


# Blank lines


def _is_blank(shard_text: ShardText) -> Mask:
    return shard_text.shard.lines.is_blank & shard_text.is_real


def _needless_blank_lines(shard_text: ShardText) -> Flagged:
    """Those that follow no token line."""
    lines = shard_text.shard.lines
    blanks = where(_is_blank(shard_text))
    is_no_token = lines.is_blank | lines.is_comment
    return Flagged(blanks[is_no_token[blanks - 1]])


def _blank_lines_with_spaces(shard_text: ShardText) -> Flagged:
    has_characters = (shard_text.text != "").to_numpy()
    return Flagged(where(_is_blank(shard_text) & has_characters))


# The ends of files


def _last_lines(shard_text: ShardText) -> tuple[Ints, Ints]:
    """The pieces that are not empty, and the last line of each."""
    shard = shard_text.shard
    pieces = where(np.array([piece.size for piece in shard.pieces]) > 0)
    # Of the two line feeds that follow a piece, the first may end a real line.
    first_added = shard.origins.piece_line.take(pieces + 1) - 2
    return pieces, np.where(shard_text.is_real[first_added], first_added, first_added - 1)


def _unended_last_sentences(shard_text: ShardText) -> Flagged:
    _, lines = _last_lines(shard_text)
    return Flagged(lines[~shard_text.shard.lines.is_blank[lines]])


def _ends_of_pieces(shard_text: ShardText) -> Flagged:
    """The key is the piece's file, and whether the piece has a carriage return."""
    shard = shard_text.shard
    pieces, lines = _last_lines(shard_text)
    has_return = []
    for piece in pieces.tolist():
        data = shard.buffer[shard.piece_offsets[piece] : shard.piece_offsets[piece + 1]]
        has_return.append(bool((data == _CARRIAGE_RETURN).any()))
    keys = {
        "file": shard.origins.files(lines).series(),
        "has_return": pl.Series(has_return, dtype=pl.Boolean),
    }
    return Flagged(lines, pl.DataFrame(keys).to_struct())


def _ends_of_files_with_returns(keys: pl.Series) -> pl.Series:
    ends_file = pl.col("file").is_last_distinct()
    file_has_return = pl.col("has_return").any().over("file")
    return keys.struct.unnest().select(ends_file & file_has_return).to_series()


# White space in cells


def _white_space(pattern: str, is_meant: _CellFilter, shard_text: ShardText) -> Flagged:
    """The token lines that have the pattern in one of the cells that are meant."""
    all_lines = shard_text.shard.lines
    has_all_cells = all_lines.tab_count == len(all_lines.columns) - 1
    lines = where(shard_text.has_spaces & ~all_lines.is_comment & has_all_cells)
    table = shard_text.text.gather(lines).str.split("\t").to_frame("cells")
    is_range = pl.lit(pl.Series(np.isin(lines, shard_text.structure.range_line)))
    tests = []
    for position, column in enumerate(shard_text.shard.columns):
        cell = pl.col("cells").list.get(position, null_on_oob=True)
        tests.append(cell.str.contains(pattern) & is_meant(column, is_range))
    has_pattern = table.select(pl.any_horizontal(tests).fill_null(False)).to_series()
    return Flagged(lines[has_pattern.to_numpy()])


def _is_not_free_text(column: str, is_range: pl.Expr) -> pl.Expr:
    return pl.lit(column not in _FREE_TEXT_COLUMNS)


def _is_text_of_range(column: str, is_range: pl.Expr) -> pl.Expr:
    return is_range & (column in ("form", "lemma"))


def _may_have_spaces(column: str, is_range: pl.Expr) -> pl.Expr:
    return ~_is_not_free_text(column, is_range) & ~_is_text_of_range(column, is_range)


CHECKS = {
    "invalid-line": Builtin(_byte_order_marks),
    "unicode-normalization": Builtin(_not_nfc),
    "empty-sentence": Builtin(_needless_blank_lines),
    "pseudo-empty-line": Builtin(_blank_lines_with_spaces),
    "missing-empty-line": Builtin(_unended_last_sentences),
    "non-unix-newline": Builtin(_ends_of_pieces, settle=_ends_of_files_with_returns),
    "invalid-whitespace": Builtin(partial(_white_space, r"\s", _is_not_free_text)),
    "invalid-whitespace-mwt": Builtin(partial(_white_space, r"\s", _is_text_of_range)),
    "leading-whitespace": Builtin(partial(_white_space, r"^\s", _may_have_spaces)),
    "trailing-whitespace": Builtin(partial(_white_space, r"\s$", _may_have_spaces)),
    "repeated-whitespace": Builtin(partial(_white_space, r"\s\s", _may_have_spaces)),
}
