"""A trained labeller, and its file. `mira.py` trains one, and `labelling.py` uses it."""

import base64
import json
import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from arcwise.models.templates import feature_query, parse_templates
from arcwise.models.weight_table import WeightTable
from arcwise.repair.fields import checked
from arcwise.treebank.arrays import Ints, Mask
from arcwise.treebank.errors import ArcwiseError, ReadError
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

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """The labeller in a file.

        Args:
            path: A file that `save` or `arcwise relabel train` wrote.

        >>> arcwise.train_labeller(arcwise.load("examples")).save("labeller.json")
        >>> "nsubj" in arcwise.Labeller.load("labeller.json").labels
        True
        """
        file = os.fspath(path)
        content = read_versioned(file, FORMAT, VERSION)
        try:
            labels = _list_of_texts(content["labels"])
            templates = _list_of_texts(content["templates"])
            formulas = _list_of_texts(content["formulas"])
            keys = _decode_array(content["keys"], _KEY_TYPE)
            weights = _dense_weights(content, (len(keys), len(labels)))
            allowed = np.array(content["allowed"], bool).reshape(2, len(labels))
            labeller = cls(labels, allowed, templates, formulas, keys, weights)
            _require_usable(labeller)
        except (LookupError, TypeError, ValueError, zlib.error, ArcwiseError) as error:
            raise ReadError(file, None, f"the model is damaged: {error}") from None
        return labeller

    def to_bytes(self) -> bytes:
        """The model's file, which is JSON.

        >>> import json
        >>> json.loads(arcwise.train_labeller(arcwise.load("examples")).to_bytes())["format"]
        'arcwise labeller'
        """
        # Most weights are 0, so only the others are stored, with the gaps between their cells.
        cells = np.flatnonzero(self.weights)
        content = {
            "format": FORMAT,
            "version": VERSION,
            "labels": self.labels,
            "allowed": self.allowed.astype(int).tolist(),
            "templates": self.templates,
            "formulas": self.formulas,
            "keys": _encode_array(self.keys, _KEY_TYPE),
            "gaps": _encode_array(np.diff(cells, prepend=0), _GAP_TYPE),
            "weights": _encode_array(self.weights.take(cells), _WEIGHT_TYPE),
        }
        return json.dumps(content, indent=1).encode() + b"\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model's file.

        Args:
            path: Where to write it.

        >>> arcwise.train_labeller(arcwise.load("examples")).save("labeller.json")
        """
        with FileGate().writing(os.fspath(path)) as stream:
            stream.write(self.to_bytes())


def _dense_weights(content: dict[str, Any], shape: tuple[int, int]) -> Ints:
    """The table of weights, from a file's sparse form of it."""
    values = _decode_array(content["weights"], _WEIGHT_TYPE)
    cells = np.cumsum(_decode_array(content["gaps"], _GAP_TYPE))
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


def _encode_array(array: Ints, dtype: str) -> str:
    return base64.b64encode(zlib.compress(array.astype(dtype).tobytes())).decode()


def _decode_array(text: str, dtype: str) -> Ints:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), dtype)


def _list_of_texts(value: Any) -> list[str]:
    if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
        raise TypeError("expected a list of texts")
    return value
