"""What stands between tokens: `SpaceAfter` and its kin, and the `# text` that they spell."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from arcwise.repair import fields
from arcwise.repair.rows import Row
from arcwise.treebank.column import nfc
from arcwise.treebank.lazy import lazy

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

SPACE_AFTER = "SpaceAfter"
SPACES_AFTER = "SpacesAfter"
_GAP_KEYS = (SPACE_AFTER, SPACES_AFTER, "CorrectSpaceAfter")


class Gap(NamedTuple):
    """What follows a token.

    Attributes:
        values: Those of the token's items that describe it, in the order of `_GAP_KEYS`.
        origin: The token that it followed before the edit, and so whose spaces it has in the text.
    """

    values: tuple[str, ...]
    origin: Row | None = None

    @property
    def is_glued(self) -> bool:
        return self.values[0] == "No"

    @property
    def is_plain(self) -> bool:
        return not any(self.values[1:])


SPACE = Gap(("", "", ""))
NO_SPACE = Gap(("No", "", ""))


class _Spelling(NamedTuple):
    form: str
    is_glued: bool


class Spacing:
    """The gaps after a sentence's tokens, which an edit can hand from one token to another.

    Args:
        draft: The sentence.
        tokens: Its tokens before any edit, in order.
    """

    def __init__(self, draft: "Draft", tokens: Sequence[Row]) -> None:
        self._draft = draft
        self._old_text = draft.comment("text") or ""
        self._old_spellings = {token: self._spelling(token) for token in tokens}
        self._origins: dict[Row, Row | None] = {}

    def reset(self) -> None:
        """Forgets which gaps were handed on."""
        self._origins = {}

    def after(self, token: Row) -> Gap:
        values = tuple(self._draft.item(token, key) for key in _GAP_KEYS)
        return Gap(values, self._origins.get(token, token))

    def put_after(self, token: Row, gap: Gap) -> None:
        for key, value in zip(_GAP_KEYS, gap.values, strict=True):
            self._draft.put_item(token, key, value)
        self._origins[token] = gap.origin

    def hand_on(self, token: Row, heir: Row, leaving: Gap = SPACE) -> None:
        """The heir gets the token's gap, and the token gets another."""
        gap = self.after(token)
        self.put_after(token, leaving)
        self.put_after(heir, gap)

    def close_up(self, before: Row, leaving: Row) -> None:
        """Of the gaps on either side of a token that leaves, one stays."""
        gaps = [self.after(before), self.after(leaving)]
        # Punctuation takes its own closeness away with it, but a word leaves its neighbours'.
        if self._draft.get(leaving, "upos") == "PUNCT":
            stays_glued = all(gap.is_glued for gap in gaps)
        else:
            stays_glued = any(gap.is_glued for gap in gaps)
        fitting = [gap for gap in gaps if gap.is_glued == stays_glued]
        # A line break says more than a plain space does.
        self.put_after(before, min(fitting, key=lambda gap: gap.is_plain))

    def drop_contradiction(self, token: Row, old_misc: str) -> None:
        """Of `SpaceAfter=No` and `SpacesAfter`, the one that was just set is the one that stays."""
        if not (self.after(token).is_glued and self._draft.item(token, SPACES_AFTER)):
            return
        if fields.item(old_misc, SPACE_AFTER) != "No":
            self._draft.put_item(token, SPACES_AFTER, "")
        elif not fields.item(old_misc, SPACES_AFTER):
            self._draft.put_item(token, SPACE_AFTER, "")

    def respell_text(self, tokens: Sequence[Row]) -> None:
        """Rewrites the text comment, if there is one and the tokens now spell another."""
        spellings = list(map(self._spelling, tokens))
        # A text that the edit has set or removed is meant as it is.
        is_left_to_us = self._draft.comment("text") == self._old_text != ""
        if spellings == list(self._old_spellings.values()) or not is_left_to_us:
            return
        parts = []
        for token, spelling in zip(tokens, spellings, strict=True):
            parts += [spelling.form, self._spaces_after(token, spelling.is_glued)]
        self._draft.set_comment("text", "".join(parts[:-1]))

    def _spelling(self, token: Row) -> _Spelling:
        is_glued = self._draft.item(token, SPACE_AFTER) == "No"
        return _Spelling(self._draft.get(token, "form"), is_glued)

    def _spaces_after(self, token: Row, is_glued: bool) -> str:
        """A gap that the edit did not change keeps its very characters."""
        origin = self._origins.get(token, token)
        spaces = self._old_spaces.get(origin) if origin else None
        if origin and spaces is not None and self._old_spellings[origin].is_glued == is_glued:
            return spaces
        if is_glued:
            return ""
        return spaces or " "

    @lazy
    def _old_spaces(self) -> dict[Row, str]:
        """What the text had between each token and the next, for as long as it agrees with them."""
        text = nfc(self._old_text)
        spaces = {}
        previous = None
        end = 0
        for token, spelling in self._old_spellings.items():
            form = nfc(spelling.form)
            # A form may itself start with a no-break space, so the earliest fit is the right one.
            start = text.find(form, end)
            if start < 0 or text[end:start].strip():
                break
            if previous:
                spaces[previous] = text[end:start].replace("\t", " ")
            previous = token
            end = start + len(form)
        return spaces
