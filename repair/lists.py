"""Items of FEATS and MISC whose values are lists with commas."""

import re
from collections.abc import Sequence
from itertools import count

from arcwise.repair import fields
from arcwise.treebank.column import ABSENT, nfc

_NUMBER_SIGN = "#"
_LAST_CHARACTER = "\U0010ffff"


def members_of(value: str) -> list[str]:
    members = (member.strip(" ") for member in value.split(","))
    return [member for member in members if member not in ("", ABSENT)]


def members_in(field: str, key: str) -> list[str]:
    """The members of the item with this key, or of all of them if the key is repeated."""
    items = (item.partition("=") for item in fields.items(field))
    values = [value for name, _, value in items if fields.same(name, key)]
    return members_of(",".join(values))


def with_members(members: Sequence[str], further: Sequence[str]) -> list[str]:
    """Each new member goes before the first that sorts after it, so a sorted list stays sorted."""
    result = list(members)
    for member in further:
        if not _has(result, member):
            later = (place for place, other in enumerate(result) if _order(other) > _order(member))
            result.insert(next(later, len(result)), member)
    return result


def without_members(members: Sequence[str], unwanted: Sequence[str]) -> list[str]:
    return [member for member in members if not _has(unwanted, member)]


def numbered(members: Sequence[str], name: str) -> str:
    """The first of `name`, `name#2`, `name#3` and so on that is not among the members."""
    if not _has(members, name):
        return name
    candidates = (f"{name}{_NUMBER_SIGN}{number}" for number in count(2))
    return next(candidate for candidate in candidates if not _has(members, candidate))


def _has(members: Sequence[str], wanted: str) -> bool:
    return any(fields.same(member, wanted) for member in members)


def _order(member: str) -> list[tuple[str, int, str]]:
    """Numbers go by their size, and all that begins `Name#2` comes after `Name.Part`."""
    text = nfc(member).lower().replace(_NUMBER_SIGN, _LAST_CHARACTER)
    runs = re.findall(r"([^0-9]*)([0-9]*)", text)
    return [(letters, len(digits), digits) for letters, digits in runs]
