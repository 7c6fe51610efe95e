"""The values that occur in a treebank, with their counts, commonest first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.shard import Shard

Ranked = list[tuple[str, int]]

ENHANCED_RELATIONS = "E:"
_FEATURES_PREPARED = 100


class _Counts(NamedTuple):
    """Values in one shard, and how often each stands. A value may be listed more than once."""

    values: Column
    counts: Ints


class Inventory:
    """What occurs in a treebank. Each answer is worked out once.

    >>> inventory = arcwise.load("examples").inventory
    >>> inventory.values("upos")[0][0]
    'NOUN'
    """

    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards
        self._values: dict[str, Ranked] = {}
        self._keys: dict[str, Ranked] = {}

    def values(self, key: str) -> Ranked:
        """Each value with its count, commonest first. A set counts for each of its members.

        Args:
            key: An attribute, such as `lemma` or `feats.Case`; or `E:` for enhanced relations.

        >>> arcwise.load("examples").inventory.values("feats.Tense")[0]
        ('Past', 21)
        """
        if key not in self._values:
            self._values[key] = _ranked(_values_in(shard, key) for shard in self._shards)
        return self._values[key]

    def keys(self, group: str) -> Ranked:
        """Each key with its count, commonest first.

        Args:
            group: `feats` for the features, `misc` for MISC, or `sent` for the comments.

        >>> [key for key, count in arcwise.load("examples").inventory.keys("misc")]
        ['SpaceAfter']
        """
        if group not in self._keys:
            self._keys[group] = _ranked(_keys_in(shard, group) for shard in self._shards)
        return self._keys[group]


def prepare(inventory: Inventory) -> None:
    """Counts all that completion commonly asks for, so that no key has to wait for it."""
    features = [f"feats.{name}" for name, _ in inventory.keys("feats")[:_FEATURES_PREPARED]]
    for key in ("deprel", "upos", *features, "lemma", "form", "xpos", ENHANCED_RELATIONS):
        inventory.values(key)
    inventory.keys("misc")
    inventory.keys("sent")


def _values_in(shard: Shard, key: str) -> _Counts:
    column = shard.enhanced.labels if key == ENHANCED_RELATIONS else shard.attributes.text(key)
    shard.compact()
    return _counted(column)


def _keys_in(shard: Shard, group: str) -> _Counts:
    items = shard.attributes.items(group)
    if group == "sent":
        return _counted(items.keys)
    # These items belong to the distinct values of the column, and not to the words.
    words_with_value = _counted(shard.attributes.text(group)).counts
    return _Counts(items.keys, words_with_value.take(items.owner))


def _counted(column: Column) -> _Counts:
    size = len(column.vocabulary)
    each_value = Column(np.arange(size), column.vocabulary)
    return _Counts(each_value, np.bincount(column.codes, minlength=size))


def _ranked(stream: Iterable[_Counts]) -> Ranked:
    parts = list(stream)
    if not parts:
        return []
    codes, vocabulary = stacked([part.values for part in parts])
    weights = np.concatenate([part.counts for part in parts])
    totals = np.bincount(codes, weights, len(vocabulary)).astype(int).tolist()
    counts = Counter(dict(zip(vocabulary.values[1:], totals[1:], strict=True)))
    for code, members in vocabulary.sets.items():
        del counts[vocabulary.values[code]]
        counts.update(dict.fromkeys(members, totals[code]))
    return [(value, count) for value, count in counts.most_common() if count]
