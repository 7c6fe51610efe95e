"""Matches in their context, one a line."""

from collections.abc import Iterator, Sequence

import numpy as np

from arcwise.display.text import escape_controls, escape_lines, paint, width
from arcwise.logic.language.builder import Key
from arcwise.query.hits import Hits
from arcwise.treebank.arrays import Ints, offsets, sorted_distinct, spread, where
from arcwise.treebank.shard import Shard

CONTEXT = 40


def in_context(
    shard: Shard, nodes: Ints, named: dict[str, Ints], context: int, colour: bool
) -> Iterator[tuple[str, str]]:
    """Each node's sentence, cut before the node, with `[[the node]]` and `[name: other words]`.

    About `context` characters show on either side, and more if a named word lies further off.
    """
    graph = shard.graph
    sentence = graph.sentence.take(nodes)
    sentences = sorted_distinct(sentence)
    shown = spread(graph.sentence_start.take(sentences), graph.sentence_lengths.take(sentences))[1]
    marks = np.concatenate([nodes, *named.values()])
    shown = np.append(shown, sorted_distinct(marks[marks >= graph.word_count]))
    shown = shown.take(np.argsort(graph.position.take(shown), kind="stable"))
    forms = shard.attributes.text("form").take(shown).texts()
    for index in where(shown >= graph.word_count).tolist():
        forms[index] = f"({forms[index]})"
    text = " ".join(forms)
    if escape_controls(text) != text:
        forms = list(map(escape_controls, forms))
        text = " ".join(forms)

    starts = offsets(np.fromiter(map(len, forms), np.intp, len(forms)) + 1)
    order = graph.position.take(shown)
    owner = graph.sentence.take(shown)

    def extent(rows: Ints) -> list[tuple[int, int]]:
        index = np.searchsorted(order, graph.position.take(rows))
        return list(
            zip(starts.take(index).tolist(), (starts[1:].take(index) - 1).tolist(), strict=True)
        )

    lows = starts.take(np.searchsorted(owner, sentence)).tolist()
    highs = (starts.take(np.searchsorted(owner, sentence, side="right")) - 1).tolist()
    match_mark = paint("[[%s]]", "red", colour)
    name_mark = paint("[%s]", "cyan", colour)
    for low, high, match, *others in zip(
        lows, highs, *map(extent, [nodes, *named.values()]), strict=True
    ):
        labels = {match: ""}
        for name, place in zip(named, others, strict=True):
            labels[place] = f"{labels.get(place, '')}{name}: "
        places = sorted(labels) if others else [match]
        at = max(low, min(match[0] - context, places[0][0]))
        stop = min(high, max(match[1] + context, places[-1][1]))
        left = ""
        line = "…" if at > low else ""
        for place in places:
            line += text[at : place[0]]
            if place == match:
                left = line
                line = ""
            line += (match_mark if place == match else name_mark) % (
                labels[place] + text[place[0] : place[1]]
            )
            at = place[1]
        yield left, f"{line}{text[at:stop]}{'…' if stop < high else ''}"


def concordance(
    hits: Hits,
    show: Sequence[Key] = (),
    context: int = CONTEXT,
    colour: bool = False,
    *,
    places: bool = True,
) -> list[str]:
    files = hits.files
    files = files.mapped(map(escape_lines, files.vocabulary.values))
    lines = [
        f"{file}:{line}"
        for file, line in zip(files.texts(), hits.line_numbers.tolist(), strict=True)
    ]
    cells = [lines, list(map(escape_controls, hits.sent_ids.texts()))]
    cells += [
        [escape_controls(f"{key.label}={value}") for value in hits.column(key).texts()]
        for key in show
    ]
    styles = ["magenta", "green", *["blue"] * len(show)]
    if not places:
        del cells[0], styles[0]
    lengths = (max(map(len, column), default=0) for column in cells)
    lead = "".join(
        paint(f"%-{min(n, 80)}s", style, colour) + "  "
        for n, style in zip(lengths, styles, strict=True)
    )
    lines = []
    contexts = in_context(hits.shard, hits.nodes, hits.named, context, colour)
    # Colour codes take no room; this is their length for one named word.
    unseen = len(paint("x", "cyan", colour)) - 1
    for fields, (left, rest) in zip(zip(*cells, strict=True), contexts, strict=True):
        used = (
            width(left.replace("\x1b", " ")) - unseen * left.count("\x1b[0m")
            if colour
            else width(left)
        )
        lines.append(f"{lead % fields}{' ' * (min(context, 60) + 1 - used)}{left}{rest}")
    return lines
