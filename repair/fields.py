"""Edits within one field, which leave its other items as they were."""

import re
from collections.abc import Iterable
from functools import lru_cache

from arcwise.treebank.column import ABSENT, nfc

# The relations whose enhanced label adds a marker, as in obl:in.
_MARKED = ("acl", "advcl", "conj", "nmod", "obl")
Arc = tuple[str, str]


def items(field: str) -> list[str]:
    return [] if field.strip(" ") in (ABSENT, "") else field.split("|")


def same(one: str, other: str) -> bool:
    if one.isascii() and other.isascii():
        return one.strip(" ") == other.strip(" ")
    return nfc(one.strip(" ")) == nfc(other.strip(" "))


@lru_cache(maxsize=1 << 14)
def with_item(field: str, key: str, value: str) -> str:
    """The item takes the place of the first with its key. With no value, it is removed."""
    old = items(field)
    places = [index for index, item in enumerate(old) if same(item.partition("=")[0], key)]
    if len(places) == bool(value) and all(same(old[index], f"{key}={value}") for index in places):
        return field
    new = [item for index, item in enumerate(old) if index not in places]
    if value:
        new.insert(places[0] if places else len(new), f"{key}={value}")
    return "|".join(new) or ABSENT


@lru_cache(maxsize=1 << 14)
def with_feature(field: str, name: str, value: str) -> str:
    changed = with_item(field, name, ",".join(sorted(set(value.split(",")), key=str.lower)))
    return field if changed == field else sorted_features(changed)


def sorted_features(field: str) -> str:
    """Of two items with one name, the later stays."""
    by_name = {item.partition("=")[0]: item for item in items(field) if item not in ("", ABSENT)}
    return "|".join(sorted(by_name.values(), key=str.lower)) or ABSENT


def arcs(field: str) -> list[Arc]:
    return [
        (head.strip(" "), label.strip(" "))
        for head, _, label in (i.partition(":") for i in items(field))
    ]


def deps(arcs: Iterable[Arc]) -> str:
    def order(arc: Arc) -> tuple[list[int], str]:
        return [int(number) for number in re.findall("[0-9]+", arc[0])], arc[1]

    return "|".join(f"{head}:{label}" for head, label in sorted(set(arcs), key=order)) or ABSENT


@lru_cache(maxsize=1 << 16)
def following(field: str, old: Arc, new: Arc) -> str:
    """DEPS after the basic arc has changed. An item with a marker added still mirrors that arc."""
    present = arcs(field)
    extended = (arc for arc in present if arc[0] == old[0] and arc[1].startswith(f"{old[1]}:"))
    mirror = old if old in present else next(extended, None)
    if mirror is None:
        return field
    keeps_marker = new[1] == old[1] or new[1].partition(":")[0] in _MARKED
    moved = new[0], new[1] + (mirror[1][len(old[1]) :] if keeps_marker else "")
    return deps(moved if arc == mirror else arc for arc in present)
