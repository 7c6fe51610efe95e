"""A trained labeller: its weights, its file, and labelling with it."""

import base64
import json
import math
import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from arcwise.models.features import Features, hashed
from arcwise.models.templates import expanded, feature_query, reads_labels
from arcwise.repair.arcs import with_arcs
from arcwise.repair.draft import checked
from arcwise.repair.outcome import Outcome
from arcwise.treebank.arrays import Ints, Mask, offsets, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.structure import NO_HEAD
from arcwise.treebank.reading.text_files import read_versioned
from arcwise.treebank.shard import Shard
from arcwise.treebank.writing.gate import FileGate

FORMAT = "arcwise labeller"
VERSION = 1
# The stored weight that equals MIRA's margin.
MARGIN = 4096
_NEVER = -(1 << 30)
_CHUNK_WORDS = 256
_LAST_KEY = np.iinfo(np.uint64).max


@dataclass(frozen=True, eq=False, repr=False)
class Labeller:
    """`weights` has a row for each of the ascending `keys`, and a column for each label."""

    labels: Sequence[str]
    allowed: Mask  # the labels seen below a word, and those seen at a root
    templates: Sequence[str]
    formulas: Sequence[str]
    keys: Ints
    weights: Ints

    def __repr__(self) -> str:
        return f"<Labeller: {len(self.labels)} labels, {len(self.keys):,} features>"

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        content = read_versioned(os.fspath(path), FORMAT, VERSION)
        try:
            labels, templates, formulas = (
                _texts(content[key]) for key in ("labels", "templates", "formulas")
            )
            keys = _unpacked(content["keys"], "<u8")
            values = _unpacked(content["weights"], "<i2")
            weights = np.zeros((len(keys), len(labels)), np.int16)
            weights.ravel()[np.cumsum(_unpacked(content["gaps"], "<u4"))] = values
            allowed = np.array(content["allowed"], bool).reshape(2, len(labels))
            if not (all(checked(label, "deprel") for label in labels) and allowed.any(1).all()):
                raise ValueError("a label is missing")
            if (keys[1:] <= keys[:-1]).any() or not expanded(templates, len(formulas)):
                raise ValueError("its features are out of order, or have no template")
            for formula in formulas:
                feature_query(formula)
        except (LookupError, TypeError, ValueError, zlib.error, ArcwiseError) as error:
            raise ReadError(os.fspath(path), None, f"the model is damaged: {error}") from None
        return cls(labels, allowed, templates, formulas, keys, weights)

    def to_bytes(self) -> bytes:
        """JSON, with the weights that are not 0 and the gaps between them."""
        cells = np.flatnonzero(self.weights)
        content = {
            "format": FORMAT,
            "version": VERSION,
            "labels": self.labels,
            "allowed": self.allowed.astype(int).tolist(),
            "templates": self.templates,
            "formulas": self.formulas,
            "keys": _packed(self.keys, "<u8"),
            "gaps": _packed(np.diff(cells, prepend=0), "<u4"),
            "weights": _packed(self.weights.take(cells), "<i2"),
        }
        return json.dumps(content, indent=1).encode() + b"\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        with FileGate().writing(os.fspath(path)) as stream:
            stream.write(self.to_bytes())

    def _choose(self, shard: Shard, trust: float) -> Ints:
        """Top-down and left to right, in every sentence at once."""
        features = Features(shard, [feature_query(formula) for formula in self.formulas])
        templates = expanded(self.templates, len(self.formulas))
        count = shard.graph.word_count
        given = shard.attributes.text("deprel")
        scores = self._head_starts(given.vocabulary.values, trust).take(given.codes[:count], 0)
        scores += (~self.allowed * np.int32(_NEVER)).take(shard.graph.is_root[:count], 0)
        whole = []
        for template in (template for template in templates if not reads_labels(template)):
            for words, keys in features.strips(template):
                rows = self._rows(keys)
                if isinstance(words, slice):
                    whole.append(rows)
                else:
                    known = where(rows < len(self.keys))
                    scores[words.take(known)] += self._table.take(rows.take(known), 0)
        if whole:
            scores += self._summed(np.stack(whole))

        later = list(filter(reads_labels, templates))
        hashes = hashed(self.labels)
        chosen = np.zeros(count, np.intp)
        for wave in features.waves():
            total = scores.take(wave, 0)
            if later:
                keys = np.concatenate([features.keys(template, wave) for template in later])
                total += self._summed(self._rows(keys).reshape(len(later), len(wave)))
            chosen[wave] = total.argmax(1)
            features.labels[wave] = hashes.take(chosen[wave])
        return chosen

    def _head_starts(self, given: Sequence[str], trust: float) -> Ints:
        """For each given label and each of ours. Another subtype starts a little behind."""
        shares = [
            [0.2 * (a == b) + 0.8 * (a.split(":")[0] == b.split(":")[0]) for b in self.labels]
            for a in given
        ]
        return np.array(np.array(shares) * min(trust * MARGIN, -_NEVER // 2), np.int32)

    def _summed(self, rows: Ints) -> Ints:
        """The sum of the weights in each column of rows, a cache-full at a time."""
        total = np.empty((rows.shape[1], len(self.labels)), np.int32)
        for start in range(0, len(total), _CHUNK_WORDS):
            chunk = slice(start, start + _CHUNK_WORDS)
            self._table.take(rows[:, chunk], 0).sum(0, np.int32, total[chunk])
        return total

    @lazy
    def _table(self) -> Ints:
        """The weights, and a last row of zeros for unknown features."""
        return np.pad(self.weights, ((0, 1), (0, 0)))

    @lazy
    def _index(self) -> tuple[np.uint64, Ints, Ints]:
        """Keys are hashes, so their top bits lead almost straight to them."""
        bits = len(self.keys).bit_length() + 1
        shift = np.uint64(64 - bits)
        starts = offsets(np.bincount((self.keys >> shift).astype(np.intp), minlength=1 << bits))
        return shift, starts.astype(np.int32), np.append(self.keys, np.uint64(_LAST_KEY))

    def _rows(self, keys: Ints) -> Ints:
        shift, starts, known = self._index
        rows = starts.take((keys >> shift).view(np.int64))
        found = known.take(rows)
        short = where(found < keys)
        while len(short):
            rows[short] += 1
            found[short] = known.take(rows.take(short))
            short = short[found.take(short) < keys.take(short)]
        return np.where(found == keys, rows, np.int32(len(self.keys)))


def relabel_shard(labeller: Labeller, shard: Shard, *, trust: float, detailed: bool) -> Outcome:
    """A label that a word already has starts ahead by `trust` margins."""
    if not 0 <= trust < math.inf:
        raise ArcwiseError(f"trust must be a number from 0 up, not {trust}")
    head = shard.structure.head
    codes = np.where(head == NO_HEAD, 0, labeller._choose(shard, trust) + 1)
    relations = Column.of_texts([None, *labeller.labels]).take(codes)
    return with_arcs(shard, "relabel", head, relations, detailed=detailed)


def _packed(array: Ints, kind: str) -> str:
    return base64.b64encode(zlib.compress(array.astype(kind).tobytes())).decode()


def _unpacked(text: str, kind: str) -> Ints:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), kind)


def _texts(value: Any) -> list[str]:
    if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        raise TypeError("expected a list of texts")
    return value
