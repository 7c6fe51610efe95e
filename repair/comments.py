"""A sentence's comments, and what each kind of them describes."""

import re

from arcwise.treebank.formats import bare_sent_id

SENT_ID = "sent_id"
TEXT = "text"
NEW_DOCUMENT = "newdoc"
NEW_PARAGRAPH = "newpar"
# No two sentences may share a value of one of these.
IDENTIFIERS = (SENT_ID, "parallel_id")

_OPENS_SECTION = (NEW_DOCUMENT, NEW_PARAGRAPH, "global.", "meta::")
_RENDERING = re.compile(r"text[_\[ .-].*|translit.*|translation.*|gloss")


def key_and_value(comment: str) -> tuple[str, str]:
    """With no `=`, all of the comment is its key."""
    body = comment[1:].strip()
    if sent_id := bare_sent_id(body):
        return SENT_ID, sent_id
    key, _, value = body.partition("=")
    return key.strip(), value.strip()


def opens_section(key: str) -> bool:
    """Whether the comment describes a paragraph, a document or a file that begins there."""
    return key.startswith(_OPENS_SECTION)


def renders_text(key: str) -> bool:
    """Whether the comment says the sentence in another way, as a translation does."""
    return _RENDERING.fullmatch(key) is not None
