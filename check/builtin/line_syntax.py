"""Checks on the characters of lines and the order of items within a column."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from arcwise.check.builtin.base import Builtin, Flagged, ShardText
from arcwise.treebank.arrays import Mask, marked, where
from arcwise.treebank.formats import BOM

_FREE_TEXT = ("form", "lemma", "misc")
_FEATURE = r"^[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*$"
_KNOWN_MISC = "SpaceAfter|Lang|Translit|LTranslit|Gloss|LId|LDeriv|Ref"


def _blank_lines(shard_text: ShardText) -> Mask:
    return shard_text.shard.lines.is_blank & shard_text.is_real


def _needless_blank_lines(shard_text: ShardText) -> Flagged:
    lines = shard_text.shard.lines
    blanks = where(_blank_lines(shard_text))
    return Flagged(blanks[(lines.is_blank | lines.is_comment)[blanks - 1]])


def _last_lines(shard_text: ShardText) -> Flagged:
    """The last line of each piece that has any, and whether the piece has a carriage return."""
    ends = shard_text.shard.origins.piece_line[1:]
    offsets = shard_text.shard.piece_offsets
    filled = where(np.array([piece.size for piece in shard_text.shard.pieces]) > 0)
    lines = (ends - 3 + shard_text.is_real[ends - 2]).take(filled)
    has_return = [
        bool((shard_text.shard.buffer[offsets[p] : offsets[p + 1]] == 13).any()) for p in filled
    ]
    keys = pl.DataFrame(
        {
            "file": shard_text.shard.origins.files(lines).series(),
            "has": pl.Series(has_return, dtype=pl.Boolean),
        }
    )
    return Flagged(lines, keys.to_struct())


def _ends_of_files_with_returns(keys: pl.Series) -> pl.Series:
    ends = pl.col("file").is_last_distinct() & pl.col("has").any().over("file")
    return keys.struct.unnest().select(ends).to_series()


def _unended(shard_text: ShardText) -> Flagged:
    last = _last_lines(shard_text).lines
    return Flagged(last[~shard_text.shard.lines.is_blank[last]])


def _spacing(
    pattern: str, columns: Callable[[str, pl.Expr], pl.Expr], shard_text: ShardText
) -> Flagged:
    """Token lines where the pattern is found in a column. `columns` is told if it is a range."""
    every = shard_text.shard.lines
    lines = where(
        shard_text.has_spaces & ~every.is_comment & (every.tab_count == len(every.columns) - 1)
    )
    fields = shard_text.text.gather(lines).str.split("\t").to_frame("field")
    is_range = pl.lit(pl.Series(np.isin(lines, shard_text.structure.range_line)))
    tests = [
        pl.col("field").list.get(position, null_on_oob=True).str.contains(pattern)
        & columns(name, is_range)
        for position, name in enumerate(shard_text.shard.columns)
    ]
    return Flagged(
        lines[fields.select(pl.any_horizontal(tests).fill_null(False)).to_series().to_numpy()]
    )


def _closed_column(name: str, _: pl.Expr) -> pl.Expr:
    return pl.lit(name not in _FREE_TEXT)


def _range_text(name: str, is_range: pl.Expr) -> pl.Expr:
    return is_range & (name in ("form", "lemma"))


def _open_column(name: str, is_range: pl.Expr) -> pl.Expr:
    return ~_closed_column(name, is_range) & ~_range_text(name, is_range)


def _not_nfc(shard_text: ShardText) -> Flagged:
    lines = where((shard_text.text.str.len_bytes() != shard_text.text.str.len_chars()).to_numpy())
    text = shard_text.text.gather(lines)
    return Flagged(lines[(text.str.normalize("NFC") != text).to_numpy()])


def _any_item(key: str, test: pl.Expr) -> Builtin:
    """`test` is over the items of one value, so `item.shift()` is the item before."""

    def passes(values: pl.Series) -> pl.Series:
        lists = values.str.split("|").to_frame("").with_row_index("owner")
        # Most values of DEPS have one item, which is in order by itself.
        items = (lists.filter(item.list.len() > 1) if key == "deps" else lists).explode("")
        owners = items.filter(test).get_column("owner").to_numpy()
        return pl.Series(marked(owners, len(values)))

    return Builtin(lambda shard_text: shard_text.flag_values(key, passes))


item = pl.col("")
_owner = pl.col("owner")
_follows = _owner == _owner.shift()
_name = item.str.extract("^([^=]*)")
_value = item.str.extract("=(.*)")
_is_feature = item.str.contains(_FEATURE)
_members = _value.str.split(",")
_head = item.str.extract(r"^(\d+)").cast(pl.Int64) * 10**9 + item.str.extract(r"^\d+\.(\d+)").cast(
    pl.Int64
).fill_null(0)
_label = item.str.extract(":(.*)")


def _repeats(value: pl.Expr) -> pl.Expr:
    return ~pl.struct(_owner, value).is_first_distinct() & value.is_not_null()


def _descends(value: pl.Expr) -> pl.Expr:
    return _follows & (value < value.shift())


_lower_members = _value.str.to_lowercase().str.split(",")
CHECKS = {
    "empty-sentence": Builtin(_needless_blank_lines),
    "invalid-line": Builtin(
        lambda shard_text: Flagged(where(shard_text.shard.lines.raw.starts_with(BOM)))
    ),
    "pseudo-empty-line": Builtin(
        lambda shard_text: Flagged(
            where(_blank_lines(shard_text) & (shard_text.text != "").to_numpy())
        )
    ),
    "missing-empty-line": Builtin(_unended),
    "non-unix-newline": Builtin(_last_lines, _ends_of_files_with_returns),
    "unicode-normalization": Builtin(_not_nfc),
    "invalid-whitespace": Builtin(partial(_spacing, r"\s", _closed_column)),
    "invalid-whitespace-mwt": Builtin(partial(_spacing, r"\s", _range_text)),
    "leading-whitespace": Builtin(partial(_spacing, r"^\s", _open_column)),
    "trailing-whitespace": Builtin(partial(_spacing, r"\s$", _open_column)),
    "repeated-whitespace": Builtin(partial(_spacing, r"\s\s", _open_column)),
    "unsorted-features": _any_item("feats", _descends(item.str.to_lowercase())),
    "repeated-feature": _any_item("feats", _repeats(pl.when(_is_feature).then(_name))),
    "unsorted-feature-values": _any_item(
        "feats", _is_feature & (_lower_members != _lower_members.list.sort())
    ),
    "repeated-feature-value": _any_item(
        "feats", _is_feature & (_members.list.n_unique() < _members.list.len())
    ),
    "unsorted-deps": _any_item("deps", _descends(_head)),
    "unsorted-deps-2": _any_item(
        "deps", _descends(_label) & (_head == _head.shift()) & ~_descends(_head).any().over("owner")
    ),
    "repeated-deps": _any_item(
        "deps", _follows & (item == item.shift()) & ~_descends(_head).any().over("owner")
    ),
    "empty-misc": _any_item("misc", item == ""),
    "empty-misc-key": _any_item("misc", item.str.starts_with("=")),
    "misc-extra-space": _any_item(
        "misc", item.str.contains(r"^\s|^[^=]*\s(=|$)|^[^=]+=(\s|.*\s$)")
    ),
    "misc-attr-typo": _any_item(
        "misc",
        _name.str.contains(f"(?i)^({_KNOWN_MISC})$") & ~_name.str.contains(f"^({_KNOWN_MISC})$"),
    ),
    "repeated-misc": _any_item("misc", _repeats(item.str.extract(f"^({_KNOWN_MISC})(?:=|$)"))),
}
