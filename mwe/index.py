"""A lexicon as arrays, which are quick to send to a worker and to join with a shard's words.

A symbol is the number of a literal word, or after those, of a slot.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from arcwise.display.text import counted
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Definitions, parse_formula
from arcwise.logic.language.errors import FormulaError
from arcwise.logic.language.ruleset import Rules
from arcwise.logic.language.simplify import simplify
from arcwise.mwe.lexicon import FIXED, FLEXIBLE, NO_CATEGORY, SEMI_FIXED, Lexicon, is_slot
from arcwise.query.hits import word_lists
from arcwise.treebank.arrays import Ints, marked, offsets, owners, spread, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ReadError

DEFAULT_LINK = "mwe_near"


def hashed(words: Iterable[str]) -> Ints:
    return np.fromiter((xxh3_64_intdigest(word.encode()) for word in words), np.uint64)


class Level(NamedTuple):
    """A trie's states at one depth. A key is the state before and a symbol, packed."""

    keys: Ints
    entry: Ints  # the first that ends in the state, or -1


class Sequences(NamedTuple):
    """Entries whose words are neighbours, as a trie."""

    inflected: bool
    levels: list[Level]


class Clusters(NamedTuple):
    """Entries whose words hang together by one path. Each starts from its rarest word."""

    link: s.Path
    entry: Ints
    symbols: Ints  # a row for each entry, padded with -1
    pair_keys: Ints  # the first symbol of a row packed with each other one, ascending
    pair_row: Ints


def packed(first: Ints, second: Ints) -> Ints:
    keys: Ints = first.astype(np.int64) << 32 | second
    return keys


class LexiconIndex:
    """`columns` and `defined` are what the formulas of slots and links may mention."""

    def __init__(
        self, lexicon: Lexicon, columns: Collection[str] = (), defined: Definitions | None = None
    ) -> None:
        entries = lexicon.entries
        # The word lists that slots and links name.
        self.files: list[str] = []
        definitions = {**Rules("mwe").defined, **(defined or {})}

        def parsed(text: str, entry: int) -> s.Formula:
            try:
                formula = parse_formula(text, columns, definitions)
            except FormulaError as error:
                line = lexicon.sheet.lines[entry]
                raise ReadError(lexicon.file, line, f"in {text}: {error.cause}") from None
            self.files += word_lists(formula)
            return formula

        sizes = np.array([len(entry.words) for entry in entries], np.intp)
        symbols, slots = self._number(list(chain.from_iterable(e.words for e in entries)))
        owner = owners(sizes)
        self.slots = [simplify(parsed(text[1:-1], owner[at])) for text, at in slots]
        self.has_slot = marked(owner.compress(symbols >= len(self.hashes)), len(entries))
        self.category = Column.of_texts([entry.category for entry in entries])
        # Slots match many words, so that no search should start from one.
        commonness = np.bincount(symbols)
        commonness[len(self.hashes) :] = len(symbols) + 1

        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        lone: list[int] = []
        for number, (words, category, flexibility, link) in enumerate(entries):
            if len(words) > 1:
                groups[flexibility, link].append(number)
            elif category != NO_CATEGORY:
                groups[FIXED if flexibility == FIXED else SEMI_FIXED, ""].append(number)
            else:
                lone.append(lexicon.sheet.lines[number])
        self.warnings = list(lexicon.warnings)
        if lone:
            self.warnings.append(
                f"{lexicon.file}:{lone[0]}: a single word with no category is no expression; "
                f"passed over {counted(len(lone), 'such row')}"
            )
        self.sequences: list[Sequences] = []
        self.clusters: list[Clusters] = []
        for (flexibility, link), numbers in groups.items():
            entry = np.array(numbers, np.int32)
            lengths = sizes.take(entry)
            own = symbols.take(spread(offsets(sizes).take(entry), lengths)[1])
            if flexibility != FLEXIBLE:
                self.sequences.append(Sequences(flexibility != FIXED, _trie(entry, lengths, own)))
                continue
            step = parsed(f"<{link or DEFAULT_LINK}>", numbers[0])
            if not isinstance(step, s.Diamond) or step.body is not s.TRUE:
                line = lexicon.sheet.lines[numbers[0]]
                raise ReadError(lexicon.file, line, f"the link {link} is not one path")
            either_way = simplify(s.Either((step.path, s.Converse(step.path))))
            own = own.take(np.lexsort((own, commonness.take(own), owners(lengths))))
            self.clusters.append(_clusters(either_way, entry, lengths, own))

    def _number(self, words: list[str]) -> tuple[Ints, list[tuple[str, int]]]:
        """Each word's symbol; and each slot, with the place where it first stands."""
        distinct = list(dict.fromkeys(words))
        literals = [word for word in distinct if not is_slot(word)]
        slots = list(filter(is_slot, distinct))
        self.hashes, numbers = np.unique(hashed(literals), return_inverse=True)
        symbol = dict(zip(literals, numbers.tolist(), strict=True))
        symbol |= {slot: number for number, slot in enumerate(slots, len(self.hashes))}
        symbols = np.fromiter(map(symbol.__getitem__, words), np.int32, len(words))
        open_places = where(symbols >= len(self.hashes))
        firsts = open_places.take(np.unique(symbols.take(open_places), return_index=True)[1])
        return symbols, list(zip(slots, firsts.tolist(), strict=True))


def _trie(entry: Ints, sizes: Ints, symbols: Ints) -> list[Level]:
    levels: list[Level] = []
    at = offsets(sizes)[:-1]
    state = np.zeros(len(entry), np.intp)
    while len(entry):
        keys, state = np.unique(packed(state, symbols.take(at)), return_inverse=True)
        ends = sizes == len(levels) + 1
        states, first = np.unique(state[ends], return_index=True)
        ending = np.full(len(keys), -1, np.int32)
        ending[states] = entry[ends].take(first)
        levels.append(Level(keys, ending))
        entry = entry[~ends]
        sizes = sizes[~ends]
        state = state[~ends]
        at = at[~ends] + 1
    return levels


def _clusters(link: s.Path, entry: Ints, sizes: Ints, symbols: Ints) -> Clusters:
    table = np.full((len(entry), sizes.max()), -1, np.int32)
    table[spread(np.zeros_like(sizes), sizes)] = symbols
    # The others are sorted, so a repeated word stands beside its twin.
    others = table[:, 1:]
    row, column = np.nonzero((others >= 0) & (np.diff(others, prepend=-1) != 0))
    keys = packed(table[row, 0], others[row, column])
    order = np.argsort(keys, kind="stable")
    return Clusters(link, entry, table, keys.take(order), row.take(order).astype(np.int32))
