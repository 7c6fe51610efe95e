"""Finds all of a lexicon's entries in a shard at once.

The checker says which words fill a slot and which words a path connects. Those tables are joined
with the index, so the work follows the words of the text and not the size of the lexicon.

A reading is a word taken as one symbol: that of its form, of its lemma, or of a slot that it fills.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.pairs import follow
from arcwise.logic.checker.tables import Points, TooManyRows, batch_by_batch
from arcwise.logic.language import syntax as s
from arcwise.logic.language.recursion import recursive
from arcwise.models.integer_keys import first_of_pair, pair_keys, second_of_pair, text_hashes
from arcwise.mwe.entries import normalise_word
from arcwise.mwe.index import ContiguousEntries, FlexibleEntries, LexiconIndex
from arcwise.mwe.occurrences import Occurrences
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, batches, marked, mixed, run_starts, spread, where
from arcwise.treebank.errors import LimitError
from arcwise.treebank.graph import Runs
from arcwise.treebank.running.cancellation import raise_if_cancelled
from arcwise.treebank.shard import Shard

_STARTS_AT_A_TIME = 20_000


def find(index: LexiconIndex, shard: Shard, longest: bool = False) -> Occurrences:
    """The occurrences in text order, each labelled with its entry's number.

    Of the entries that fit the same words, the first counts. An entry with a slot yields to any
    that overlaps it and has none, and to earlier ones that have one.
    """
    found = Matcher(index, shard).of_each_entry()
    has_slot = index.has_slot.take(found.label)
    listed = found.take(where(~has_slot))
    listed = listed.take(np.argsort(listed.label, kind="stable")).distinct()
    if longest:
        listed = listed.disjoint(-listed.sizes, listed.last - listed.first, listed.label)
    with_slots = found.take(where(has_slot))
    with_slots = with_slots.take(where(~with_slots.overlaps(listed)))
    with_slots = with_slots.disjoint(with_slots.label)
    return Occurrences.stacked([listed, with_slots]).in_text_order()


class _Readings(NamedTuple):
    word: Ints
    symbol: Ints

    @classmethod
    def of_symbols(cls, symbols: Ints) -> "_Readings":
        """From each word's symbol, which is -1 if it has none."""
        words = where(symbols >= 0)
        return cls(words, symbols.take(words))


