"""A lexicon as arrays, which are quick to send to a worker and to join with a shard's words.

Each word of an entry becomes a symbol: the number of its text, or after all those, of its slot.
"""

from collections import defaultdict
from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

import numpy as np

from arcwise.display.text import counted
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Definitions, parse_formula
from arcwise.logic.language.errors import FormulaError
from arcwise.logic.language.ruleset import Rules
from arcwise.logic.language.simplify import simplify
from arcwise.models.integer_keys import pair_keys, text_hashes
from arcwise.mwe.entries import FIXED, FLEXIBLE, NO_CATEGORY, SEMI_FIXED, is_slot
from arcwise.mwe.lexicon import Lexicon
from arcwise.query.hits import word_lists
from arcwise.treebank.arrays import Ints, marked, offsets, owners, spread, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ReadError

DEFAULT_LINK = "mwe_near"


class TrieLevel(NamedTuple):
    """A trie's states at one depth.

    Attributes:
        keys: For each state, the pair key of the state before it and the symbol that leads from
            there. They ascend, so a key's position is the number of its state.
        entry: For each state, the first entry that ends in it, or -1.
    """

    keys: Ints
    entry: Ints


class ContiguousEntries(NamedTuple):
    """Entries whose words stand side by side and in order, as a trie."""

    matches_lemmas: bool
    levels: list[TrieLevel]


class FlexibleEntries(NamedTuple):
    """Entries whose words hang together by one path. A search starts at an entry's rarest word.

    Attributes:
        link: The path, in both directions.
        entry: The number of the entry in each row.
        symbols: A row for each entry, the rarest symbol first, padded with -1.
        starting_pairs: The pair keys of each row's first symbol and each other one, ascending.
        row_of_pair: The row that each of those pairs comes from.
    """

    link: s.Path
    entry: Ints
    symbols: Ints
    starting_pairs: Ints
    row_of_pair: Ints


class LexiconIndex:
    """A compiled lexicon. `columns` and `defined` are what its slots and links may mention.

    Attributes:
        hashes: Those of the entries' words apart from slots, ascending. A position is a symbol.
        slots: The formulas of the symbols that follow.
        has_slot: For each entry, whether it has one.
        category: Each entry's category.
        contiguous: The fixed entries and the semi-fixed ones.
        flexible: The flexible entries, in a group for each link.
        files: The word lists that slots and links name.
        warnings: What is odd about the lexicon.
    """

    def __init__(
        self, lexicon: Lexicon, columns: Collection[str] = (), defined: Definitions | None = None
    ) -> None:
        entries = lexicon.entries
        parser = _FormulaParser(lexicon, columns, defined)
        words = list(chain.from_iterable(entry.words for entry in entries))
        self.hashes, slots, symbols = _symbols_of(words)
        sizes = np.array([len(entry.words) for entry in entries], np.intp)
        encoded = _Encoded(np.arange(len(entries), dtype=np.int32), sizes, symbols)

        slot_places = where(symbols >= len(self.hashes))
        slot_entries = owners(sizes).take(slot_places)
        self.has_slot = marked(slot_entries, len(entries))
        # An error in a slot is reported at the first entry that has it.
        _, first_uses = np.unique(symbols.take(slot_places), return_index=True)
        first_entries = slot_entries.take(first_uses).tolist()
        self.slots = [
            parser.slot(text, entry) for text, entry in zip(slots, first_entries, strict=True)
        ]
        self.category = Column.of_texts([entry.category for entry in entries])

        # Slots match many words, so that no search should start from one.
        frequency = np.bincount(symbols)
        frequency[len(self.hashes) :] = len(symbols) + 1
        groups, warnings = _grouped(lexicon)
        self.contiguous: list[ContiguousEntries] = []
        self.flexible: list[FlexibleEntries] = []
        for (flexibility, link), numbers in groups.items():
            group = encoded.take(np.array(numbers))
            if flexibility == FLEXIBLE:
                path = parser.link(link, numbers[0])
                self.flexible.append(_flexible_entries(path, group, frequency))
            else:
                self.contiguous.append(ContiguousEntries(flexibility != FIXED, _trie(group)))
        self.files = parser.files
        self.warnings = lexicon.warnings + warnings


