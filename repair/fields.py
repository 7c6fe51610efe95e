"""Edits within one field, which leave its other items as they were."""

import re
from collections.abc import Iterable
from functools import lru_cache

from arcwise.repair.rows import Refused
from arcwise.treebank.column import ABSENT, nfc

# The relations whose enhanced label adds a marker, as in obl:in.
_TAKES_MARKER = ("acl", "advcl", "conj", "nmod", "obl")
_TAB_OR_LINE_BREAK = re.compile(r"[\t\r\n]")
HeadAndLabel = tuple[str, str]


def items(field: str) -> list[str]:
    if field.strip(" ") in (ABSENT, ""):
        return []
    return field.split("|")


def keys(field: str) -> list[str]:
    return [item.partition("=")[0] for item in items(field)]


def item(field: str, key: str) -> str:
    """The value of the first item with this key, which is empty if there is none."""
    if key in field:
        for name, _, value in (text.partition("=") for text in items(field)):
            if name.strip(" ") == key:
                return value.strip(" ")
    return ""


def same(one: str, other: str) -> bool:
    """Whether formulas would take the two for the same value."""
    if one.isascii() and other.isascii():
        return one.strip(" ") == other.strip(" ")
    return nfc(one.strip(" ")) == nfc(other.strip(" "))


@lru_cache(maxsize=1 << 14)
def with_item(field: str, key: str, value: str) -> str:
    """The item takes the place of the first with its key. With no value, it is removed."""
    old = items(field)
    places = [place for place, other in enumerate(keys(field)) if same(other, key)]
    new_item = f"{key}={value}"
    if not value and not places:
        return field
    if value and len(places) == 1 and same(old[places[0]], new_item):
        return field
    new = [other for place, other in enumerate(old) if place not in places]
    if value:
        new.insert(places[0] if places else len(new), new_item)
    return "|".join(new) or ABSENT


@lru_cache(maxsize=1 << 14)
def with_feature(field: str, name: str, value: str) -> str:
    """Like `with_item`, but in the order that UD wants for features and their values."""
    members = sorted(set(value.split(",")), key=str.lower)
    changed = with_item(field, name, ",".join(members))
    if changed == field:
        return field
    return _in_order(items(changed)) if _has_only_named_features(changed) else changed


def sorted_features(field: str) -> str:
    """Of two features with one name, the later stays. Features known by position stay as given."""
    if not _has_only_named_features(field):
        return field
    return _in_order(dict(zip(keys(field), items(field), strict=True)).values())


def _has_only_named_features(field: str) -> bool:
    return all("=" in feature or feature in ("", ABSENT) for feature in items(field))


def _in_order(features: Iterable[str]) -> str:
    return "|".join(sorted(set(features) - {"", ABSENT}, key=str.lower)) or ABSENT


def enhanced_arcs(deps: str) -> list[HeadAndLabel]:
    parts = (item.partition(":") for item in items(deps))
    return [(head.strip(" "), label.strip(" ")) for head, _, label in parts]


def deps_of(arcs: Iterable[HeadAndLabel]) -> str:
    """A value for DEPS, sorted by head and then by label."""

    def order(arc: HeadAndLabel) -> tuple[list[int], str]:
        head, label = arc
        return [int(number) for number in re.findall("[0-9]+", head)], label

    return "|".join(f"{head}:{label}" for head, label in sorted(set(arcs), key=order)) or ABSENT


@lru_cache(maxsize=1 << 16)
def deps_following(deps: str, old: HeadAndLabel, new: HeadAndLabel) -> str:
    """DEPS after the basic arc has changed. An item with a marker added still mirrors that arc."""
    old_head, old_relation = old
    new_head, new_relation = new
    arcs = enhanced_arcs(deps)
    with_marker = [
        (head, label)
        for head, label in arcs
        if head == old_head and label.startswith(f"{old_relation}:")
    ]
    if old in arcs:
        mirror = old
    elif with_marker:
        mirror = with_marker[0]
    else:
        return deps
    label = new_relation
    if new_relation == old_relation or new_relation.partition(":")[0] in _TAKES_MARKER:
        label += mirror[1].removeprefix(old_relation)
    return deps_of([*(arc for arc in arcs if arc != mirror), (new_head, label)])


@lru_cache(maxsize=1 << 14)
def checked(value: str, key: str) -> str:
    """The value, if it can be written under this key without breaking its line or its field."""
    column, _, name = key.partition(".")
    if _TAB_OR_LINE_BREAK.search(value):
        raise Refused(f"the value {value!r} holds a tab or a line break")
    if "|" in value and (name or column == "deprel"):
        raise Refused(f"the value {value!r} holds a |, which would split {key}")
    if column in ("upos", "feats", "deprel", "deps") and re.search(r"\s", value):
        raise Refused(f"the value {value!r} holds a space, which {column.upper()} cannot")
    return value