class Matcher:
    """One lexicon's entries in one shard, before any entry has given way to another."""

    def __init__(self, index: LexiconIndex, shard: Shard) -> None:
        self._index = index
        self._checker = Checker(shard)
        self._graph = shard.graph
        form = self._symbols("form")
        lemma = self._symbols("lemma")
        lemma[lemma == form] = -1
        by_form = _Readings.of_symbols(form)
        by_lemma = _Readings.of_symbols(lemma)
        by_slot = []
        for symbol, slot in enumerate(index.slots, len(index.hashes)):
            fillers = where(self._checker.truth(slot)[: self._graph.word_count])
            by_slot.append(_Readings(fillers, np.full_like(fillers, symbol)))
        self._without_lemmas = self._symbols_by_word([by_form, *by_slot])
        self._with_lemmas = self._symbols_by_word([by_form, by_lemma, *by_slot])

    def _symbols(self, key: str) -> Ints:
        """The symbol of each word's value in a column, or -1 if no entry has that value."""
        codes, vocabulary = self._checker.attributes.text(key)
        hashes = text_hashes(map(normalise_word, vocabulary.values))
        symbols = _positions(self._index.hashes, hashes)
        # Code 0 is the absence of a value.
        symbols[0] = -1
        return symbols.take(codes[: self._graph.word_count])

    def _symbols_by_word(self, parts: Sequence[_Readings]) -> Runs:
        words = np.concatenate([part.word for part in parts])
        symbols = np.concatenate([part.symbol for part in parts])
        return Runs.of_arcs(words, symbols, self._graph.size)

    def of_each_entry(self) -> Occurrences:
        """What each entry finds alone. Of its ways that share a word, the most compact counts."""
        sentences = np.arange(self._graph.sentence_count)
        if not len(sentences):
            return Occurrences.stacked([])
        return Occurrences.stacked(list(batch_by_batch(self._in_sentences, sentences)))

    def _in_sentences(self, sentences: Ints) -> Occurrences:
        """`of_each_entry` for some consecutive sentences. Only several can raise TooManyRows."""
        bounds = self._graph.sentence_start
        words = np.arange(bounds[sentences[0]], bounds[sentences[-1] + 1])
        try:
            found = self._every_way(words)
        except TooManyRows:
            if len(sentences) > 1:
                raise
            raise self._too_many_ways(sentences) from None
        return found.disjoint(found.last - found.first, by_label=True)

    def _too_many_ways(self, sentence: Ints) -> LimitError:
        (origin,) = self._checker.shard.origins.of(sentence)
        return LimitError(
            f"{origin.file}:{origin.line}: the lexicon's entries fit this sentence in more ways "
            "than the limits allow; give the flexible ones a narrower link or fewer slots"
        )

    def _every_way(self, words: Ints) -> Occurrences:
        searches = [self._contiguous(trie, words) for trie in self._index.contiguous]
        searches += [self._flexible(group, words) for group in self._index.flexible]
        parts = []
        words_held = 0
        for part in chain.from_iterable(searches):
            parts.append(part)
            words_held += len(part.words)
            _require_room(words_held)
        return Occurrences.stacked(parts)

    def _contiguous(self, trie: ContiguousEntries, word: Ints) -> Iterator[Occurrences]:
        """Walks down the trie from all these words at once."""
        symbols_by_word = self._with_lemmas if trie.matches_lemmas else self._without_lemmas
        state = np.zeros_like(word)
        for length, level in enumerate(trie.levels, 1):
            row, symbol = _join(symbols_by_word, word)
            state = _positions(level.keys, pair_keys(state.take(row), symbol))
            is_in_trie = state >= 0
            word = word.take(row[is_in_trie])
            state = state[is_in_trie]

            entry = level.entry.take(state)
            is_complete = entry >= 0
            members = word[is_complete, None] - np.arange(length)
            yield Occurrences.of_rows(entry[is_complete], members)

            row, word = self._checker.reached(s.NEXT, Points(word, {}))
            state = state.take(row)

    def _flexible(self, group: FlexibleEntries, words: Ints) -> Iterator[Occurrences]:
        """Starts a match wherever an entry's rarest word is linked with another of its words."""
        row, symbol = _join(self._with_lemmas, words)
        is_used = np.isin(symbol, group.symbols)
        readings = _Readings(words.take(row[is_used]), symbol[is_used])
        linked = self._linked_readings(group.link, readings)
        starts = _starts(group, readings, linked)
        for batch in batches(starts.pair_count, _STARTS_AT_A_TIME):
            start, pair = spread(starts.first_pair[batch], starts.pair_count[batch])
            rows = group.row_of_pair.take(pair)
            matches = _PartialMatches.of_first_words(group, rows, starts.word[batch].take(start))
            yield from _complete(group, linked, matches, starts.second[batch].take(start))

    @recursive
    def _linked_readings(self, link: s.Path, readings: _Readings) -> Runs:
        """From each of these words to the readings of those that it is linked with.

        A reading is given as the pair key of its word and its symbol.
        """
        size = self._graph.size
        words = where(marked(readings.word, size))
        source, target = follow(self._checker, link, Points(words, {}))
        by_word = Runs.of_arcs(readings.word, pair_keys(readings.word, readings.symbol), size)
        row, reading = _join(by_word, target)
        return Runs.of_arcs(words.take(source.take(row)), reading, size)


class _Starts(NamedTuple):
    """Pairs of linked words with which some flexible entries can start.

    Attributes:
        word: The word that stands for those entries' first symbol.
        second: The reading of the other word, as a pair key.
        first_pair: Where those entries' run of `FlexibleEntries.starting_pairs` begins.
        pair_count: How long that run is.
    """

    word: Ints
    second: Ints
    first_pair: Ints
    pair_count: Ints


def _starts(group: FlexibleEntries, readings: _Readings, linked: Runs) -> _Starts:
    is_first = np.isin(readings.symbol, group.symbols[:, 0])
    words = readings.word[is_first]
    row, second = _join(linked, words)
    pairs = pair_keys(readings.symbol[is_first].take(row), second_of_pair(second))
    first_pair = _positions(group.starting_pairs, pairs)
    is_known = first_pair >= 0
    first_pair = first_pair[is_known]
    stop = np.searchsorted(group.starting_pairs, pairs[is_known], side="right")
    return _Starts(words.take(row[is_known]), second[is_known], first_pair, stop - first_pair)


