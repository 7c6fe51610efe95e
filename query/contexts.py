"""A word in its sentence as one line of text, for concordances and for findings."""

from collections.abc import Iterator, Mapping

import numpy as np

from arcwise.display.text import escape_controls, paint
from arcwise.treebank.arrays import Ints, offsets, sorted_distinct, spread, where
from arcwise.treebank.shard import Shard

# Where a marked word starts and ends in a context, brackets included, and whether it is the match.
Highlight = tuple[int, int, bool]
_Extent = tuple[int, int]
# Where the shown text starts and ends, and what stands for the text that is cut off on either side.
_Window = tuple[int, int, str, str]


def contexts(
    shard: Shard, nodes: Ints, named: Mapping[str, Ints], characters: int
) -> Iterator[tuple[str, tuple[Highlight, ...]]]:
    """Each node's sentence, with `[[the node]]` and `[name: other words]`, and where those stand.

    About so many characters show on either side, and more if a named word lies further off. A
    name that stands for no word in a match is left out there.
    """
    is_present = {name: others != shard.graph.nowhere for name, others in named.items()}
    # In an absent word's place, the match adds nothing to what has to be shown.
    named = {name: np.where(is_present[name], others, nodes) for name, others in named.items()}
    sentences = _SentenceText(shard, nodes, named)
    text = sentences.text
    windows = sentences.windows(nodes, named, characters)
    matches = sentences.extents_of_nodes(nodes)
    if not named:
        # Most findings name no word, and then this much faster loop will do.
        for (start, end, before, after), (left, right) in zip(windows, matches, strict=True):
            opening = before + text[start:left]
            highlight = len(opening), len(opening) + right - left + len("[[]]"), True
            yield f"{opening}[[{text[left:right]}]]{text[right:end]}{after}", (highlight,)
        return

    by_name = [
        zip(sentences.extents_of_nodes(others), is_present[name].tolist(), strict=True)
        for name, others in named.items()
    ]
    for window, match, *others in zip(windows, matches, *by_name, strict=True):
        position, end, line, after = window
        labels = {match: ""}
        for name, (extent, is_there) in zip(named, others, strict=True):
            if is_there:
                labels[extent] = f"{labels.get(extent, '')}{name}: "
        highlights = []
        for extent in sorted(labels):
            line += text[position : extent[0]]
            start = len(line)
            position = extent[1]
            is_match = extent == match
            word = labels[extent] + text[extent[0] : position]
            line += f"[[{word}]]" if is_match else f"[{word}]"
            highlights.append((start, len(line), is_match))
        yield line + text[position:end] + after, tuple(highlights)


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
        starts, ends = self._bounds(nodes)
        return zip(starts.tolist(), ends.tolist(), strict=True)

    def windows(self, nodes: Ints, named: Mapping[str, Ints], characters: int) -> Iterator[_Window]:
        """The part of each node's sentence that is shown."""
        starts, ends = self._bounds(nodes)
        reach = min(characters, len(self.text))
        starts -= reach
        ends += reach
        for other_starts, other_ends in map(self._bounds, named.values()):
            starts = np.minimum(starts, other_starts)
            ends = np.maximum(ends, other_ends)

        owner = self._graph.sentence.take(self._shown)
        sentences = self._graph.sentence.take(nodes)
        sentence_starts = self._starts.take(np.searchsorted(owner, sentences))
        sentence_ends = self._starts.take(np.searchsorted(owner, sentences, side="right")) - 1
        return zip(
            np.maximum(starts, sentence_starts).tolist(),
            np.minimum(ends, sentence_ends).tolist(),
            np.where(starts > sentence_starts, "…", "").tolist(),
            np.where(ends < sentence_ends, "…", "").tolist(),
            strict=True,
        )

    def _bounds(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Where each node's form starts in the text, and where it ends."""
        position = self._graph.position
        places = np.searchsorted(position.take(self._shown), position.take(nodes))
        return self._starts.take(places), self._starts.take(places + 1) - 1
