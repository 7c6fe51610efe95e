"""Hashes by which a sentence is known. Baselines store them, so they must never change."""

import numpy as np
import xxhash

from arcwise.treebank.arrays import Ints, mixed, where
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard


class Fingerprints:
    def __init__(self, shard: Shard) -> None:
        self._shard = shard
        self._of_block: dict[int, int] = {}

    def at(self, lines: Ints, sentences: Ints) -> Ints:
        """For each line, the hash of its sentence. That is -1 for a line in no readable one."""
        fingerprints = self._of_sentences.take(sentences)
        strays = where(sentences < 0)
        fingerprints[strays] = [self._of_unreadable(line) for line in lines[strays].tolist()]
        return fingerprints

    @lazy
    def _of_sentences(self) -> Ints:
        """A hash of each sentence's forms in their order, and a spare 0 at the end."""
        graph = self._shard.graph
        codes, vocabulary = self._shard.attributes.text("form")
        hashes = [xxhash.xxh3_64_intdigest(form.encode()) for form in vocabulary.values]
        words = slice(graph.word_count)
        places = graph.slots[0][words].astype(np.uint64)
        placed = mixed(np.array(hashes, np.uint64).take(codes[words]) + places)
        return np.append(np.add.reduceat(placed, graph.sentence_start[:-1]), np.uint64(0))

    def _of_unreadable(self, line: int) -> int:
        """Of all of an unreadable sentence: it goes unchecked, so any change to it has to show."""
        structure = self._shard.structure
        block = int(np.searchsorted(structure.block_last_line, line))
        if block == len(structure.block_last_line) or structure.block_first_line[block] > line:
            return 0
        if block not in self._of_block:
            start = structure.line_offsets[structure.block_first_line[block]]
            end = structure.line_offsets[structure.block_last_line[block] + 1]
            text = self._shard.buffer[start:end].tobytes().replace(b"\r", b"")
            self._of_block[block] = xxhash.xxh3_64_intdigest(text)
        return self._of_block[block]
