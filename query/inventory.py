"""The values that occur in a treebank, with their counts, commonest first."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.shard import Shard

Ranked = list[tuple[str, int]]


class Inventory:
    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards
        self._known: dict[str, Ranked] = {}

    def values(self, key: str) -> Ranked:
        """Of an attribute, or of `E:` for enhanced relations. A set counts for each member."""
        if key not in self._known:
            self._known[key] = _ranked(_counted(self._column(shard, key)) for shard in self._shards)
        return self._known[key]

    def keys(self, group: str) -> Ranked:
        """The features (`feats`), MISC keys (`misc`) or comment keys (`sent`)."""
        if f"{group}." not in self._known:
            self._known[f"{group}."] = _ranked(self._keys(shard, group) for shard in self._shards)
        return self._known[f"{group}."]

    def prepare(self) -> None:
        """Counts all that is commonly asked for."""
        features = (f"feats.{name}" for name, _ in self.keys("feats")[:100])
        for key in ("deprel", "upos", *features, "lemma", "form", "xpos", "E:"):
            self.values(key)
        self.keys("misc")
        self.keys("sent")

    @staticmethod
    def _column(shard: Shard, key: str) -> Column:
        column = shard.enhanced.labels if key == "E:" else shard.attributes.text(key)
        shard.compact()
        return column

    @staticmethod
    def _keys(shard: Shard, group: str) -> tuple[Column, Ints]:
        items = shard.attributes.items(group)
        if group == "sent":
            return _counted(items.keys)
        return items.keys, _counted(shard.attributes.text(group))[1].take(items.owner)


def _counted(column: Column) -> tuple[Column, Ints]:
    """Each value once, and how often it stands."""
    size = len(column.vocabulary)
    return Column(np.arange(size), column.vocabulary), np.bincount(column.codes, minlength=size)


def _ranked(parts: Iterable[tuple[Column, Ints]]) -> Ranked:
    columns, weights = zip(*parts, strict=True)
    values = stacked(columns)
    totals = (
        np.bincount(values.codes, np.concatenate(weights), len(values.vocabulary))
        .astype(int)
        .tolist()
    )
    counts = Counter(dict(zip(values.vocabulary.values[1:], totals[1:], strict=True)))
    for code, members in values.vocabulary.sets.items():
        del counts[values.vocabulary.values[code]]
        counts.update(dict.fromkeys(members, totals[code]))
    return (+counts).most_common()
