"""A whole treebank's words as plain arrays, for comparing with another's."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints, offsets, owners
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.shard import Shard

ROOT = -1
NO_HEAD = -2
TAG_COLUMNS = ("lemma", "upos", "xpos", "feats")


class Words(NamedTuple):
    """A row for each word; but `text["token"]` has one for each range, and `text["file"]` for each
    sentence.
    """

    text: dict[str, Column]
    head: Ints  # a row, ROOT or NO_HEAD
    is_multiword: Ints
    opens_token: Ints
    line: Ints
    sentence_lengths: Ints

    @classmethod
    def of(cls, shard: Shard, keys: Sequence[str] = TAG_COLUMNS) -> "Words":
        structure = shard.structure
        count = shard.graph.word_count
        text = {key: shard.attributes.text(key) for key in ("form", "deprel", *keys)}
        text = {
            key: Column(column.codes[:count], column.vocabulary) for key, column in text.items()
        }
        is_multiword = shard.attributes.flag("multiword")[:count]
        opens_token = ~is_multiword
        opens_token[structure.range_first] = True
        text["token"] = shard.attributes.text("token.form").take(structure.range_first)
        lines = structure.node_line[:count]
        text["file"] = shard.origins.files(shard.origins.first_lines)
        return cls(
            text,
            structure.head,
            is_multiword,
            opens_token,
            shard.origins.line_numbers(lines),
            shard.graph.sentence_lengths,
        )

    @classmethod
    def joined(cls, parts: Iterable["Words"]) -> "Words":
        all_parts = list(parts)
        starts = offsets(np.array([len(part.head) for part in all_parts]))
        heads = [
            np.where(part.head < 0, part.head, part.head + start)
            for part, start in zip(all_parts, starts, strict=False)
        ]
        text = {key: stacked([part.text[key] for part in all_parts]) for key in all_parts[0].text}
        rest = (
            np.concatenate(arrays) for arrays in zip(*(part[2:] for part in all_parts), strict=True)
        )
        return cls(text, np.concatenate(heads), *rest)

    @property
    def sentence(self) -> Ints:
        return owners(self.sentence_lengths)

    def place(self, row: int) -> str:
        """`file:line` of a word, or of the last word if there are fewer."""
        if not len(self.head):
            return "an empty file"
        row = min(row, len(self.head) - 1)
        return f"{self.text['file'].take(self.sentence[row : row + 1]).texts()[0]}:{self.line[row]}"


def comparable(one: Column, other: Column) -> tuple[Ints, Ints]:
    """The two columns' codes in one vocabulary."""
    codes = stacked([one, other]).codes
    return codes[: len(one.codes)], codes[len(one.codes) :]


def main_types(relations: Column) -> Column:
    return relations.mapped(
        [None, *(value.partition(":")[0] for value in relations.vocabulary.values[1:])]
    )