class _FormulaParser:
    """Parses slots and links. An error names the line of the entry whose number is given."""

    def __init__(
        self, lexicon: Lexicon, columns: Collection[str], defined: Definitions | None
    ) -> None:
        self.files: list[str] = []
        self._lexicon = lexicon
        self._columns = columns
        self._definitions = {**Rules("mwe").defined, **(defined or {})}

    def slot(self, text: str, entry: int) -> s.Formula:
        return simplify(self._parse(text.removeprefix("{").removesuffix("}"), entry))

    def link(self, text: str, entry: int) -> s.Path:
        """The path in both directions."""
        formula = self._parse(f"<{text or DEFAULT_LINK}>", entry)
        if not isinstance(formula, s.Diamond) or formula.body is not s.TRUE:
            raise self._error(entry, f"the link {text} is not one path")
        return simplify(s.Either((formula.path, s.Converse(formula.path))))

    def _parse(self, text: str, entry: int) -> s.Formula:
        try:
            formula = parse_formula(text, self._columns, self._definitions)
        except FormulaError as error:
            raise self._error(entry, f"in {text}: {error.cause}") from None
        self.files += word_lists(formula)
        return formula

    def _error(self, entry: int, cause: str) -> ReadError:
        return ReadError(self._lexicon.file, self._lexicon.sheet.lines[entry], cause)


class _Encoded(NamedTuple):
    """Entries by their numbers. `symbols` has the first one's, then the second's, and so on."""

    entry: Ints
    sizes: Ints
    symbols: Ints

    def take(self, rows: Ints) -> "_Encoded":
        sizes = self.sizes.take(rows)
        _, places = spread(offsets(self.sizes).take(rows), sizes)
        return _Encoded(self.entry.take(rows), sizes, self.symbols.take(places))


def _symbols_of(words: list[str]) -> tuple[Ints, list[str], Ints]:
    """The ascending hashes of the distinct texts, the distinct slots, and each word's symbol."""
    distinct = dict.fromkeys(words)
    texts = [word for word in distinct if not is_slot(word)]
    slots = [word for word in distinct if is_slot(word)]
    hashes, numbers = np.unique(text_hashes(texts), return_inverse=True)
    symbol_of = dict(zip(texts, numbers.tolist(), strict=True))
    symbol_of |= {slot: number for number, slot in enumerate(slots, len(hashes))}
    symbols = np.fromiter(map(symbol_of.__getitem__, words), np.int32, len(words))
    return hashes, slots, symbols


def _grouped(lexicon: Lexicon) -> tuple[dict[tuple[str, str], list[int]], list[str]]:
    """The entries' numbers by flexibility and link, and a warning if some are left out."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    skipped_lines = []
    for number, (words, category, flexibility, link) in enumerate(lexicon.entries):
        if len(words) > 1:
            groups[flexibility, link].append(number)
        elif category == NO_CATEGORY:
            skipped_lines.append(lexicon.sheet.lines[number])
        elif flexibility == FLEXIBLE:
            # A single word has nothing to be linked with.
            groups[SEMI_FIXED, ""].append(number)
        else:
            groups[flexibility, ""].append(number)
    if not skipped_lines:
        return groups, []
    warning = (
        f"{lexicon.file}:{skipped_lines[0]}: a single word with no category is no expression; "
        f"passed over {counted(len(skipped_lines), 'such row')}"
    )
    return groups, [warning]


def _trie(group: _Encoded) -> list[TrieLevel]:
    """Builds a level at a time, for all the entries that are long enough to reach it."""
    entry, sizes, symbols = group
    levels: list[TrieLevel] = []
    place = offsets(sizes)[:-1]
    state = np.zeros(len(entry), np.intp)
    while len(entry):
        keys, state = np.unique(pair_keys(state, symbols.take(place)), return_inverse=True)
        ends_here = sizes == len(levels) + 1
        final_states, first = np.unique(state[ends_here], return_index=True)
        entry_of_state = np.full(len(keys), -1, np.int32)
        entry_of_state[final_states] = entry[ends_here].take(first)
        levels.append(TrieLevel(keys, entry_of_state))

        goes_on = ~ends_here
        entry = entry[goes_on]
        sizes = sizes[goes_on]
        state = state[goes_on]
        place = place[goes_on] + 1
    return levels


def _flexible_entries(link: s.Path, group: _Encoded, frequency: Ints) -> FlexibleEntries:
    entry, sizes, symbols = group
    row, column = spread(np.zeros_like(sizes), sizes)
    rarest_first = np.lexsort((symbols, frequency.take(symbols), row))
    table = np.full((len(entry), sizes.max()), -1, np.int32)
    table[row, column] = symbols.take(rarest_first)

    # A row is sorted, so a repeated symbol stands beside its twin, and makes no second pair.
    others = table[:, 1:]
    is_repeated = np.diff(others, prepend=-1) == 0
    row, column = np.nonzero((others >= 0) & ~is_repeated)
    pairs = pair_keys(table[row, 0], others[row, column])
    order = np.argsort(pairs, kind="stable")
    return FlexibleEntries(link, entry, table, pairs.take(order), row.take(order).astype(np.int32))
