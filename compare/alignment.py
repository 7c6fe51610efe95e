"""Pairs the words of two tokenisations of one text, as the CoNLL 2018 shared task did.

Words outside multiword tokens pair if they cover the same characters. Around a multiword token they
pair by the longest common subsequence of their lower-cased forms.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.compare.words import Words, first_difference, shared_codes
from arcwise.treebank.arrays import Ints, offsets, where
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.errors import ArcwiseError

_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_QUOTED_CHARACTERS = 20


class CharacterSpans(NamedTuple):
    """The characters that each word's token covers, spaces left out."""

    start: Ints
    end: Ints


class Alignment(NamedTuple):
    """The gold word in row `gold[i]` pairs with the system's word in row `system[i]`."""

    gold: Ints
    system: Ints
    gold_spans: CharacterSpans
    system_spans: CharacterSpans


class _Text(NamedTuple):
    """One side's words, and the characters that they spell."""

    words: Words
    characters: str
    spans: CharacterSpans

    @classmethod
    def of(cls, words: Words) -> "_Text":
        # A token's form is its word's, unless it is a multiword token with a form of its own.
        all_forms = stacked([words.text["form"], words.token_forms])
        first_words = where(words.opens_token)
        codes = all_forms.codes.take(first_words)
        codes[words.is_multiword.take(first_words)] = all_forms.codes[words.size :]
        unspaced = (_SPACES.sub("", form) for form in all_forms.vocabulary.values)
        tokens = Column(codes, all_forms.vocabulary).mapped(unspaced)

        lengths = np.array([len(form) for form in tokens.vocabulary.values])
        bounds = offsets(lengths.take(tokens.codes))
        token = np.cumsum(words.opens_token)
        spans = CharacterSpans(bounds.take(token - 1), bounds.take(token))
        return cls(words, "".join(tokens.texts()), spans)

    def quoted(self, position: int) -> str:
        row = int(np.searchsorted(self.spans.end, position, "right"))
        excerpt = self.characters[position : position + _QUOTED_CHARACTERS]
        return f"{self.words.place(row)} has {excerpt!r}"


def align(gold: Words, system: Words) -> Alignment:
    """Raises ArcwiseError, naming the place, unless the two spell the same characters."""
    if _is_same_tokenisation(gold, system):
        rows = np.arange(gold.size)
        # Only equality of spans matters, so each token may count as one character.
        token = np.cumsum(gold.opens_token)
        spans = CharacterSpans(token - 1, token)
        return Alignment(rows, rows, spans, spans)

    gold_text = _Text.of(gold)
    system_text = _Text.of(system)
    _require_same_characters(gold_text, system_text)
    pairs = _paired_rows(gold_text, system_text)
    return Alignment(pairs[:, 0], pairs[:, 1], gold_text.spans, system_text.spans)


def _is_same_tokenisation(gold: Words, system: Words) -> bool:
    return (
        first_difference(gold, system) is None
        and np.array_equal(gold.opens_token, system.opens_token)
        and np.array_equal(gold.is_multiword, system.is_multiword)
        and np.array_equal(*shared_codes(gold.token_forms, system.token_forms))
    )


def _require_same_characters(gold: _Text, system: _Text) -> None:
    if gold.characters == system.characters:
        return
    # The added NUL makes a text differ from a longer one that begins with it.
    ours = np.frombuffer(f"{gold.characters}\0".encode("utf-32-le"), "<u4")
    theirs = np.frombuffer(f"{system.characters}\0".encode("utf-32-le"), "<u4")
    position = int((ours[: len(theirs)] != theirs[: len(ours)]).argmax())
    raise ArcwiseError(
        f"the two texts differ: {gold.quoted(position)}, but {system.quoted(position)}"
    )


