"""A trained labeller, and its file. `mira.py` trains one, and `labelling.py` uses it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arcwise.models.stored import (
    decode_array,
    encode_array,
    list_of_texts,
    model_bytes,
    reporting_damage,
)
from arcwise.models.templates import feature_query, parse_templates
from arcwise.models.weight_table import WeightTable
from arcwise.repair.fields import checked
from arcwise.treebank.arrays import Ints, Mask
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.text_files import read_versioned
from arcwise.treebank.writing.gate import FileGate

FORMAT = "arcwise labeller"
VERSION = 1
# The stored weight that equals MIRA's margin.
MARGIN = 4096

# The types of the file's arrays are little-endian on every machine.
_KEY_TYPE = "<u8"
_GAP_TYPE = "<u4"
_WEIGHT_TYPE = "<i2"


@dataclass(frozen=True, eq=False, repr=False)
class Labeller:
    """A linear model that gives a word its relation. `arcwise.relabel` applies it.

    Attributes:
        labels: The relations that it can give.
        allowed: Which labels a word may get: row 0 is for words with a head, and row 1 for roots.
        templates: Its feature templates, as the lines of their file.
        formulas: The formulas whose truth is a feature.
        keys: The hashes of its features, ascending.
        weights: A row for each key, and a column for each label.

    >>> arcwise.train_labeller(arcwise.load("examples/english.conllu"))
    <Labeller: 29 labels, ... features>
    """

    labels: Sequence[str]
    allowed: Mask
    templates: Sequence[str]
    formulas: Sequence[str]
    keys: Ints
    weights: Ints

    def __repr__(self) -> str:
        return f"<Labeller: {len(self.labels)} labels, {len(self.keys):,} features>"

    @lazy
    def weight_table(self) -> WeightTable:
        """The weights, indexed by key. It is built on first use, and then serves every shard."""
        return WeightTable(self.keys, self.weights)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Labeller":
        """The labeller in a file.

        Args:
            path: A file that `save` or `arcwise relabel train` wrote.

        >>> arcwise.train_labeller(arcwise.load("examples")).save("labeller.json")
        >>> "nsubj" in arcwise.Labeller.load("labeller.json").labels
        True
        """
        file = os.fspath(path)
        content = read_versioned(file, FORMAT, VERSION)
        with reporting_damage(file):
            return labeller_from(content)

    def to_bytes(self) -> bytes:
        """The model's file, which is JSON.

        >>> import json
        >>> json.loads(arcwise.train_labeller(arcwise.load("examples")).to_bytes())["format"]
        'arcwise labeller'
        """
        return model_bytes(content_of(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model's file.

        Args:
            path: Where to write it.

        >>> arcwise.train_labeller(arcwise.load("examples")).save("labeller.json")
        """
        with FileGate().writing(os.fspath(path)) as stream:
            stream.write(self.to_bytes())


def content_of(labeller: Labeller) -> dict[str, Any]:
    """What is stored, in its own file or within a parser's."""
    # Most weights are 0, so only the others are stored, with the gaps between their cells.
    cells = np.flatnonzero(labeller.weights)
    return {
        "format": FORMAT,
        "version": VERSION,
        "labels": labeller.labels,
        "allowed": labeller.allowed.astype(int).tolist(),
        "templates": labeller.templates,
        "formulas": labeller.formulas,
        "keys": encode_array(labeller.keys, _KEY_TYPE),
        "gaps": encode_array(np.diff(cells, prepend=0), _GAP_TYPE),
        "weights": encode_array(labeller.weights.take(cells), _WEIGHT_TYPE),
    }


def labeller_from(content: dict[str, Any]) -> Labeller:
    """The reverse of `content_of`."""
    labels = list_of_texts(content["labels"])
    templates = list_of_texts(content["templates"])
    formulas = list_of_texts(content["formulas"])
    keys = decode_array(content["keys"], _KEY_TYPE)
    weights = _dense_weights(content, (len(keys), len(labels)))
    allowed = np.array(content["allowed"], bool).reshape(2, len(labels))
    labeller = Labeller(labels, allowed, templates, formulas, keys, weights)
    _require_usable(labeller)
    return labeller


def _dense_weights(content: dict[str, Any], shape: tuple[int, int]) -> Ints:
    """The table of weights, from a file's sparse form of it."""
    values = decode_array(content["weights"], _WEIGHT_TYPE)
    cells = np.cumsum(decode_array(content["gaps"], _GAP_TYPE))
    weights = np.zeros(shape, np.int16)
    weights.ravel()[cells] = values
    return weights


def _require_usable(labeller: Labeller) -> None:
    """Raises an error for a model that would fail in labelling, or would spoil a line."""
    labels_are_writable = all(checked(label, "deprel") for label in labeller.labels)
    every_word_has_a_label = labeller.allowed.any(axis=1).all()
    if not (labels_are_writable and every_word_has_a_label):
        raise ValueError("a label is missing")
    keys_ascend = (labeller.keys[:-1] < labeller.keys[1:]).all()
    if not (keys_ascend and parse_templates(labeller.templates, len(labeller.formulas))):
        raise ValueError("its features are out of order, or have no template")
    for formula in labeller.formulas:
        feature_query(formula)
