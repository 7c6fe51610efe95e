"""What every kind of drawing needs of a sentence."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from arcwise.display.text import escape_controls
from arcwise.treebank.arrays import Ints
from arcwise.treebank.reading.structure import ROOT_HEAD
from arcwise.treebank.shard import Shard


class DrawnWord(NamedTuple):
    """`mark` is empty for the match, a name for a named word, and otherwise None."""

    id: str
    form: str
    lemma: str
    upos: str
    feats: str
    mark: str | None
    is_match: bool


class DrawnArc(NamedTuple):
    head: int  # a position among the nodes, or ROOT_HEAD
    dependent: int
    label: str


class Picture(NamedTuple):
    sent_id: str
    text: str
    nodes: list[DrawnWord]
    arcs: list[DrawnArc]
    enhanced: list[DrawnArc]  # those that add to the basic tree

    @property
    def is_right_to_left(self) -> bool:
        kinds = Counter(map(unicodedata.bidirectional, "".join(node.form for node in self.nodes)))
        return kinds["R"] + kinds["AL"] > kinds["L"]


class Card(NamedTuple):
    """A sentence under a heading. Each picture has a caption, which may be empty."""

    heading: str
    note: str
    pictures: Sequence[tuple[str, Picture]]


def pictures(
    shard: Shard,
    sentences: Ints,
    matches: Ints | None = None,
    named: Mapping[str, Ints] | None = None,
    enhanced: bool = False,
) -> Iterator[Picture]:
    """Empty nodes show with the enhanced arcs, or when marked. All text is made `visible`."""
    graph = shard.graph
    text = shard.attributes.text
    every, start, stop = graph.all_nodes
    assert every is not None
    columns = [text(key) for key in ("id", "form", "lemma", "upos", "feats", "deprel")]
    ids = shard.attributes.sentence_ids.take(sentences).texts()
    texts = shard.attributes.of_sentences("text").take(sentences).optional_texts()
    for index, first in enumerate(graph.sentence_start.take(sentences).tolist()):
        match = -1 if matches is None else int(matches[index])
        names: dict[int, list[str]] = {match: []}
        for name, words in (named or {}).items():
            names.setdefault(int(words[index]), []).append(name)
        rows = [
            row
            for row in every[start[first] : stop[first]].tolist()
            if enhanced or row < graph.word_count or row in names
        ]
        rows.sort(key=graph.position.__getitem__)
        place = {row: position for position, row in enumerate(rows)} | {ROOT_HEAD: ROOT_HEAD}
        *cells, labels = (
            [*map(escape_controls, column.take(np.array(rows)).texts())] for column in columns
        )
        marks = (",".join(names[row]) if row in names else None for row in rows)
        heads = np.where(graph.is_root[rows], ROOT_HEAD, graph.head[rows]).tolist()
        arcs = [
            DrawnArc(place[head], position, labels[position])
            for position, head in enumerate(heads)
            if head in place
        ]
        extra = _enhanced_arcs(shard, rows, place) if enhanced else []
        nodes = [
            DrawnWord._make(node)
            for node in zip(*cells, marks, (row == match for row in rows), strict=True)
        ]
        yield Picture(
            escape_controls(ids[index]),
            escape_controls(texts[index] or " ".join(cells[1])),
            nodes,
            arcs,
            [arc for arc in extra if arc not in arcs],
        )


def _enhanced_arcs(shard: Shard, rows: list[int], place: dict[int, int]) -> list[DrawnArc]:
    arcs = shard.enhanced
    chosen = np.concatenate(
        [np.arange(*np.searchsorted(arcs.node, [row, row + 1])) for row in rows]
    )
    ends = zip(
        arcs.head[chosen].tolist(),
        arcs.node[chosen].tolist(),
        arcs.labels.take(chosen).texts(),
        strict=True,
    )
    return [
        DrawnArc(place[head], place[node], escape_controls(label)) for head, node, label in ends
    ]


def levels(spans: Sequence[tuple[int, int]]) -> list[int]:
    """A height from 1 for each span, above every shorter span that it overlaps."""
    skyline = np.zeros(2 * max((right for _, right in spans), default=0) + 2, int)
    heights = [0] * len(spans)
    for index in sorted(range(len(spans)), key=lambda i: spans[i][1] - spans[i][0]):
        left, right = spans[index]
        # Even places are words and odd ones the gaps, so two arcs may meet at a word.
        covered = (
            slice(2 * left + 1, 2 * right)
            if left < right
            else slice(max(0, 2 * left - 1), 2 * left + 2)
        )
        heights[index] = skyline[covered] = skyline[covered].max() + 1
    return [int(height) for height in heights]


def contrasted(picture: Picture, other: Picture) -> Picture:
    """The picture with the words marked that the other lacks, or has with other annotation."""

    def described(of: Picture) -> list[tuple[object, ...]]:
        arcs = {
            d: (
                label,
                "" if h == ROOT_HEAD else of.nodes[h].form,
                h - d if len(picture.nodes) == len(other.nodes) else 0,
            )
            for h, d, label in of.arcs
        }
        return [(*node[1:5], arcs.get(position)) for position, node in enumerate(of.nodes)]

    blocks = SequenceMatcher(
        None, described(picture), described(other), autojunk=False
    ).get_matching_blocks()
    same = {start + step for start, _, size in blocks for step in range(size)}
    nodes = [
        node if i in same else node._replace(mark="", is_match=True)
        for i, node in enumerate(picture.nodes)
    ]
    return picture._replace(nodes=nodes)
