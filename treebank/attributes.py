"""Every fact about a word that has a name, as an array over a shard's nodes.

A key is a column (`lemma`), an item (`feats.Case`, `misc.SpaceAfter`, `sent.genre`), either of
those on a multiword token (`token.form`), or one of NUMBERS, FLAGS and PLACES.
"""

import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from arcwise.treebank.arrays import Floats, Ints, Mask, where
from arcwise.treebank.column import ABSENT, Column, Vocabulary
from arcwise.treebank.file_names import treebank_name
from arcwise.treebank.formats import attribute_name, bare_sent_id
from arcwise.treebank.geometry import Geometry
from arcwise.treebank.graph import Graph
from arcwise.treebank.items import Items
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.structure import Structure
from arcwise.treebank.universal import MISC_LISTS

if TYPE_CHECKING:
    from arcwise.treebank.shard import Shard

PLACES = ("file", "treebank", "doc.id", "par.id")
# These numbers and flags depend on the heads.
TREE_NUMBERS = ("head", "distance", "depth", "subtree_size", "gap_degree")
TREE_FLAGS = ("root", "nonprojective", "ill_nested")
# These join the members of a set: a feature's values, or the values of a repeated key.
_SEPARATORS = {"feats": ",", "misc": "|", "sent": "\t"}


