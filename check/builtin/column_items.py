"""Checks on the items that bars separate in FEATS, DEPS and MISC: their order and their repeats.

A test is a Polars expression over a table with a row for each `item` of each distinct `cell`, in
order. So `shift()` gives the item before.
"""

import polars as pl

from arcwise.check.builtin.base import Builtin, Flagged, ShardText
from arcwise.treebank.arrays import marked

_FEATURE = r"^[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*$"
_KNOWN_MISC = "SpaceAfter|Lang|Translit|LTranslit|Gloss|LId|LDeriv|Ref"
_SPACE_AROUND_NAME_OR_VALUE = r"^\s|^[^=]*\s(=|$)|^[^=]+=(\s|.*\s$)"
# An ID such as 7.1 is ordered as 7 times this, plus 1.
_MINOR_IDS = 10**9

_item = pl.col("item")
_cell = pl.col("cell")
_follows_another = _cell == _cell.shift()


def _any_item(key: str, test: pl.Expr) -> Builtin:
    """The check that flags each line with an item in this column that passes the test."""

    def has_such_item(cells: pl.Series) -> pl.Series:
        lists = cells.str.split("|").to_frame("item").with_row_index("cell")
        if key == "deps":
            # Most values of DEPS have one item, which is in order by itself.
            lists = lists.filter(_item.list.len() > 1)
        passing = lists.explode("item").filter(test).get_column("cell")
        return pl.Series(marked(passing.to_numpy(), len(cells)))

    def find(shard_text: ShardText) -> Flagged:
        return shard_text.flag_values(key, has_such_item)

    return Builtin(find)


def _repeats(value: pl.Expr) -> pl.Expr:
    """Whether an earlier item of the cell has this value too."""
    return ~pl.struct(_cell, value).is_first_distinct() & value.is_not_null()


def _descends(value: pl.Expr) -> pl.Expr:
    """Whether the item before, in the same cell, has a greater value."""
    return _follows_another & (value < value.shift())


# An item of FEATS or MISC is `name=value`, and a feature's value is a set such as `Acc,Dat`.
_name = _item.str.extract("^([^=]*)")
_value = _item.str.extract("=(.*)")
_is_feature = _item.str.contains(_FEATURE)
_members = _value.str.split(",")
_lower_members = _value.str.to_lowercase().str.split(",")
_is_known_misc = _name.str.contains(f"^({_KNOWN_MISC})$")
_is_known_misc_in_any_case = _name.str.contains(f"(?i)^({_KNOWN_MISC})$")

# An item of DEPS is `head:relation`.
_major_id = _item.str.extract(r"^(\d+)").cast(pl.Int64)
_minor_id = _item.str.extract(r"^\d+\.(\d+)").cast(pl.Int64).fill_null(0)
_head = _major_id * _MINOR_IDS + _minor_id
_relation = _item.str.extract(":(.*)")
_heads_are_sorted = ~_descends(_head).any().over(_cell)

CHECKS = {
    "unsorted-features": _any_item("feats", _descends(_item.str.to_lowercase())),
    "repeated-feature": _any_item("feats", _repeats(pl.when(_is_feature).then(_name))),
    "unsorted-feature-values": _any_item(
        "feats", _is_feature & (_lower_members != _lower_members.list.sort())
    ),
    "repeated-feature-value": _any_item(
        "feats", _is_feature & (_members.list.n_unique() < _members.list.len())
    ),
    "unsorted-deps": _any_item("deps", _descends(_head)),
    "unsorted-deps-2": _any_item(
        "deps", _descends(_relation) & (_head == _head.shift()) & _heads_are_sorted
    ),
    "repeated-deps": _any_item(
        "deps", _follows_another & (_item == _item.shift()) & _heads_are_sorted
    ),
    "empty-misc": _any_item("misc", _item == ""),
    "empty-misc-key": _any_item("misc", _item.str.starts_with("=")),
    "misc-extra-space": _any_item("misc", _item.str.contains(_SPACE_AROUND_NAME_OR_VALUE)),
    "misc-attr-typo": _any_item("misc", _is_known_misc_in_any_case & ~_is_known_misc),
    "repeated-misc": _any_item("misc", _repeats(_item.str.extract(f"^({_KNOWN_MISC})(?:=|$)"))),
}
