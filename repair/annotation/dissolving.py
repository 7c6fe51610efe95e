"""Hands the annotation of a multiword token down to its words, when the token goes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arcwise.repair import fields
from arcwise.repair.annotation.boundaries import EXTENT_KEYS, divide_extent
from arcwise.repair.rows import PassedOver, Row

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

_TYPO = "Typo"
_CORRECT_FORM = "CorrectForm"


def hand_down(draft: "Draft", token: Row, words: Sequence[Row]) -> None:
    """A typo goes to the word that has it, and whatever else is left goes to the first word."""
    divide_extent(draft, token, draft.get(token, "form"), words)
    _hand_down_typo(draft, token, words)
    first = words[0]
    taken = {_CORRECT_FORM, *EXTENT_KEYS, *fields.keys(draft.get(first, "misc"))}
    misc = draft.get(token, "misc")
    further = [item for item in fields.items(misc) if item.partition("=")[0] not in taken]
    if further:
        draft.put(first, "misc", "|".join(fields.items(draft.get(first, "misc")) + further))


def _hand_down_typo(draft: "Draft", token: Row, words: Sequence[Row]) -> None:
    is_typo = _has_typo(draft, token)
    correct_token = draft.item(token, _CORRECT_FORM)
    if not is_typo and not correct_token:
        return
    word, correct_form = _misspelt_word(draft, words, correct_token)
    if word is None:
        raise PassedOver("it is not clear which word of the token has its typo")
    if is_typo:
        draft.set(word, f"feats.{_TYPO}", "Yes")
    if not draft.item(word, _CORRECT_FORM):
        draft.put_item(word, _CORRECT_FORM, correct_form)


def _misspelt_word(
    draft: "Draft", words: Sequence[Row], correct_token: str
) -> tuple[Row | None, str]:
    """The word whose correction would correct the token, and that correction if it is known."""
    if len(words) == 1:
        return words[0], correct_token
    forms = [draft.get(word, "form") for word in words]
    corrections = {}
    for place, word in enumerate(words):
        before = "".join(forms[:place])
        after = "".join(forms[place + 1 :])
        if correct_token.startswith(before) and correct_token.endswith(after):
            correction = correct_token.removeprefix(before).removesuffix(after)
            if correction not in ("", forms[place]):
                corrections[word] = correction

    marked = [word for word in words if _has_typo(draft, word) or draft.item(word, _CORRECT_FORM)]
    # An apostrophe between two words belongs to the later, as in it's.
    candidates = marked or list(corrections)
    if not candidates:
        return None, ""
    return candidates[-1], corrections.get(candidates[-1], "")


def _has_typo(draft: "Draft", row: Row) -> bool:
    return fields.item(draft.get(row, "feats"), _TYPO) == "Yes"
