"""Works out which lines make which sentences and nodes, and each word's head."""

from typing import NamedTuple

import numpy as np

from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, where
from arcwise.treebank.reading.faults import BLEMISHES, OVER_LIMIT, STAGES, Faults
from arcwise.treebank.reading.lines import Lines
from arcwise.treebank.reading.tokens import Nodes, Tokens

_QUOTED_CHARACTERS = 60


class Fault(NamedTuple):
    line: int
    code: str
    cause: str
    block: int


class Structure(NamedTuple):
    """Everything about a shard but its text. Lines count from 0 within the shard."""

    line_offsets: Ints
    node_line: Ints
    head: Ints  # a row, ROOT_HEAD or NO_HEAD
    sentence_start: Ints
    empty_sentence: Ints
    empty_major: Ints
    empty_minor: Ints
    range_line: Ints
    range_first: Ints  # rows
    range_last: Ints
    comment_line: Ints
    comment_sentence: Ints
    newdoc_line: Ints
    newpar_line: Ints  # with the newdoc lines, since those end a paragraph too
    sentence_block: Ints  # blocks are all the sentences, the malformed ones too
    block_first_line: Ints
    block_last_line: Ints

    @property
    def nodes(self) -> Nodes:
        return Nodes(self.sentence_start, self.empty_sentence, self.empty_major, self.empty_minor)


def read_structure(
    lines: Lines, piece_offsets: Ints, tolerant: bool, is_sound: bool
) -> tuple[Structure, list[Fault]]:
    """The structure of the well-formed sentences, and the faults of the others by line.

    If `tolerant`, a sentence with mere blemishes stays in. If `is_sound`, no faults are looked for.
    """
    tokens = Tokens.of(lines)
    first_line = tokens.line[tokens.first]
    last_line = tokens.line[tokens.last]
    comments, comment_block = _comments(lines, last_line, piece_offsets)
    np.minimum.at(first_line, comment_block, comments)

    faults: list[Fault] = []
    for stage in () if is_sound else STAGES:
        found = [
            (kind, _blocks(kind, tokens, last_line)) for kind in stage(tokens) if len(kind.lines)
        ]
        faults += (fault for kind, blocks in found for fault in _described(kind, blocks, lines))
        if fatal := [blocks for kind, blocks in found if not (tolerant and kind.code in BLEMISHES)]:
            tokens = tokens.without(np.concatenate(fatal))

    blocks = tokens.block[tokens.first]
    kept = np.isin(comment_block, blocks)
    _, first, last = tokens.ids.take(tokens.ranges)
    before_first = tokens.nodes.sentence_start[tokens.sentence[tokens.ranges]] - 1
    openings = lines.text.take(comments).without_first(1)
    openings.start += lines.buffer.take(openings.start) == ord(" ")
    is_newdoc = openings.starts_with(b"newdoc")
    arrays = (
        lines.offsets,
        tokens.line.take(tokens.node_tokens),
        tokens.head_rows,
        *tokens.nodes,
        tokens.line[tokens.ranges],
        before_first + first,
        before_first + last,
        comments[kept],
        np.searchsorted(blocks, comment_block[kept]),
        comments[is_newdoc],
        comments[is_newdoc | openings.starts_with(b"newpar")],
        blocks,
        first_line,
        last_line,
    )
    structure = Structure(*(array.astype(np.int32) for array in arrays))
    return structure, sorted(faults, key=lambda fault: fault.line)


def _comments(lines: Lines, last_line: Ints, piece_offsets: Ints) -> tuple[Ints, Ints]:
    """The comments that belong to a sentence, and its block. Those that end a file have none."""
    comments = where(lines.is_comment)
    comments = comments[~lines.text.take(comments).starts_with(b"# global.columns")]
    block = np.searchsorted(last_line, comments)
    comments = comments[block < len(last_line)]
    block = block[block < len(last_line)]
    pieces = np.searchsorted(
        piece_offsets, lines.offsets[[comments, last_line[block]],], side="right"
    )
    return comments[pieces[0] == pieces[1]], block[pieces[0] == pieces[1]]


def _blocks(faults: Faults, tokens: Tokens, last_line: Ints) -> Ints:
    if faults.code == "misplaced-comment":  # It spoils the sentence before it, not the next.
        return np.searchsorted(
            last_line, tokens.line[np.searchsorted(tokens.line, faults.lines) - 1]
        )
    return np.searchsorted(last_line, faults.lines)


def _described(faults: Faults, blocks: Ints, lines: Lines) -> list[Fault]:
    described = []
    most = limits.MALFORMED_LINES
    texts = lines.text.take(faults.lines[:most]).texts()
    for line, block, text in zip(
        faults.lines[:most].tolist(), blocks[:most].tolist(), texts, strict=True
    ):
        values = (value[:_QUOTED_CHARACTERS] for value in text.split("\t"))
        fields = dict(zip(lines.columns, values, strict=False))
        cause = (
            faults.cause.format_map(fields)
            if isinstance(faults.cause, str)
            else faults.cause(fields, text)
        )
        described.append(Fault(line, faults.code, cause, block))
    if len(faults.lines) > most:
        cause = (
            f"over {most:,} lines within a few MB are malformed, as this is: {described[0].cause}"
        )
        described.insert(1, described[0]._replace(code=OVER_LIMIT, cause=cause))
    return described