class _PartialMatches(NamedTuple):
    """Flexible entries, each with some of its words found.

    Attributes:
        row: For each match, its entry's row in the group.
        words: For each match, the word found for each symbol of that row, or -1.
        missing: For each match, that row with -1 for each symbol that has its word.
    """

    row: Ints
    words: Ints
    missing: Ints

    @classmethod
    def of_first_words(cls, group: FlexibleEntries, rows: Ints, first: Ints) -> "_PartialMatches":
        missing = group.symbols.take(rows, axis=0)
        words = np.full_like(missing, -1)
        words[:, 0] = first
        missing[:, 0] = -1
        return cls(rows, words, missing)

    def take(self, chosen: Ints) -> "_PartialMatches":
        return _PartialMatches(
            self.row.take(chosen),
            self.words.take(chosen, axis=0),
            self.missing.take(chosen, axis=0),
        )


def _complete(
    group: FlexibleEntries, linked: Runs, matches: _PartialMatches, second: Ints
) -> Iterator[Occurrences]:
    """Adds one linked word at a time to the matches, starting with the readings in `second`."""
    # Each candidate is a match, and a reading that might extend it.
    match = np.arange(len(matches.row))
    reading = second
    while len(match):
        matches, kept = _extended(group, matches, match, reading)
        is_complete = (matches.missing.take(kept, axis=0) < 0).all(axis=1)
        complete = kept[is_complete]
        entry = group.entry.take(matches.row.take(complete))
        yield Occurrences.of_rows(entry, matches.words.take(complete, axis=0))

        matches = matches.take(kept[~is_complete])
        match, column = np.nonzero(matches.words >= 0)
        source, reading = _join(linked, matches.words[match, column])
        match = match.take(source)


def _extended(
    group: FlexibleEntries, matches: _PartialMatches, match: Ints, reading: Ints
) -> tuple[_PartialMatches, Ints]:
    """Adds each reading to its match, if that lacks the symbol.

    Returns:
        The longer matches, and those among them to keep: no word may stand twice in one, and no
        two may be the same.
    """
    symbol = second_of_pair(reading).astype(np.int32)
    is_lacking = matches.missing.take(match, axis=0) == symbol[:, None]
    candidate, column = np.nonzero(is_lacking)
    # Where an entry has a symbol twice, either place would give the same match.
    is_first_place = run_starts(candidate)
    candidate = candidate[is_first_place]
    column = column[is_first_place]
    _require_room(len(candidate) * group.symbols.shape[1])
    word = first_of_pair(reading.take(candidate))
    longer = matches.take(match.take(candidate))
    is_new_word = (longer.words != word[:, None]).all(axis=1)
    each = np.arange(len(word))
    longer.words[each, column] = word
    longer.missing[each, column] = -1

    # The same words, for the same symbols, can be gathered in several orders.
    symbols = group.symbols.take(longer.row, axis=0)
    assignments = pair_keys(longer.words + 1, symbols + 1).view(np.uint64)
    fingerprints = mixed(assignments).sum(axis=1) + longer.row.astype(np.uint64)
    _, firsts = np.unique(fingerprints[is_new_word], return_index=True)
    return longer, where(is_new_word).take(firsts)


def _positions(keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted value first stands among the ascending keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.searchsorted(keys, wanted)
    return np.where(keys.take(places, mode="clip") == wanted, places, -1)


def _join(runs: Runs, nodes: Ints) -> tuple[Ints, Ints]:
    """Each item that these nodes have, as the position of its node in `nodes` and the item."""
    assert runs.nodes is not None
    start = runs.start.take(nodes)
    sizes = runs.stop.take(nodes) - start
    _require_room(int(sizes.sum()))
    row, items = spread(start, sizes)
    return row, runs.nodes.take(items)


def _require_room(rows: int) -> None:
    raise_if_cancelled()
    if rows > limits.TABLE_ROWS:
        raise TooManyRows(rows)
