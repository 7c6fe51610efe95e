"""Words, sentences and matches as objects, for those who want them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from arcwise.display.formats import DRAWINGS
from arcwise.logic.language.builder import parse_keys
from arcwise.logic.language.syntax import Attribute
from arcwise.query.drawings import parse_rows
from arcwise.query.hits import Hits
from arcwise.treebank.arrays import where
from arcwise.treebank.column import ABSENT
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import BOM, CONLLU, attribute_name, bare_sent_id, declaration
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard

if TYPE_CHECKING:
    import conllu
    import networkx as nx


@lru_cache(maxsize=1024)
def _attribute(key: str, columns: tuple[str, ...]) -> Attribute:
    first, *more = parse_keys(key, (), [attribute_name(column) for column in columns])
    if more or not isinstance(first.value, Attribute):
        raise KeyError(key)
    return first.value


@dataclass(frozen=True, slots=True, repr=False)
class Word:
    """A word or an empty node. `word["Case"]` gives any attribute that a formula can name, or None.

    >>> word = arcwise.load("examples")["en-01"].words[1]
    >>> word.form, word.head, word["Number"], word["head.lemma"]
    ('ferry', 3, 'Sing', 'leave')
    """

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

    def __repr__(self) -> str:
        return f"Word({self.id!r}, {self.form!r})"

    @property
    def id(self) -> int | str:
        """A number for a word, and text such as `"8.1"` for an empty node."""
        graph = self._shard.graph
        if self._node < graph.word_count:
            return self._node - int(graph.first_word[self._node]) + 1
        (text,) = graph.ids_of(np.array([self._node]))
        return text

    @property
    def head(self) -> int | None:
        """The head's id: 0 for the root, and None if there is none."""
        head = self._shard.attributes.number("head")[self._node]
        return None if np.isnan(head) else int(head)

    @property
    def form(self) -> str:
        """FORM."""
        return self["form"] or ABSENT

    @property
    def lemma(self) -> str | None:
        """LEMMA."""
        return self["lemma"]

    @property
    def upos(self) -> str | None:
        """UPOS, or None for `_`."""
        return self["upos"]

    @property
    def xpos(self) -> str | None:
        """XPOS, or None for `_`."""
        return self["xpos"]

    @property
    def deprel(self) -> str | None:
        """DEPREL, or None for `_`."""
        return self["deprel"]

    @property
    def feats(self) -> dict[str, str]:
        """Each feature's value, as written."""
        items = (item.partition("=") for item in (self["feats"] or "").split("|") if item)
        return {name: value for name, _, value in items}


