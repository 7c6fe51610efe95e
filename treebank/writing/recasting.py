"""Writes a shard's sentences with other columns, and refuses to lose anything unasked."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints, marked, offsets, owners
from arcwise.treebank.formats import CUPT
from arcwise.treebank.reading.ids import Kind
from arcwise.treebank.reading.tokens import Deps
from arcwise.treebank.shard import Shard
from arcwise.treebank.spans import Spans

COMMENTS = "comments"
RANGES = "ranges"
EMPTY_NODES = "empty-nodes"
LINE_KINDS = (COMMENTS, RANGES, EMPTY_NODES)
_MWE_COLUMN = CUPT[-1]


class Target(NamedTuple):
    """The layout to write.

    Attributes:
        columns: Its columns.
        line_kinds: The kinds of line that it can hold, besides words.
        drop: The columns and kinds of line to leave out. A dropped column that the layout has is
            written as `_`.
    """

    columns: tuple[str, ...]
    line_kinds: tuple[str, ...] = LINE_KINDS
    drop: frozenset[str] = frozenset()


def recast(shard: Shard, target: Target) -> bytes:
    """The shard's sentences in the target's layout.

    Raises:
        ReadError: Something that is not dropped would be lost, or the result could not be read.
    """
    structure = shard.structure
    words, empties = np.split(structure.node_line, [shard.graph.word_count])
    kept = {COMMENTS: _comments(shard), RANGES: structure.range_line, EMPTY_NODES: empties}
    for kind in target.drop.intersection(kept):
        kept[kind] = kept[kind][:0]
    tokens = np.concatenate([words, kept[RANGES], kept[EMPTY_NODES]])
    if losses := dict(_losses(shard, target, kept, tokens)):
        names = (name if name in LINE_KINDS else name.upper() for name in losses)
        cause = f"this would lose {', '.join(names)}; to allow it, add --drop {','.join(losses)}"
        raise shard.origins.error_at(min(losses.values()), cause)
    _require_readable(shard, target, tokens)
    return _written(shard, target, tokens, kept[COMMENTS])


def _comments(shard: Shard) -> Ints:
    """The lines of the sentences' comments, and of those that end a file."""
    structure = shard.structure
    comments = shard.lines.plain_comments()
    blocks_begun = np.searchsorted(structure.block_first_line, comments, side="right")
    blocks_ended = np.searchsorted(structure.block_last_line, comments)
    return np.append(structure.comment_line, comments[blocks_begun == blocks_ended])


def _losses(
    shard: Shard, target: Target, kept: dict[str, Ints], tokens: Ints
) -> Iterator[tuple[str, int]]:
    """What the target cannot hold, each with its first line. Words' IDs follow from their order."""
    for kind, lines in kept.items():
        if len(lines) and kind not in target.line_kinds:
            yield kind, int(lines.min())
    for column in shard.columns:
        if column not in ("id", *target.columns, *target.drop):
            filled = tokens[~shard.lines.field(column, tokens).stripped().equals(b"_")]
            if len(filled):
                yield column, int(filled.min())


def _require_readable(shard: Shard, target: Target, tokens: Ints) -> None:
    carried = set(shard.columns).intersection(target.columns) - target.drop
    if EMPTY_NODES in target.drop and "deps" in carried:
        deps = Deps.of(shard.lines.field("deps", tokens))
        is_from_empty_node = deps.heads.are(Kind.EMPTY).take(deps.item)
        dangling = tokens[deps.node[is_from_empty_node]]
        if len(dangling):
            cause = "DEPS refers to an empty node; drop deps too"
            raise shard.origins.error_at(dangling.min(), cause)
    first = target.columns[0]
    if first in carried:
        hidden = tokens[shard.lines.field(first, tokens).stripped().starts_with(b"#")]
        if len(hidden):
            cause = f"{first.upper()} starts with #, as a comment does; put another column first"
            raise shard.origins.error_at(hidden.min(), cause)


def _written(shard: Shard, target: Target, tokens: Ints, comments: Ints) -> bytes:
    """Every cell, comment and blank line is a span of one buffer, so one gather writes them all."""
    structure = shard.structure
    fillers = _fillers(shard)
    # A blank line is an empty span, which is sorted in just after its sentence's last line.
    last_lines = structure.block_last_line.take(structure.sentence_block)
    zeros = np.zeros(len(last_lines), np.intp)
    parts = [_cells(shard, target, column, tokens, fillers) for column in target.columns]
    parts += [shard.lines.text.take(comments), Spans(fillers.buffer, zeros, zeros)]
    line_of_span = np.concatenate([np.tile(tokens, len(target.columns)), comments, last_lines])

    order = np.argsort(line_of_span, kind="stable")
    start = np.concatenate([part.start for part in parts])
    end = np.concatenate([part.end for part in parts])
    spans = Spans(fillers.buffer, start, end).take(order)
    data = np.frombuffer(bytearray(spans.joined()), np.uint8)

    # Joining ends each span with a line feed, but a tab follows all cells except a line's last.
    is_inner_cell = order < len(tokens) * (len(target.columns) - 1)
    span_ends = offsets(spans.sizes + 1)[1:]
    data[span_ends[is_inner_cell] - 1] = ord("\t")
    return data.tobytes()


def _fillers(shard: Shard) -> Spans:
    """The cells that the source may lack, in a buffer that starts with the shard's own.

    Row 0 is `_`, row n is the number n, and the last row is `*`.
    """
    longest = int(shard.graph.sentence_lengths.max(initial=0))
    numbers = "".join(f"{number}\n" for number in range(1, longest + 1))
    fillers = Spans.of_lines(f"_\n{numbers}*\n".encode())
    shift = len(shard.buffer)
    buffer = np.append(shard.buffer, fillers.buffer)
    return Spans(buffer, fillers.start + shift, fillers.end + shift)


def _cells(shard: Shard, target: Target, column: str, tokens: Ints, fillers: Spans) -> Spans:
    """What to write in one column of these token lines."""
    if column in shard.columns and column not in target.drop:
        cells = shard.lines.field(column, tokens).stripped()
        if column == _MWE_COLUMN:
            return _starred(shard, tokens, cells, fillers)
        return cells
    if column == "id":
        lengths = shard.graph.sentence_lengths
        first_words = offsets(lengths).take(owners(lengths))
        return fillers.take(np.arange(len(tokens)) - first_words + 1)
    return fillers.take(np.zeros(len(tokens), np.intp))


def _starred(shard: Shard, tokens: Ints, cells: Spans, fillers: Spans) -> Spans:
    """PARSEME:MWE with `*` for `_` on the ranges and empty nodes of annotated sentences.

    PARSEME's tools want `*` there, but in a sentence that is not annotated `_` on every line.
    """
    graph = shard.graph
    is_blank = cells.equals(b"_")
    sentence = np.searchsorted(shard.origins.first_lines, tokens, side="right") - 1
    # The words come first among the tokens.
    is_word = np.arange(len(tokens)) < graph.word_count
    is_annotated = marked(sentence[is_word & ~is_blank], graph.sentence_count)
    needs_star = is_blank & ~is_word & is_annotated.take(sentence)
    start = np.where(needs_star, fillers.start[-1], cells.start)
    end = np.where(needs_star, fillers.end[-1], cells.end)
    return Spans(fillers.buffer, start, end)
