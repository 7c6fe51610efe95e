"""The `key=value` items of FEATS, of MISC and of comments."""

from typing import NamedTuple

from arcwise.treebank.arrays import Ints, where
from arcwise.treebank.column import Column
from arcwise.treebank.spans import Spans


class Items(NamedTuple):
    """`key=value` items, each with the row that owns it. The owners ascend."""

    owner: Ints
    keys: Column
    values: Spans

    @classmethod
    def of(cls, owner: Ints, items: Spans) -> "Items":
        keys, values = items.partition(b"=")
        return cls(owner, Column.of_spans(keys.stripped()), values.stripped())

    def column(self, key: str, separator: str, size: int) -> Column:
        """The key's value for each of `size` owners. The separator joins a set's members."""
        rows = where(self.keys.equal_to(key))
        values = Column.of_spans(self.values.take(rows), separator)
        return values.gathered(self.owner[rows], size)
