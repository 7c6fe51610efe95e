"""A word in its sentence as one line of text, for concordances and for findings."""

from collections.abc import Iterator, Mapping

import numpy as np

from arcwise.display.text import escape_controls, paint
from arcwise.treebank.arrays import Ints, offsets, sorted_distinct, spread, where
from arcwise.treebank.shard import Shard

# Where a marked word starts and ends in a context, brackets included, and whether it is the match.
Highlight = tuple[int, int, bool]
_Extent = tuple[int, int]


def contexts(
    shard: Shard, nodes: Ints, named: Mapping[str, Ints], characters: int
) -> Iterator[tuple[str, tuple[Highlight, ...]]]:
    """Each node's sentence, with `[[the node]]` and `[name: other words]`, and where those stand.

    About so many characters show on either side, and more if a named word lies further off.
    """
    sentences = _SentenceText(shard, nodes, named)
    text = sentences.text
    sentence = shard.graph.sentence.take(nodes)
    for (sentence_start, sentence_end), match, *others in zip(
        sentences.extents_of_sentences(sentence),
        sentences.extents_of_nodes(nodes),
        *map(sentences.extents_of_nodes, named.values()),
        strict=True,
    ):
        labels = {match: ""}
        for name, extent in zip(named, others, strict=True):
            labels[extent] = f"{labels.get(extent, '')}{name}: "
        extents = sorted(labels)
        position = max(sentence_start, min(match[0] - characters, extents[0][0]))
        end = min(sentence_end, max(match[1] + characters, extents[-1][1]))

        line = "…" if position > sentence_start else ""
        highlights = []
        for extent in extents:
            line += text[position : extent[0]]
            start = len(line)
            position = extent[1]
            is_match = extent == match
            word = labels[extent] + text[extent[0] : position]
            line += f"[[{word}]]" if is_match else f"[{word}]"
            highlights.append((start, len(line), is_match))
        line += text[position:end]
        if end < sentence_end:
            line += "…"
        yield line, tuple(highlights)


def painted(context: str, highlights: tuple[Highlight, ...]) -> str:
    """The context in a terminal's colours."""
    parts = []
    position = 0
    for start, end, is_match in highlights:
        style = "red" if is_match else "cyan"
        parts += [context[position:start], paint(context[start:end], style, True)]
        position = end
    return "".join(parts) + context[position:]


class _SentenceText:
    """The forms of the nodes' sentences as one text. An empty node shows only if it is marked."""

    def __init__(self, shard: Shard, nodes: Ints, named: Mapping[str, Ints]) -> None:
        graph = self._graph = shard.graph
        sentences = sorted_distinct(graph.sentence.take(nodes))
        starts = graph.sentence_start.take(sentences)
        _, words = spread(starts, graph.sentence_lengths.take(sentences))
        marked = np.concatenate([nodes, *named.values()])
        shown = np.append(words, sorted_distinct(marked[marked >= graph.word_count]))
        shown = shown.take(np.argsort(graph.position.take(shown), kind="stable"))

        forms = shard.attributes.text("form").take(shown).texts()
        for place in where(shown >= graph.word_count).tolist():
            forms[place] = f"({forms[place]})"
        self.text = " ".join(forms)
        if escape_controls(self.text) != self.text:
            forms = list(map(escape_controls, forms))
            self.text = " ".join(forms)

        self._shown = shown
        self._starts = offsets(np.fromiter(map(len, forms), np.intp, len(forms)) + 1)

    def extents_of_nodes(self, nodes: Ints) -> Iterator[_Extent]:
        position = self._graph.position
        places = np.searchsorted(position.take(self._shown), position.take(nodes))
        return self._extents(places, places + 1)

    def extents_of_sentences(self, sentences: Ints) -> Iterator[_Extent]:
        owner = self._graph.sentence.take(self._shown)
        first = np.searchsorted(owner, sentences)
        return self._extents(first, np.searchsorted(owner, sentences, side="right"))

    def _extents(self, first: Ints, stop: Ints) -> Iterator[_Extent]:
        """From the start of one shown word to the end of the word before another."""
        ends = self._starts.take(stop) - 1
        return zip(self._starts.take(first).tolist(), ends.tolist(), strict=True)
