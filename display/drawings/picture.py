"""What every kind of drawing needs of a sentence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.display.direction import is_mostly_right_to_left
from arcwise.display.drawings.rows import DrawnRows, Row, drawn_rows
from arcwise.display.text import escape_controls
from arcwise.treebank.arrays import Ints, spread
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.shard import Shard


class DrawnWord(NamedTuple):
    """A word or an empty node.

    Attributes:
        mark: None unless it stands out. Then its names, which a match need not have.
    """

    id: str
    form: str
    lemma: str
    upos: str
    feats: str
    mark: str | None
    is_match: bool


class DrawnArc(NamedTuple):
    """An arc between two positions among a picture's nodes. The head may be ROOT_HEAD."""

    head: int
    dependent: int
    label: str


class Picture(NamedTuple):
    """One sentence. `enhanced` has only the arcs that add to the basic tree."""

    sent_id: str
    text: str
    nodes: list[DrawnWord]
    arcs: list[DrawnArc]
    enhanced: list[DrawnArc]
    rows: DrawnRows = DrawnRows()

    @property
    def is_right_to_left(self) -> bool:
        return is_mostly_right_to_left("".join(node.form for node in self.nodes))


class Card(NamedTuple):
    """A sentence under a heading, which `details` continue. A picture's caption may be empty."""

    heading: str
    note: str
    pictures: Sequence[tuple[str, Picture]]
    details: Sequence[str] = ()

    @property
    def row_labels(self) -> list[str]:
        """Those of the rows that its pictures have."""
        return [label for _, picture in self.pictures for label in picture.rows.labels]


def pictures(
    shard: Shard,
    sentences: Ints,
    matches: Ints | None = None,
    named: Mapping[str, Ints] | None = None,
    enhanced: bool = False,
    rows: Sequence[Row] = (),
) -> Iterator[Picture]:
    """A picture of each of these sentences, with control characters escaped.

    Args:
        shard: Where the sentences are.
        sentences: Their numbers. One may be given several times.
        matches: For each sentence, the node to mark as the match.
        named: For each name, the node to mark with it in each sentence, or `nowhere`.
        enhanced: Whether to draw enhanced arcs and empty nodes. A marked node is always drawn.
        rows: What else is drawn with the words.
    """
    sent_ids = shard.attributes.sentence_ids.take(sentences).texts()
    texts = shard.attributes.of_sentences("text").take(sentences).optional_texts()
    for index, sentence in enumerate(sentences.tolist()):
        match = None if matches is None else int(matches[index])
        marks = _marks(match, {name: int(nodes[index]) for name, nodes in (named or {}).items()})
        drawn = _node_rows(shard, sentence)
        if not enhanced:
            drawn = [node for node in drawn if node < shard.graph.word_count or node in marks]
        position_of = {node: position for position, node in enumerate(drawn)}
        position_of[ROOT_HEAD] = ROOT_HEAD

        words = _drawn_words(shard, drawn, marks, match)
        arcs = _basic_arcs(shard, drawn, position_of)
        added_arcs = []
        if enhanced:
            all_enhanced = _enhanced_arcs(shard, drawn, position_of)
            basic = set(arcs)
            added_arcs = [arc for arc in all_enhanced if arc not in basic]
        sent_id = escape_controls(sent_ids[index])
        text = escape_controls(texts[index] or " ".join(word.form for word in words))
        further_rows = drawn_rows(shard, sentence, drawn, rows)
        yield Picture(sent_id, text, words, arcs, added_arcs, further_rows)


def _marks(match: int | None, named: Mapping[str, int]) -> dict[int, str]:
    """The `mark` of each node that stands out, by its row."""
    names: dict[int, list[str]] = {}
    if match is not None:
        names[match] = []
    for name, row in named.items():
        names.setdefault(row, []).append(name)
    return {row: ",".join(own) for row, own in names.items()}


def _node_rows(shard: Shard, sentence: int) -> list[int]:
    """A sentence's words and empty nodes, in the order of their lines."""
    graph = shard.graph
    nodes, start, stop = graph.all_nodes
    assert nodes is not None
    first_word = graph.sentence_start[sentence]
    rows = nodes[start[first_word] : stop[first_word]].tolist()
    return sorted(rows, key=graph.position.__getitem__)


def _cells(shard: Shard, key: str, rows: list[int]) -> list[str]:
    values = shard.attributes.text(key).take(np.array(rows)).texts()
    return [escape_controls(value) for value in values]


def _drawn_words(
    shard: Shard, rows: list[int], marks: dict[int, str], match: int | None
) -> list[DrawnWord]:
    columns = [_cells(shard, key, rows) for key in ("id", "form", "lemma", "upos", "feats")]
    return [
        DrawnWord(node_id, form, lemma, upos, feats, marks.get(row), is_match=row == match)
        for row, node_id, form, lemma, upos, feats in zip(rows, *columns, strict=True)
    ]


def _basic_arcs(shard: Shard, rows: list[int], position_of: dict[int, int]) -> list[DrawnArc]:
    graph = shard.graph
    heads = np.where(graph.is_root[rows], ROOT_HEAD, graph.head[rows]).tolist()
    labels = _cells(shard, "deprel", rows)
    return [
        DrawnArc(position_of[head], position, labels[position])
        for position, head in enumerate(heads)
        if head in position_of
    ]


def _enhanced_arcs(shard: Shard, rows: list[int], position_of: dict[int, int]) -> list[DrawnArc]:
    arcs = shard.enhanced
    # Arcs are stored in the order of their dependents.
    start = np.searchsorted(arcs.node, rows, side="left")
    stop = np.searchsorted(arcs.node, rows, side="right")
    positions, chosen = spread(start, stop - start)
    heads = arcs.head[chosen].tolist()
    labels = arcs.labels.take(chosen).texts()
    return [
        DrawnArc(position_of[head], position, escape_controls(label))
        for head, position, label in zip(heads, positions.tolist(), labels, strict=True)
    ]


def contrasted(picture: Picture, other: Picture) -> Picture:
    """The picture with the words marked that the other lacks, or has with other annotation."""
    from rapidfuzz.distance import Levenshtein

    # Once words are added or removed, the distance to a head may change though the head does not.
    with_distances = len(picture.nodes) == len(other.nodes)
    ours = _annotations(picture, with_distances)
    theirs = _annotations(other, with_distances)
    # RapidFuzz compares hashes, and different annotations can have the same one.
    code = {annotation: number for number, annotation in enumerate([*ours, *theirs])}
    edits = Levenshtein.editops([code[each] for each in ours], [code[each] for each in theirs])
    unchanged = set[int]()
    for block in edits.as_matching_blocks():
        unchanged.update(range(block.a, block.a + block.size))
    nodes = [
        node if position in unchanged else node._replace(mark="", is_match=True)
        for position, node in enumerate(picture.nodes)
    ]
    return picture._replace(nodes=nodes)


def _annotations(picture: Picture, with_distances: bool) -> list[tuple[object, ...]]:
    """For each node, what has to be equal for it to count as unchanged."""
    arc_of = {}
    for arc in picture.arcs:
        head_form = "" if arc.head == ROOT_HEAD else picture.nodes[arc.head].form
        distance = arc.head - arc.dependent if with_distances else 0
        arc_of[arc.dependent] = arc.label, head_form, distance
    return [
        (node.form, node.lemma, node.upos, node.feats, arc_of.get(position))
        for position, node in enumerate(picture.nodes)
    ]
