"""A whole treebank's words as plain arrays, for comparing with another's."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints, Mask, offsets, owners
from arcwise.treebank.column import Column, stacked
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard

TAG_COLUMNS = ("lemma", "upos", "xpos", "feats")


class Words(NamedTuple):
    """Arrays with a row for each word, apart from the three that say otherwise."""

    text: dict[str, Column]  # FORM, DEPREL and whichever other columns were asked for
    head: Ints  # a row, ROOT_HEAD or NO_HEAD
    is_multiword: Mask
    opens_token: Mask
    line: Ints
    token_forms: Column  # a row for each multiword token
    files: Column  # a row for each sentence
    sentence_lengths: Ints  # a row for each sentence

    @classmethod
    def of(cls, shard: Shard, keys: Sequence[str] = ()) -> "Words":
        """The shard's words, with the columns in `keys` besides FORM and DEPREL."""
        structure = shard.structure
        count = shard.graph.word_count
        text = {}
        for key in ("form", "deprel", *keys):
            codes, vocabulary = shard.attributes.text(key)
            text[key] = Column(codes[:count], vocabulary)
        is_multiword = shard.attributes.flag("multiword")[:count]
        opens_token = ~is_multiword
        opens_token[structure.range_first] = True
        return cls(
            text=text,
            head=structure.head,
            is_multiword=is_multiword,
            opens_token=opens_token,
            line=shard.origins.line_numbers(structure.node_line[:count]),
            token_forms=shard.attributes.text("token.form").take(structure.range_first),
            files=shard.origins.files(shard.origins.first_lines),
            sentence_lengths=shard.graph.sentence_lengths,
        )

    @classmethod
    def joined(cls, stream: Iterable["Words"]) -> "Words":
        """The words of several shards, one after another."""
        parts = list(stream)
        starts = offsets(np.array([part.size for part in parts]))
        heads = [
            np.where(part.head < 0, part.head, part.head + start)
            for part, start in zip(parts, starts, strict=False)
        ]
        return cls(
            text={key: stacked([part.text[key] for part in parts]) for key in parts[0].text},
            head=np.concatenate(heads),
            is_multiword=np.concatenate([part.is_multiword for part in parts]),
            opens_token=np.concatenate([part.opens_token for part in parts]),
            line=np.concatenate([part.line for part in parts]),
            token_forms=stacked([part.token_forms for part in parts]),
            files=stacked([part.files for part in parts]),
            sentence_lengths=np.concatenate([part.sentence_lengths for part in parts]),
        )

    @property
    def size(self) -> int:
        return len(self.head)

    @property
    def sentence(self) -> Ints:
        """The number of each word's sentence."""
        return owners(self.sentence_lengths)

    def place(self, row: int) -> str:
        """`file:line` of a word, or of the last word if there are fewer."""
        if not self.size:
            return "an empty file"
        row = min(row, self.size - 1)
        (file,) = self.files.take(self.sentence[row : row + 1]).texts()
        return f"{file}:{self.line[row]}"


def shared_codes(one: Column, other: Column) -> tuple[Ints, Ints]:
    """The two columns' codes in one vocabulary, so that equal texts have equal codes."""
    codes = stacked([one, other]).codes
    return codes[: len(one.codes)], codes[len(one.codes) :]


def without_subtypes(relations: Column) -> Column:
    without_subtypes = (value.partition(":")[0] for value in relations.vocabulary.values[1:])
    return relations.mapped([None, *without_subtypes])


def first_difference(one: Words, other: Words) -> int | None:
    """The first row at which the forms or the sentence boundaries differ, or None."""
    size = min(one.size, other.size)
    our_forms, their_forms = shared_codes(one.text["form"], other.text["form"])
    differs = our_forms[:size] != their_forms[:size]
    differs |= one.sentence[:size] != other.sentence[:size]
    if differs.any():
        return int(differs.argmax())
    if one.size != other.size:
        return size
    return None


def require_same_words(one: Words, other: Words) -> None:
    row = first_difference(one, other)
    if row is not None:
        raise ArcwiseError(f"the words differ: {_word_at(one, row)}, but {_word_at(other, row)}")


def _word_at(words: Words, row: int) -> str:
    if not words.size:
        return "one file is empty"
    if row >= words.size:
        return f"nothing follows {words.place(row)}"
    (form,) = words.text["form"].take(np.array([row])).texts()
    sentence_start = offsets(words.sentence_lengths)[words.sentence[row]]
    return f"{words.place(row)} has {form!r} as word {row - sentence_start + 1}"