class Attributes:
    """A shard's attributes by key. Each is worked out when first asked for, and then kept."""

    def __init__(self, shard: "Shard") -> None:
        # A strong reference would be a cycle, and keep a finished shard's memory alive.
        self._shard: Shard = weakref.proxy(shard)
        self.graph: Graph = shard.graph
        self._structure: Structure = shard.structure
        self._columns = {attribute_name(column): column for column in shard.columns}
        self._texts: dict[str, Column] = {}
        self._comments: dict[str, Column] = {}
        self._numbers: dict[str, Floats] = {}
        self._items: dict[str, Items] = {}

    def moved_to(self, shard: "Shard") -> "Attributes":
        """For a copy of the shard, keeping what does not depend on its place."""
        moved = Attributes(shard)
        moved._texts = {key: column for key, column in self._texts.items() if key in self._columns}
        if "geometry" in vars(self):
            moved.geometry = self.geometry
        return moved

    @lazy
    def geometry(self) -> Geometry:
        return Geometry(self.graph)

    def text(self, key: str) -> Column:
        """The attribute's value at each node, as text."""
        if key not in self._texts:
            self._texts[key] = self._read_text(key)
        return self._texts[key]

    def number(self, key: str) -> Floats:
        """NaN where the attribute is absent, or is not a number."""
        if key not in self._numbers:
            if key in NUMBERS:
                self._numbers[key] = NUMBERS[key](self)
            else:
                column = self.text(key)
                self._numbers[key] = column.vocabulary.numbers.take(column.codes)
        return self._numbers[key]

    def flag(self, name: str) -> Mask:
        return FLAGS[name](self)

    def items(self, group: str) -> Items:
        """The comments by sentence, or the items of FEATS or MISC by the column's code."""
        if group not in self._items:
            self._items[group] = self._read_items(group)
        return self._items[group]

    def of_sentences(self, key: str) -> Column:
        """A comment's value for each sentence, and absence for `nowhere`."""
        if key == "id":
            return self.sentence_ids
        if key not in self._comments:
            size = self.graph.sentence_count + 1
            self._comments[key] = self.items("sent").column(key, _SEPARATORS["sent"], size)
        return self._comments[key]

    @lazy
    def sentence_ids(self) -> Column:
        """`sent_id`, else .cupt's `source_sent_id`, else the sentence's number in its file."""
        ids = self.of_sentences("sent_id")
        missing = where(ids.codes[:-1] == 0)
        if not len(missing):
            return ids
        texts = np.array(ids.texts(), object)
        texts[missing] = self._shard.origins.sentence_numbers()[missing].astype(str)
        for other_ids in (self.of_sentences("source_sent_id"), self._ids_without_equals_sign()):
            found = missing[other_ids.codes.take(missing) != 0]
            texts[found] = other_ids.take(found).texts()
        return Column.of_texts([*texts[:-1], None], _SEPARATORS["sent"])

    def _ids_without_equals_sign(self) -> Column:
        comments = self.items("sent")
        # With no `=` in it, all of a comment counts as its key.
        ids = Column.of_texts([bare_sent_id(key) for key in comments.keys.vocabulary.values])
        ids = ids.take(comments.keys.codes)
        rows = where(ids.codes != 0)
        return ids.take(rows).placed(comments.owner.take(rows), self.graph.sentence_count + 1)

    def _read_items(self, group: str) -> Items:
        if group == "sent":
            lines = self._shard.line_spans(self._structure.comment_line).packed()
            _, bodies = lines.stripped(b"\r", left=False).partition(b"#")
            return Items.of(self._structure.comment_sentence, bodies)
        code, items = self.text(group).vocabulary.spans().split(b"|")
        return Items.of(code, items)

    def _read_text(self, key: str) -> Column:
        if key.startswith("token."):
            return self._read_token_text(key.removeprefix("token."))
        if key in NUMBERS and key not in self._columns:
            return Column.of_numbers(self.number(key))
        if (key in PLACES and key not in self._columns) or key.startswith("doc."):
            return self._read_place(key)
        group, _, name = key.partition(".")
        if group == "sent":
            return self.of_sentences(name).take(self.graph.sentence)
        if name:
            return self._read_item(group, name)
        return self._read_column(key)

    def _read_token_text(self, key: str) -> Column:
        """A column or an item of each word's multiword token."""
        column, _, name = key.partition(".")
        if name:
            return self._read_item(f"token.{column}", name)
        return self._field(column, self._structure.range_line).take(self.graph.token)

    def _read_place(self, key: str) -> Column:
        graph = self.graph
        origins = self._shard.origins
        if key == "file":
            return origins.files(self._structure.node_line).placed(graph.rows[:-1], graph.size)
        if key == "treebank":
            files = self.text("file")
            return files.mapped([None, *map(treebank_name, files.vocabulary.values[1:])])
        if key in PLACES:
            values = origins.sections(key.removesuffix(".id"))
        else:
            values = origins.document_comments(key.removeprefix("doc."))
        return Column.of_texts([*values, None]).take(graph.sentence)

    def _read_item(self, group: str, name: str) -> Column:
        """One item of FEATS or MISC. It is found once for each distinct value of the column."""
        whole = self.text(group)
        column = group.removeprefix("token.")
        separator = _SEPARATORS[column]
        if column == "misc" and name in MISC_LISTS:
            separator = ","
        by_code = self.items(group).column(name, separator, len(whole.vocabulary))
        return by_code.take(whole.codes)

    def _read_column(self, key: str) -> Column:
        column = self._shard.stored_column(key, lambda: self._field(key, self._structure.node_line))
        if key == "parseme_mwe":  # `*` is no expression, and `;` stands between several.
            values = [None if value == "*" else value for value in column.vocabulary.values[1:]]
            return Column.of_texts([None, *values], ";").take(column.codes)
        if key == "deps":
            # Checks describe the whole column by a pattern, which one sound arc must not satisfy.
            arcs = Vocabulary(column.vocabulary.text[1:], "|", is_matched_whole=True)
            return Column(column.codes, arcs)
        return column

    def _field(self, key: str, lines: Ints) -> Column:
        """A column of these lines, and one absent row after them."""
        if key not in self._columns:
            return Column.absent(len(lines) + 1)
        spans = self._shard.lines.field(self._columns[key], lines.astype(np.intp))
        # An underscore can be a word, so in these columns it is a value.
        blank = None if key in ("form", "lemma") else ABSENT
        column = Column.of_spans(spans, blank=blank)
        return Column(np.append(column.codes, np.zeros(1, column.codes.dtype)), column.vocabulary)

    def _id(self) -> Floats:
        graph = self.graph
        minor = self._structure.empty_minor
        ids: Floats = graph.rows - graph.first_word + 1.0
        # 7.10 has to come after 7.9 and before 8, so past the ninth each counts a millionth.
        tenths = self._structure.empty_major * 10.0 + np.minimum(minor, 9)
        ids[graph.word_count : graph.nowhere] = tenths / 10 + np.maximum(minor - 9, 0) / 1e6
        ids[graph.nowhere] = np.nan
        return ids

    def _head(self) -> Floats:
        heads = self.number("id").take(self.graph.head)
        heads[self.graph.is_root] = 0
        return heads

    def _distance(self) -> Floats:
        ids = self.number("id")
        distance: Floats = np.abs(ids - ids.take(self.graph.head))
        return distance

    def _length(self) -> Floats:
        form = self.text("form")
        lengths = np.array([np.nan, *map(len, form.vocabulary.values[1:])])
        return lengths.take(form.codes)

    def _sentence_length(self) -> Floats:
        return np.concatenate([self.graph.sentence_lengths, [np.nan]]).take(self.graph.sentence)

    def _is_multiword(self) -> Mask:
        no_token = len(self._structure.range_line)
        is_multiword: Mask = self.graph.token != no_token
        return is_multiword


NUMBERS: dict[str, Callable[[Attributes], Floats]] = {
    "id": Attributes._id,
    "head": Attributes._head,
    "distance": Attributes._distance,
    "length": Attributes._length,
    "depth": lambda attributes: attributes.geometry.depth,
    "subtree_size": lambda attributes: attributes.geometry.subtree_size,
    "gap_degree": lambda attributes: attributes.geometry.gap_degree,
    "sent.length": Attributes._sentence_length,
}

FLAGS: dict[str, Callable[[Attributes], Mask]] = {
    "root": lambda attributes: attributes.graph.is_root,
    "empty": lambda attributes: attributes.graph.is_node ^ attributes.graph.is_word,
    "multiword": Attributes._is_multiword,
    "nonprojective": lambda attributes: attributes.geometry.nonprojective,
    "ill_nested": lambda attributes: attributes.geometry.ill_nested,
}
