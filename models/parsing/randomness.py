"""Random numbers that depend on a sentence's words alone, and not on where it stands."""

import numpy as np

from arcwise.models.features import combined
from arcwise.models.integer_keys import text_hashes
from arcwise.treebank.arrays import Floats, Ints, mixed, ranks_in_runs, stable_order, where
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import Copies

# A random number has so many bits, as many as a probability of single precision.
_BITS = 24


def word_seeds(shard: Shard) -> Ints:
    """For each word, a hash of its number and of its sentence's forms."""
    graph = shard.graph
    words = slice(graph.word_count)
    codes, forms = shard.attributes.text("form")
    ids = (graph.rows - graph.first_word)[words].astype(np.uint64)
    of_words = mixed(combined(text_hashes(forms.values).take(codes[words]), ids))
    of_sentences = np.zeros(graph.sentence_count, np.uint64)
    np.add.at(of_sentences, graph.sentence[words], of_words)
    return mixed(combined(of_sentences.take(graph.sentence[words]), ids))


class Chance:
    """Numbers for the words of copies. Each further copy of a sentence gets other ones.

    Args:
        seeds: Those of the original words.
        copies: The words.
    """

    def __init__(self, seeds: Ints, copies: Copies) -> None:
        order = stable_order(copies.sentences)
        earlier_copies = np.empty(len(order), np.uint64)
        earlier_copies[order] = ranks_in_runs(copies.sentences.take(order))
        self._seeds = combined(seeds.take(copies.words), earlier_copies.take(copies.copy))

    def numbers(self, words: Ints | slice, draw: int) -> Floats:
        """For each of these words, a number from 0 up to 1. Each draw gives other numbers."""
        keys = mixed(combined(self._seeds[words], np.array(draw, np.uint64)))
        numbers: Floats = (keys >> np.uint64(64 - _BITS)).astype(float) / (1 << _BITS)
        return numbers


class Lotteries:
    """For each row of some probabilities, a way to pick one of its columns by them."""

    def __init__(self, probabilities: Floats) -> None:
        self._columns = np.argsort(-probabilities, axis=1, kind="stable")
        running = np.take_along_axis(probabilities, self._columns, axis=1).cumsum(axis=1)
        self._bounds = running / running[:, -1:]

    def drawn(self, rows: Ints, numbers: Floats) -> Ints:
        """The column that each random number picks in its row."""
        places = rows * self._columns.shape[1]
        # Most numbers pick the likeliest column, so few have to go on to the next.
        pending = where(self._bounds.take(places) <= numbers)
        while len(pending):
            places[pending] += 1
            pending = pending.compress(
                self._bounds.take(places.take(pending)) <= numbers.take(pending)
            )
        columns: Ints = self._columns.take(places)
        return columns
