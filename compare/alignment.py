"""Pairs the words of two tokenisations of one text, as the CoNLL 2018 shared task did.

Words outside multiword tokens pair if they cover the same characters. Around a multiword token they
pair by the longest common subsequence of their lower-cased forms.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.compare.words import Words, comparable
from arcwise.treebank.arrays import Ints, offsets, where
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.errors import ArcwiseError

_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")


class CharacterSpans(NamedTuple):
    """The characters that each word's token covers, spaces left out."""

    start: Ints
    end: Ints


class Alignment(NamedTuple):
    gold: Ints
    system: Ints
    gold_spans: CharacterSpans
    system_spans: CharacterSpans


def align(gold: Words, system: Words) -> Alignment:
    if _same_words(gold, system):
        rows = np.arange(len(gold.head))
        token = np.cumsum(gold.opens_token)
        return Alignment(
            rows, rows, CharacterSpans(token - 1, token), CharacterSpans(token - 1, token)
        )
    (gold_text, gold_spans) = _characters(gold)
    (system_text, system_spans) = _characters(system)
    if gold_text != system_text:
        ours, theirs = (
            np.frombuffer(f"{t}\0".encode("utf-32-le"), "<u4") for t in (gold_text, system_text)
        )
        at = int((ours[: len(theirs)] != theirs[: len(ours)]).argmax())
        sides = ((gold, gold_spans, gold_text), (system, system_spans, system_text))
        where_ = [
            f"{w.place(int(np.searchsorted(s.end, at, 'right')))} has {t[at : at + 20]!r}"
            for w, s, t in sides
        ]
        raise ArcwiseError(f"the two texts differ: {where_[0]}, but {where_[1]}")

    # Plain words with the same span pair at once, unless a neighbour's trouble might draw them in.
    guess = np.minimum(np.searchsorted(system_spans.start, gold_spans.start), len(system.head) - 1)
    plain = (system_spans.start[guess] == gold_spans.start) & (
        system_spans.end[guess] == gold_spans.end
    )
    plain &= ~gold.is_multiword & ~system.is_multiword[guess]
    plain[1:] &= plain[:-1].copy()
    easy = where(plain)
    system_rest = np.setdiff1d(np.arange(len(system.head)), guess[easy], assume_unique=True)
    hard = _walk(
        _listed(gold, gold_spans, where(~plain)), _listed(system, system_spans, system_rest)
    )
    pairs = np.concatenate(
        [np.stack([easy, guess[easy]], 1), np.array(list(hard), np.intp).reshape(-1, 2)]
    )
    pairs = pairs[np.argsort(pairs[:, 0])]
    return Alignment(pairs[:, 0], pairs[:, 1], gold_spans, system_spans)


def _same_words(gold: Words, system: Words) -> bool:
    if not (
        np.array_equal(gold.opens_token, system.opens_token)
        and np.array_equal(gold.is_multiword, system.is_multiword)
    ):
        return False
    return all(
        np.array_equal(*comparable(gold.text[key], system.text[key])) for key in ("form", "token")
    )


def _characters(words: Words) -> tuple[str, CharacterSpans]:
    both = stacked([words.text["form"], words.text["token"]])
    firsts = where(words.opens_token)
    codes = both.codes.take(firsts)
    codes[words.is_multiword.take(firsts)] = both.codes[len(words.head) :]
    tokens = Column(codes, both.vocabulary).mapped(
        _SPACES.sub("", v) for v in both.vocabulary.values
    )
    bounds = offsets(np.array([*map(len, tokens.vocabulary.values)]).take(tokens.codes))
    token = np.cumsum(words.opens_token)
    return "".join(tokens.texts()), CharacterSpans(bounds.take(token - 1), bounds.take(token))


class _Word(NamedTuple):
    row: int
    start: int
    end: int
    is_multiword: bool
    form: str


def _listed(words: Words, spans: CharacterSpans, rows: Ints) -> list[_Word]:
    """Last word first, to be taken from the end."""
    rows = rows[::-1]
    multiword = words.is_multiword[rows].tolist()
    forms = (
        form if inside else _SPACES.sub("", form)
        for form, inside in zip(words.text["form"].take(rows).texts(), multiword, strict=True)
    )
    return list(
        map(
            _Word,
            rows.tolist(),
            spans.start[rows].tolist(),
            spans.end[rows].tolist(),
            multiword,
            map(str.lower, forms),
        )
    )


def _walk(gold: list[_Word], system: list[_Word]) -> Iterator[tuple[int, int]]:
    while gold and system:
        ours = gold[-1]
        theirs = system[-1]
        if ours.is_multiword or theirs.is_multiword:
            yield from _common(*_take_stretch(gold, system))
        elif (ours.start, ours.end) == (theirs.start, theirs.end):
            yield gold.pop().row, system.pop().row
        else:
            (gold if ours.start <= theirs.start else system).pop()


def _take_stretch(gold: list[_Word], system: list[_Word]) -> tuple[list[_Word], list[_Word]]:
    """The words of both sides up to where no multiword token is left open."""
    leader, other = (gold, system) if gold[-1].is_multiword else (system, gold)
    end = leader[-1].end
    if not other[-1].is_multiword and other[-1].start < leader[-1].start:
        other.pop()

    def is_within(side: list[_Word]) -> bool:
        return bool(side) and (
            side[-1].start < end if side[-1].is_multiword else side[-1].end <= end
        )

    taken: tuple[list[_Word], list[_Word]] = [], []
    while is_within(gold) or is_within(system):
        from_gold = bool(gold) and (not system or gold[-1].start <= system[-1].start)
        word = (gold if from_gold else system).pop()
        taken[not from_gold].append(word)
        end = max(end, word.end) if word.is_multiword else end
    return taken


def _common(gold: list[_Word], system: list[_Word]) -> Iterator[tuple[int, int]]:
    longest = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]
    for g in reversed(range(len(gold))):
        for s in reversed(range(len(system))):
            paired = longest[g + 1][s + 1] + 1 if gold[g].form == system[s].form else 0
            longest[g][s] = max(paired, longest[g + 1][s], longest[g][s + 1])
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].form == system[s].form:
            yield gold[g].row, system[s].row
            g = g + 1
            s = s + 1
        elif longest[g][s] == longest[g + 1][s]:
            g += 1
        else:
            s += 1
