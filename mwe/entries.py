"""One entry of a lexicon, and how its words are spelt. `docs/mwe.md` defines the format."""

import re
from typing import NamedTuple

from arcwise.treebank.column import nfc
from arcwise.treebank.defaults import FLEXIBILITIES
from arcwise.treebank.spelling import did_you_mean

FIXED, SEMI_FIXED, FLEXIBLE = FLEXIBILITIES
NO_CATEGORY = "MWE"
# The ways to find a flexible expression double with each word.
MOST_FLEXIBLE_WORDS = 10

# A slot may hold quoted text, and a set in braces of its own.
_SLOT = r'\{(?:"(?:\\.|[^"\\])*"|[^{}"]|\{[^{}]*\})*\}'
_WORD = re.compile(rf"{_SLOT}|\S+")
_SPACE = re.compile(r"\s")
_CATEGORY = re.compile(r"[^\s:;]+")


class Entry(NamedTuple):
    """One expression of a lexicon.

    Attributes:
        words: Each is text in lower case, or a slot: a formula in braces.
        link: For a flexible entry, the path that joins its words. If empty, the default one.
    """

    words: tuple[str, ...]
    category: str = NO_CATEGORY
    flexibility: str = SEMI_FIXED
    link: str = ""

    @property
    def expression(self) -> str:
        return " ".join(self.words)


def is_slot(word: str) -> bool:
    return word[0] == "{"


def spaces_as_underscores(text: str) -> str:
    return _SPACE.sub("_", text)


def escape_word(text: str) -> str:
    """A form or a lemma, written so that a lexicon takes it for one word and not for a slot."""
    word = spaces_as_underscores(text)
    if word.startswith(("{", "\\")):
        return "\\" + word
    return word


def normalise_word(text: str) -> str:
    """A form or a lemma as it is compared with the words of entries."""
    return escape_word(_folded(text))


def _folded(text: str) -> str:
    return text.lower().replace("’", "'")


def parse_entry(
    expression: str, category: str, flexibility: str, link: str, default: str = SEMI_FIXED
) -> Entry:
    """The entry that these cells give. Raises ValueError if they give none.

    With no flexibility of its own it has the default one, unless it is too long for that.
    """
    words = _parse_words(nfc(expression))
    if not words:
        raise ValueError("this row has no expression")
    if flexibility:
        flexibility = parse_flexibility(flexibility)
    elif default == FLEXIBLE and len(words) > MOST_FLEXIBLE_WORDS:
        flexibility = SEMI_FIXED
    else:
        flexibility = default
    if category and not _CATEGORY.fullmatch(category):
        raise ValueError(f"the category {category!r} has a space, : or ;, which .cupt forbids")
    if flexibility != FLEXIBLE:
        link = ""
    elif len(words) > MOST_FLEXIBLE_WORDS:
        raise ValueError(
            f"a flexible expression has at most {MOST_FLEXIBLE_WORDS} words; "
            "make this one semi-fixed"
        )
    return Entry(words, category or NO_CATEGORY, flexibility, link)


def _parse_words(expression: str) -> tuple[str, ...]:
    if "{" not in expression:
        return tuple(_folded(expression).split())
    words = _WORD.findall(expression)
    if any(is_slot(word) and not word.endswith("}") for word in words):
        raise ValueError(r"a slot has no closing }; for the character itself, write \{")
    if all(is_slot(word) for word in words):
        raise ValueError("an expression needs a word that is not a slot")
    return tuple(word if is_slot(word) else _folded(word) for word in words)


def parse_flexibility(text: str) -> str:
    """Takes any case, and spellings such as `semifixed` and `semi fixed`."""
    if text in FLEXIBILITIES:
        return text
    name = re.sub(r"semi\W*_?", "semi-", text.lower())
    if name not in FLEXIBILITIES:
        hint = did_you_mean(name, FLEXIBILITIES) or f"; use {', '.join(FLEXIBILITIES)}"
        raise ValueError(f"unknown flexibility {text!r}{hint}")
    return name
