"""Writes a shard's sentences with other columns, and refuses to lose anything unasked."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.treebank.arrays import Ints, offsets, owners, where
from arcwise.treebank.reading.ids import Kind
from arcwise.treebank.reading.tokens import Deps
from arcwise.treebank.shard import Shard
from arcwise.treebank.spans import Spans

COMMENTS, RANGES, EMPTY_NODES = LINE_KINDS = ("comments", "ranges", "empty-nodes")


class Target(NamedTuple):
    """`drop` has the columns and kinds of line to leave out. One of `columns` stays, as `_`."""

    columns: tuple[str, ...]
    line_kinds: tuple[str, ...] = LINE_KINDS
    drop: frozenset[str] = frozenset()


def recast(shard: Shard, target: Target) -> bytes:
    structure = shard.structure
    words, empties = np.split(structure.node_line, [shard.graph.word_count])
    by_kind = {COMMENTS: _comments(shard), RANGES: structure.range_line, EMPTY_NODES: empties}
    kept = {kind: lines[:0] if kind in target.drop else lines for kind, lines in by_kind.items()}
    tokens = np.concatenate([words, kept[RANGES], kept[EMPTY_NODES]])
    if losses := dict(_losses(shard, target, kept, tokens)):
        names = (name if name in LINE_KINDS else name.upper() for name in losses)
        cause = f"this would lose {', '.join(names)}; to allow it, add --drop {','.join(losses)}"
        raise shard.origins.error_at(min(losses.values()), cause)
    _require_readable(shard, target, tokens)
    return _written(shard, target, tokens, kept[COMMENTS])


def _comments(shard: Shard) -> Ints:
    """Those of the sentences, and those that end a file."""
    structure = shard.structure
    lines = shard.lines
    comments = where(lines.is_comment)
    comments = comments[~lines.text.take(comments).starts_with(b"# global.columns")]
    begun = np.searchsorted(structure.block_first_line, comments, side="right")
    outside = begun == np.searchsorted(structure.block_last_line, comments)
    return np.append(structure.comment_line, comments[outside])


def _filled(shard: Shard, column: str, tokens: Ints) -> Ints:
    return tokens[~shard.lines.field(column, tokens).stripped().equals(b"_")]


def _losses(
    shard: Shard, target: Target, kept: dict[str, Ints], tokens: Ints
) -> Iterator[tuple[str, int]]:
    """What the target cannot hold, each with its first line. Words' IDs follow from their order."""
    for kind, lines in kept.items():
        if len(lines) and kind not in target.line_kinds:
            yield kind, int(lines.min())
    for column in shard.columns:
        if column not in ("id", *target.columns, *target.drop):
            filled = _filled(shard, column, tokens)
            yield from [(column, int(filled.min()))] if len(filled) else []


def _require_readable(shard: Shard, target: Target, tokens: Ints) -> None:
    carried = set(shard.columns).intersection(target.columns) - target.drop
    if EMPTY_NODES in target.drop and "deps" in carried:
        deps = Deps.of(shard.lines.field("deps", tokens))
        dangling = tokens[deps.node[deps.heads.are(Kind.EMPTY).take(deps.item)]]
        if len(dangling):
            raise shard.origins.error_at(
                dangling.min(), "DEPS refers to an empty node; drop deps too"
            )
    if (first := target.columns[0]) in carried:
        hidden = tokens[shard.lines.field(first, tokens).stripped().starts_with(b"#")]
        if len(hidden):
            cause = f"{first.upper()} starts with #, as a comment does; put another column first"
            raise shard.origins.error_at(hidden.min(), cause)


def _written(shard: Shard, target: Target, tokens: Ints, comments: Ints) -> bytes:
    """Every cell, comment and blank line is a span of one buffer, so one gather writes them all."""
    structure = shard.structure
    lengths = shard.graph.sentence_lengths
    numbers = (f"{number}\n" for number in range(1, int(lengths.max(initial=0)) + 1))
    # Row 0 is _, and row n is the number n.
    spare = Spans.of_lines("".join(["_\n", *numbers]).encode())
    buffer = np.append(shard.buffer, spare.buffer)
    shift = len(shard.buffer)
    spare = Spans(buffer, spare.start + shift, spare.end + shift)

    def cells(column: str) -> Spans:
        if column in shard.columns and column not in target.drop:
            return shard.lines.field(column, tokens).stripped()
        if column == "id":
            return spare.take(np.arange(len(tokens)) - offsets(lengths).take(owners(lengths)) + 1)
        return spare.take(np.zeros(len(tokens), np.intp))

    last_lines = structure.block_last_line.take(structure.sentence_block)
    nothing = np.zeros(len(last_lines), np.intp)
    parts = [*map(cells, target.columns), shard.lines.text.take(comments)]
    parts.append(Spans(buffer, nothing, nothing))
    lines = np.concatenate([*[tokens] * len(target.columns), comments, last_lines])
    order = np.argsort(lines, kind="stable")
    start, end = np.concatenate([[part.start, part.end] for part in parts], axis=1)
    spans = Spans(buffer, start, end).take(order)
    data = np.frombuffer(bytearray(spans.joined()), np.uint8)
    is_inner = order < len(tokens) * (len(target.columns) - 1)
    data[offsets(spans.sizes + 1)[1:][is_inner] - 1] = ord("\t")
    return data.tobytes()