def _paired_rows(gold: _Text, system: _Text) -> Ints:
    """A row for each pair, in the gold's order: the gold word's row, then the system word's."""
    # Plain words with the same span pair at once, unless a neighbour's trouble might draw them in.
    guess = np.searchsorted(system.spans.start, gold.spans.start)
    guess = np.minimum(guess, system.words.size - 1)
    is_plain = system.spans.start[guess] == gold.spans.start
    is_plain &= system.spans.end[guess] == gold.spans.end
    is_plain &= ~gold.words.is_multiword & ~system.words.is_multiword[guess]
    is_plain[1:] &= is_plain[:-1].copy()
    plain = where(is_plain)
    plain_pairs = np.stack([plain, guess[plain]], 1)

    gold_rest = where(~is_plain)
    system_rest = np.setdiff1d(np.arange(system.words.size), guess[plain], assume_unique=True)
    walked = list(_walk(_stack_of(gold, gold_rest), _stack_of(system, system_rest)))
    pairs = np.concatenate([plain_pairs, np.array(walked, np.intp).reshape(-1, 2)])
    return pairs[np.argsort(pairs[:, 0])]


class _Word(NamedTuple):
    row: int
    start: int
    end: int
    is_multiword: bool
    form: str


def _stack_of(text: _Text, rows: Ints) -> list[_Word]:
    """These words with the last one first, so that `pop` takes them in order."""
    rows = rows[::-1]
    stack = []
    for row, start, end, is_multiword, form in zip(
        rows.tolist(),
        text.spans.start[rows].tolist(),
        text.spans.end[rows].tolist(),
        text.words.is_multiword[rows].tolist(),
        text.words.text["form"].take(rows).texts(),
        strict=True,
    ):
        if not is_multiword:
            form = _SPACES.sub("", form)
        stack.append(_Word(row, start, end, is_multiword, form.lower()))
    return stack


def _walk(gold: list[_Word], system: list[_Word]) -> Iterator[tuple[int, int]]:
    while gold and system:
        ours = gold[-1]
        theirs = system[-1]
        if ours.is_multiword or theirs.is_multiword:
            yield from _longest_common_subsequence(*_take_stretch(gold, system))
        elif (ours.start, ours.end) == (theirs.start, theirs.end):
            yield gold.pop().row, system.pop().row
        elif ours.start <= theirs.start:
            gold.pop()
        else:
            system.pop()


def _take_stretch(gold: list[_Word], system: list[_Word]) -> tuple[list[_Word], list[_Word]]:
    """The words of both sides up to where no multiword token is left open."""
    leader, other = (gold, system) if gold[-1].is_multiword else (system, gold)
    end = leader[-1].end
    if not other[-1].is_multiword and other[-1].start < leader[-1].start:
        other.pop()

    def is_within(side: list[_Word]) -> bool:
        if not side:
            return False
        if side[-1].is_multiword:
            return side[-1].start < end
        return side[-1].end <= end

    gold_taken: list[_Word] = []
    system_taken: list[_Word] = []
    while is_within(gold) or is_within(system):
        if gold and (not system or gold[-1].start <= system[-1].start):
            word = gold.pop()
            gold_taken.append(word)
        else:
            word = system.pop()
            system_taken.append(word)
        if word.is_multiword:
            end = max(end, word.end)
    return gold_taken, system_taken


def _longest_common_subsequence(
    gold: list[_Word], system: list[_Word]
) -> Iterator[tuple[int, int]]:
    # longest[g][s] is the length of the subsequence that the words from g and from s on share.
    longest = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]
    for g in reversed(range(len(gold))):
        for s in reversed(range(len(system))):
            longest[g][s] = max(longest[g + 1][s], longest[g][s + 1])
            if gold[g].form == system[s].form:
                longest[g][s] = max(longest[g][s], longest[g + 1][s + 1] + 1)
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].form == system[s].form:
            yield gold[g].row, system[s].row
            g += 1
            s += 1
        elif longest[g][s] == longest[g + 1][s]:
            g += 1
        else:
            s += 1
