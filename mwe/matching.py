"""Finds all of a lexicon's entries in a shard at once.

The checker says which words fill a slot and which words a path connects. Those tables are joined
with the index, so the work follows the words of the text and not the size of the lexicon.
"""

from collections.abc import Iterator

import numpy as np

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Points
from arcwise.logic.language import syntax as s
from arcwise.mwe.index import Clusters, LexiconIndex, Sequences, hashed, packed
from arcwise.mwe.lexicon import literal
from arcwise.mwe.occurrences import Occurrences
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, batches, marked, mixed, spread, where
from arcwise.treebank.errors import LimitError
from arcwise.treebank.graph import Runs
from arcwise.treebank.shard import Shard

_STARTS_AT_A_TIME = 20_000


def find(index: LexiconIndex, shard: Shard, longest: bool = False) -> Occurrences:
    """The occurrences in text order, each labelled with its entry's number."""
    found = Matcher(index, shard).of_each_entry()
    is_open = index.has_slot.take(found.label)
    listed = found.take(where(~is_open))
    guessed = found.take(where(is_open))
    listed = listed.take(np.argsort(listed.label, kind="stable")).distinct()
    if longest:
        listed = listed.disjoint(-listed.sizes, listed.last - listed.first, listed.label)
    guessed = guessed.take(where(~guessed.touching(listed)))
    return Occurrences.stacked([listed, guessed.disjoint(guessed.label)]).in_text_order()


def _positions(keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted value stands among the ascending keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    at = np.searchsorted(keys, wanted)
    return np.where(keys.take(at, mode="clip") == wanted, at, -1)


def _along(runs: Runs, nodes: Ints) -> tuple[Ints, Ints]:
    """Each item that these nodes have, after the row of its node."""
    assert runs.nodes is not None
    start = runs.start.take(nodes)
    sizes = runs.stop.take(nodes) - start
    if sizes.sum() > 5 * limits.TABLE_ROWS:
        raise LimitError(
            "the lexicon's entries fit these words in more ways than the limits allow; "
            "give the flexible ones a narrower link or fewer slots"
        )
    row, items = spread(start, sizes)
    return row, runs.nodes.take(items)


class Matcher:
    def __init__(self, index: LexiconIndex, shard: Shard) -> None:
        self._index = index
        self._checker = Checker(shard)
        self._graph = shard.graph
        form = self._symbols("form")
        lemma = self._symbols("lemma")
        lemma[lemma == form] = -1
        by_form, by_lemma = ((where(of >= 0), of[of >= 0]) for of in (form, lemma))
        fillers = (
            where(self._checker.truth(slot)[: self._graph.word_count]) for slot in index.slots
        )
        by_slot = [(at, np.full_like(at, n)) for n, at in enumerate(fillers, len(index.hashes))]
        self._as_written = self._readings(by_form, *by_slot)
        self._inflected = self._readings(by_form, by_lemma, *by_slot)

    def _symbols(self, key: str) -> Ints:
        column = self._checker.attributes.text(key)
        symbols = _positions(self._index.hashes, hashed(map(literal, column.vocabulary.values)))
        symbols[0] = -1
        return symbols.take(column.codes[: self._graph.word_count])

    def _readings(self, *parts: tuple[Ints, Ints]) -> Runs:
        """From each word to the symbols that it can stand for."""
        words, symbols = map(np.concatenate, zip(*parts, strict=True))
        return Runs.of_arcs(words, symbols, self._graph.size)

    def of_each_entry(self) -> Occurrences:
        """What each entry finds alone. Of its ways that share a word, the most compact counts."""
        parts = [part for group in self._index.sequences for part in self._sequences(group)]
        parts += [part for group in self._index.clusters for part in self._clusters(group)]
        found = Occurrences.stacked(parts)
        return found.disjoint(found.last - found.first, by_label=True)

    def _sequences(self, group: Sequences) -> Iterator[Occurrences]:
        readings = self._inflected if group.inflected else self._as_written
        here = np.arange(self._graph.word_count)
        state = np.zeros_like(here)
        for length, level in enumerate(group.levels, 1):
            row, symbol = _along(readings, here)
            state = _positions(level.keys, packed(state.take(row), symbol))
            here = here.take(row[state >= 0])
            state = state[state >= 0]
            entry = level.entry.take(state)
            words = here[entry >= 0, None] - np.arange(length)
            yield Occurrences.of_rows(entry[entry >= 0], words)
            row, here = self._checker.reached(s.NEXT, Points(here, {}))
            state = state.take(row)

    def _clusters(self, group: Clusters) -> Iterator[Occurrences]:
        size = self._graph.size
        word, symbol = _along(self._inflected, np.arange(self._graph.word_count))
        used = np.isin(symbol, group.symbols)
        word = word[used]
        symbol = symbol[used]
        # From each word that matters to its linked words, each packed with a symbol of theirs.
        nodes = where(marked(word, size))
        point, linked = self._checker.reached(group.link, Points(nodes, {}))
        row, reading = _along(Runs.of_arcs(word, packed(word, symbol), size), linked)
        around = Runs.of_arcs(nodes.take(point.take(row)), reading, size)

        opens = np.isin(symbol, group.symbols[:, 0])
        row, second = _along(around, word[opens])
        first = word[opens].take(row)
        keys = packed(symbol[opens].take(row), second & 0xFFFFFFFF)
        start = np.searchsorted(group.pair_keys, keys)
        known = group.pair_keys.take(start, mode="clip") == keys
        first = first[known]
        second = second[known]
        start = start[known]
        counts = np.searchsorted(group.pair_keys, keys[known], side="right") - start
        for batch in batches(counts, _STARTS_AT_A_TIME):
            pair, items = spread(start[batch], counts[batch])
            rows = group.pair_row.take(items)
            placed = np.full((len(rows), group.symbols.shape[1]), -1, np.int32)
            placed[:, 0] = first[batch].take(pair)
            yield from _grown(group, around, rows, placed, second[batch].take(pair))


def _grown(
    group: Clusters, around: Runs, rows: Ints, placed: Ints, reading: Ints
) -> Iterator[Occurrences]:
    """Adds one linked word at a time to each way, which is a row of the group and its words so far.

    `reading` is the word that each way tries first, packed with its symbol.
    """
    way = np.arange(len(rows))
    wanted = group.symbols.take(rows, axis=0)
    wanted[:, 0] = -1
    while len(way):
        fits = wanted.take(way, axis=0) == (reading & 0xFFFFFFFF).astype(np.int32)[:, None]
        tried, column = np.nonzero(fits)
        way = way.take(tried)
        word = reading.take(tried) >> 32
        rows, placed, wanted = (table.take(way, axis=0) for table in (rows, placed, wanted))
        is_new = (placed != word[:, None]).all(axis=1)
        placed[np.arange(len(way)), column] = word
        wanted[np.arange(len(way)), column] = -1

        # The same words, for the same symbols, can be gathered in several orders.
        filled = packed(placed + 1, group.symbols.take(rows, axis=0) + 1).view(np.uint64)
        prints = mixed(filled).sum(axis=1) + rows.astype(np.uint64)
        kept = where(is_new).take(np.unique(prints[is_new], return_index=True)[1])
        is_whole = (wanted.take(kept, axis=0) < 0).all(axis=1)
        whole = kept[is_whole]
        yield Occurrences.of_rows(group.entry.take(rows.take(whole)), placed.take(whole, axis=0))

        rows, placed, wanted = (t.take(kept[~is_whole], axis=0) for t in (rows, placed, wanted))
        way, column = np.nonzero(placed >= 0)
        source, reading = _along(around, placed[way, column])
        way = way.take(source)
