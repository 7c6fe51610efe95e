"""One sentence, for those who want objects, and its conversions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from arcwise.logic.language.builder import parse_keys
from arcwise.logic.language.syntax import Attribute
from arcwise.query.output import DRAWINGS
from arcwise.treebank.arrays import where
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import BOM, CONLLU, attribute_name, declaration
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard

if TYPE_CHECKING:
    import conllu
    import networkx as nx


@lru_cache(maxsize=1024)
def _attribute(key: str, columns: tuple[str, ...]) -> Attribute:
    first, *more = parse_keys(key, (), [*map(attribute_name, columns)])
    if more or not isinstance(first.value, Attribute):
        raise KeyError(key)
    return first.value


@dataclass(frozen=True, slots=True, repr=False)
class Word:
    """A word or an empty node. `word["Case"]` gives any attribute that a formula can name."""

    _shard: Shard
    _node: int

    def __getitem__(self, key: str) -> str | None:
        attribute = _attribute(key, self._shard.columns)
        node = self._node
        for hop in attribute.hops:
            node = int(getattr(self._shard.graph, hop)[node])
        column = self._shard.attributes.text(attribute.key)
        code = column.codes[node]
        return column.vocabulary.values[code] if code else None

    @property
    def id(self) -> int | str:
        """A number for a word, and text such as `"8.1"` for an empty node."""
        graph = self._shard.graph
        if self._node < graph.word_count:
            return self._node - int(graph.first_word[self._node]) + 1
        return str(self["id"])

    @property
    def head(self) -> int | None:
        """The head's id: 0 for the root, and None if there is none."""
        head = self._shard.attributes.number("head")[self._node]
        return None if np.isnan(head) else int(head)

    @property
    def form(self) -> str:
        return self["form"] or "_"

    @property
    def lemma(self) -> str | None:
        return self["lemma"]

    @property
    def upos(self) -> str | None:
        return self["upos"]

    @property
    def xpos(self) -> str | None:
        return self["xpos"]

    @property
    def deprel(self) -> str | None:
        return self["deprel"]

    @property
    def feats(self) -> dict[str, str]:
        items = (item.partition("=") for item in (self["feats"] or "").split("|") if item)
        return {name: value for name, _, value in items}

    def __repr__(self) -> str:
        return f"Word({self.id!r}, {self.form!r})"


@dataclass(frozen=True, repr=False)
class Sentence:
    shard: Shard
    number: int

    @property
    def id(self) -> str:
        ids = self.shard.attributes.sentence_ids
        return str(ids.vocabulary.values[ids.codes[self.number]])

    @lazy
    def words(self) -> list[Word]:
        start, stop = self.shard.graph.sentence_start[self.number : self.number + 2]
        return [Word(self.shard, node) for node in range(start, stop)]

    @property
    def empty_nodes(self) -> list[Word]:
        rows = (
            where(self.shard.structure.empty_sentence == self.number) + self.shard.graph.word_count
        )
        return [Word(self.shard, node) for node in rows.tolist()]

    @property
    def text(self) -> str:
        """The `text` comment, or else the forms with spaces between."""
        return self.words[0]["sent.text"] or " ".join(word.form for word in self.words)

    def __len__(self) -> int:
        return int(self.shard.graph.sentence_lengths[self.number])

    def __repr__(self) -> str:
        return f"Sentence({self.id!r}, {self.text!r})"

    def draw(
        self,
        kind: str = "tree",
        *,
        enhanced: bool = False,
        match: Word | None = None,
        named: Mapping[str, Word] | None = None,
    ) -> str:
        """As `tree`, `svg`, `tikz` or `html`."""
        from arcwise.display.drawings.cards import Card, drawn
        from arcwise.display.drawings.picture import pictures

        if kind not in DRAWINGS:
            raise ArcwiseError(f"unknown drawing {kind!r}: use one of {', '.join(DRAWINGS)}")
        marks = {name: np.array([word._node]) for name, word in (named or {}).items()}
        (picture,) = pictures(
            self.shard,
            np.array([self.number]),
            np.array([match._node]) if match else None,
            marks,
            enhanced,
        )
        return "\n".join(
            drawn([Card(self.id, picture.text, [("", picture)])], kind, title=self.id)
        ).rstrip("\n")

    def _repr_html_(self) -> str:
        return self.draw("svg")

    def to_conllu(self) -> str:
        """The sentence's lines as written, and a blank line; first `global.columns`, if needed."""
        data = self.shard.sentence_bytes(np.array([self.number]))[0]
        return (declaration(self.shard.columns) + data.removeprefix(BOM)).decode() + "\n"

    def to_tokenlist(self) -> "conllu.TokenList":
        """A `conllu.TokenList`, which holds one value for each comment key and each MISC key."""
        from conllu import Metadata, Token, TokenList
        from conllu.parser import DEFAULT_FIELD_PARSERS, parse_comment_line

        tokens = []
        metadata = Metadata()
        for line in filter(None, (line.strip(" \t\r") for line in self.to_conllu().split("\n"))):
            if line.startswith("#"):
                metadata.update(parse_comment_line(line))
                continue
            # Split here, since conllu would also split a form at two spaces.
            fields = line.split("\t")
            token = Token()
            for index, name in enumerate(self.shard.columns):
                parse = DEFAULT_FIELD_PARSERS.get(name)
                token[name] = parse(fields, index) if parse else fields[index]
            tokens.append(token)
        return TokenList(tokens, metadata, default_fields=self.shard.columns)

    def to_networkx(self, *, enhanced: bool = False) -> "nx.DiGraph[Any]":
        """Nodes are ids, with the columns as data. Arcs go from head to dependent, with `deprel`.

        The enhanced graph is a `MultiDiGraph`, with the empty nodes. The root 0 is no node.
        """
        import networkx as nx

        graph: nx.DiGraph[Any] = (
            nx.MultiDiGraph(sent_id=self.id) if enhanced else nx.DiGraph(sent_id=self.id)
        )
        for word in self.words + (self.empty_nodes if enhanced else []):
            graph.add_node(word.id, **{key: word[key] for key in CONLLU[1:]} | {"head": word.head})
        if not enhanced:
            graph.add_edges_from((w.head, w.id, {"deprel": w.deprel}) for w in self.words if w.head)
            return graph
        arcs = self.shard.enhanced
        rows = where((self.shard.graph.sentence.take(arcs.node) == self.number) & (arcs.head >= 0))
        for row, label in zip(rows.tolist(), arcs.labels.take(rows).texts(), strict=True):
            head, node = (Word(self.shard, int(ends[row])).id for ends in (arcs.head, arcs.node))
            graph.add_edge(head, node, deprel=label)
        return graph