@dataclass(frozen=True, repr=False)
class Sentence:
    """One sentence of a treebank. `len` counts its words.

    >>> sentence = arcwise.load("examples")["en-01"]
    >>> sentence.text, len(sentence)
    ('The ferry left the harbour at dawn.', 8)
    """

    shard: Shard
    number: int

    def __len__(self) -> int:
        return int(self.shard.graph.sentence_lengths[self.number])

    def __repr__(self) -> str:
        return f"Sentence({self.id!r}, {self.text!r})"

    def _repr_html_(self) -> str:
        return self.draw("svg")

    @property
    def id(self) -> str:
        """`sent_id`, else `source_sent_id`, else the sentence's number in its file."""
        ids = self.shard.attributes.sentence_ids
        return str(ids.vocabulary.values[ids.codes[self.number]])

    @lazy
    def words(self) -> list[Word]:
        """The words in order, without empty nodes."""
        start, stop = self.shard.graph.sentence_start[self.number : self.number + 2]
        return [Word(self.shard, node) for node in range(start, stop)]

    @property
    def empty_nodes(self) -> list[Word]:
        """The empty nodes in order."""
        own = where(self.shard.structure.empty_sentence == self.number)
        return [Word(self.shard, node) for node in (own + self.shard.graph.word_count).tolist()]

    @property
    def text(self) -> str:
        """The `text` comment, or else the forms with spaces between."""
        return self.words[0]["sent.text"] or " ".join(word.form for word in self.words)

    def draw(
        self,
        kind: str = "tree",
        *,
        enhanced: bool = False,
        rows: str | Sequence[str] = (),
        match: Word | None = None,
        named: Mapping[str, Word] | None = None,
    ) -> str:
        """The sentence as a drawing.

        Args:
            kind: `tree`, `svg`, `tikz` or `html`.
            enhanced: Whether enhanced arcs and empty nodes are drawn too.
            rows: What else is shown, such as `"lemma,gloss,feats,translation"`.
            match: A word to mark.
            named: Words to mark with their names.

        >>> arcwise.load("examples")["en-01"].draw("tikz").splitlines()[0]
        '% en-01'
        """
        from arcwise.display.drawings.picture import Card, pictures
        from arcwise.display.drawings.rendering import drawing_lines

        if kind not in DRAWINGS:
            raise ArcwiseError(f"unknown drawing {kind!r}: use one of {', '.join(DRAWINGS)}")
        matches = None if match is None else np.array([match._node])
        marks = {name: np.array([word._node]) for name, word in (named or {}).items()}
        drawn_rows = parse_rows(rows, list(map(attribute_name, self.shard.columns)))
        sentences = np.array([self.number])
        (picture,) = pictures(self.shard, sentences, matches, marks, enhanced, drawn_rows)
        card = Card(self.id, picture.text, [("", picture)])
        return "\n".join(drawing_lines([card], kind, title=self.id)).rstrip("\n")

    def to_conllu(self) -> str:
        """The sentence's lines as written, and a blank line; first `global.columns`, if needed.

        >>> "2\\tferry\\tferry" in arcwise.load("examples")["en-01"].to_conllu()
        True
        """
        (data,) = self.shard.sentence_bytes(np.array([self.number]))
        return (declaration(self.shard.columns) + data.removeprefix(BOM)).decode() + "\n"

    def to_tokenlist(self) -> "conllu.TokenList":
        """A `conllu.TokenList`, which holds one value for each comment key and each MISC key.

        >>> arcwise.load("examples")["en-01"].to_tokenlist()[1]["feats"]
        {'Number': 'Sing'}
        """
        from conllu import Metadata, Token, TokenList
        from conllu.parser import DEFAULT_FIELD_PARSERS, parse_comment_line

        tokens = []
        metadata = Metadata()
        for line in self.to_conllu().split("\n"):
            line = line.strip(" \t\r")
            if line.startswith("#"):
                metadata.update(parse_comment_line(line))
                if sent_id := bare_sent_id(line[1:].strip()):
                    metadata["sent_id"] = sent_id
            elif line:
                # Split here, since conllu would also split a form at two spaces.
                fields = line.split("\t")
                token = Token()
                for index, name in enumerate(self.shard.columns):
                    parse = DEFAULT_FIELD_PARSERS.get(name)
                    token[name] = parse(fields, index) if parse else fields[index]
                tokens.append(token)
        return TokenList(tokens, metadata, default_fields=self.shard.columns)

    def to_networkx(self, *, enhanced: bool = False) -> "nx.DiGraph[Any]":
        """A graph whose nodes are ids, with the columns as data. The root 0 is no node.

        Arcs go from head to dependent, and have a `deprel`.

        Args:
            enhanced: Whether to give the enhanced graph: a `MultiDiGraph`, with the empty nodes.

        >>> arcwise.load("examples")["en-01"].to_networkx().edges[3, 2]
        {'deprel': 'nsubj'}
        """
        import networkx as nx

        graph: nx.DiGraph[Any]
        if enhanced:
            graph = nx.MultiDiGraph(sent_id=self.id)
            nodes = self.words + self.empty_nodes
            arcs = self._enhanced_arcs()
        else:
            graph = nx.DiGraph(sent_id=self.id)
            nodes = self.words
            arcs = ((word.head, word.id, word.deprel) for word in self.words if word.head)
        for node in nodes:
            columns = {key: node[key] for key in CONLLU[1:]}
            graph.add_node(node.id, **columns | {"head": node.head})
        for head, dependent, relation in arcs:
            graph.add_edge(head, dependent, deprel=relation)
        return graph

    def _enhanced_arcs(self) -> Iterator[tuple[int | str, int | str, str | None]]:
        arcs = self.shard.enhanced
        rows = where((self.shard.graph.sentence.take(arcs.node) == self.number) & (arcs.head >= 0))
        for row, label in zip(rows.tolist(), arcs.labels.take(rows).texts(), strict=True):
            head = Word(self.shard, int(arcs.head[row]))
            dependent = Word(self.shard, int(arcs.node[row]))
            yield head.id, dependent.id, label


class Match(NamedTuple):
    """A word at which a formula holds.

    Attributes:
        file: The treebank file.
        line: The word's line in it.
        sent_id: The sentence's id.
        word: The word.
        named: The word that each name of the formula stands for, in the nearest way that it holds.
            A name that stands for no word is left out.
        sentence: The sentence.

    >>> match = arcwise.load("examples").query("VERB & <obj> o:*")[0]
    >>> match.sent_id, match.word.form, match.named["o"].form
    ('en-01', 'left', 'harbour')
    """

    file: str
    line: int
    sent_id: str
    word: Word
    named: dict[str, Word]
    sentence: Sentence

    @property
    def word_id(self) -> int | str:
        """The word's id."""
        return self.word.id

    def draw(
        self, kind: str = "tree", *, enhanced: bool = False, rows: str | Sequence[str] = ()
    ) -> str:
        """The sentence as a drawing, with the match and its named words marked.

        Args:
            kind: `tree`, `svg`, `tikz` or `html`.
            enhanced: Whether enhanced arcs and empty nodes are drawn too.
            rows: What else is shown, such as `"lemma,gloss,feats,translation"`.

        >>> "[[left]]" in arcwise.load("examples").query("VERB")[0].draw()
        True
        """
        return self.sentence.draw(
            kind, enhanced=enhanced, rows=rows, match=self.word, named=self.named
        )

    def _repr_html_(self) -> str:
        return self.draw("svg")


def matches_in(hits: Hits) -> Iterator[Match]:
    shard = hits.shard
    nowhere = shard.graph.nowhere
    names = hits.query.names
    for file, line, sent_id, sentence, node, *others in zip(
        hits.files.texts(),
        hits.line_numbers.tolist(),
        hits.sent_ids.texts(),
        hits.sentence.tolist(),
        hits.nodes.tolist(),
        *(hits.named[name].tolist() for name in names),
        strict=True,
    ):
        named = {
            name: Word(shard, other)
            for name, other in zip(names, others, strict=True)
            if other != nowhere
        }
        yield Match(file, line, sent_id, Word(shard, node), named, Sentence(shard, sentence))
