"""What matches are sorted by: keys as a user writes them, and the order of their values."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.builder import Key
from arcwise.logic.language.errors import FormulaError
from arcwise.logic.language.key_lists import split_keys
from arcwise.query.hits import Hits
from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column

CONTEXTS = ("left", "right")
# Contexts that agree in so many words count as equal.
_CONTEXT_WORDS = 8
_DIRECTION = re.compile(r"\s+(asc|desc)(?:ending)?\s*(?:,|$)")
_INTERVAL = re.compile(r"(?P<sign>[\[<≥])(?P<bound>-?[0-9]+(\.[0-9]+)?)(, \S+[)\[])?")
_DIGITS = re.compile(r"([0-9]+)")


class WrittenKey(NamedTuple):
    """One key of a list such as `lemma, count(child) desc, right`, without its direction."""

    text: str
    is_descending: bool = False


class SortKey(NamedTuple):
    """`by` is one of CONTEXTS, or else a key like those that are shown."""

    by: Key | str
    is_descending: bool


class SortColumn(NamedTuple):
    """A value for each match. None is absent."""

    values: list[str | None]
    is_descending: bool


def written_keys(texts: str | Sequence[str]) -> list[WrittenKey]:
    """The keys of lists with commas. Only their syntax is checked."""
    if isinstance(texts, str):
        texts = [texts]
    return [key for text in texts for key in _written_keys(text)]


def _written_keys(text: str) -> Iterator[WrittenKey]:
    start = 0
    for direction in _DIRECTION.finditer(text):
        try:
            *others, last = split_keys(text[start : direction.start()])
        except FormulaError:
            # No key ends here, so the word is part of one, as in `lemma = desc`.
            continue
        yield from map(WrittenKey, others)
        yield WrittenKey(last, direction[1] == "desc")
        start = direction.end()
    if not start or text[start:].strip():
        yield from map(WrittenKey, split_keys(text[start:]))


def texts_to_parse(written: Sequence[WrittenKey]) -> list[str]:
    """Those of the keys that are in the language of formulas."""
    return [key.text for key in written if key.text not in CONTEXTS]


def sort_keys(written: Sequence[WrittenKey], parsed: Sequence[Key]) -> list[SortKey]:
    """The written keys, given what their `texts_to_parse` stand for."""
    remaining = iter(parsed)
    return [
        SortKey(text if text in CONTEXTS else next(remaining), is_descending)
        for text, is_descending in written
    ]


def sort_columns(hits: Hits, keys: Sequence[SortKey]) -> list[SortColumn]:
    """What decides the order of these matches. A context has a column for each of its words."""
    checker = Checker(hits.shard)
    columns = []
    for by, is_descending in keys:
        if isinstance(by, str):
            columns += [SortColumn(words, is_descending) for words in _context_words(hits, by)]
        else:
            columns.append(SortColumn(hits.column(by, checker).optional_texts(), is_descending))
    return columns


def _context_words(hits: Hits, side: str) -> Iterator[list[str | None]]:
    """The words on one side, nearest first and in small letters. Past the sentence they are ''."""
    graph = hits.shard.graph
    forms = hits.shard.attributes.text("form")
    folded = np.array([form.casefold() for form in forms.vocabulary.values], object)
    first = graph.sentence_start.take(hits.sentence)
    stop = graph.sentence_start.take(hits.sentence + 1)
    # Positions also place a match that is an empty node among the words.
    word_positions = graph.position[: graph.word_count]
    positions = graph.position.take(hits.nodes)
    if side == "left":
        step = -1
        nearest = np.searchsorted(word_positions, positions, side="left") - 1
    else:
        step = 1
        nearest = np.searchsorted(word_positions, positions, side="right")
    for distance in range(_CONTEXT_WORDS):
        words = nearest + step * distance
        texts = folded.take(forms.codes.take(words, mode="clip"))
        texts[(words < first) | (words >= stop)] = ""
        yield texts.tolist()


def order_of(columns: Sequence[SortColumn]) -> Ints:
    """The rows in sorted order. Equal ones stay as they were."""
    return np.lexsort([_ranks(column) for column in reversed(columns)])


def _ranks(column: SortColumn) -> Ints:
    """Numbers come before text, and in either direction absent values come last."""
    values = [value for value in dict.fromkeys(column.values) if value is not None]
    numbers = Column.of_texts(values).vocabulary.numbers[1:].tolist()
    pairs = [
        (_place_of_interval(value) if math.isnan(number) else number, value)
        for number, value in zip(numbers, values, strict=True)
    ]
    numeric = sorted(pair for pair in pairs if not math.isnan(pair[0]))
    texts = [value for number, value in pairs if math.isnan(number)]
    ranked = [*(value for _, value in numeric), *sorted(texts, key=_dictionary_order)]
    if "" in texts:
        # The edge of a sentence comes before any word, even before a number.
        ranked.sort(key=bool)
    if column.is_descending:
        ranked.reverse()
    rank = {value: place for place, value in enumerate([*ranked, None])}
    return np.fromiter(map(rank.__getitem__, column.values), np.int32, len(column.values))


def _place_of_interval(text: str) -> float:
    """An interval, such as `[-5, 0)` or `≥5`, sorts by its lower end. Any other text gives NaN."""
    interval = _INTERVAL.fullmatch(text)
    if not interval:
        return math.nan
    return -math.inf if interval["sign"] == "<" else float(interval["bound"])


def _dictionary_order(text: str) -> tuple[object, ...]:
    """Accents and then capitals only break ties, and `s9` comes before `s10`."""
    folded = text.casefold()
    letters = folded
    if not letters.isascii():
        decomposed = unicodedata.normalize("NFD", letters)
        letters = "".join(each for each in decomposed if not unicodedata.combining(each))
    return _DIGITS.sub(_sortable_digits, letters), folded, text


def _sortable_digits(digits: re.Match[str]) -> str:
    """The digits after their number, so that a longer number sorts after a shorter one."""
    number = digits[0].lstrip("0")
    return f"{len(number):04}{number}"
