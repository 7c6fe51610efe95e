"""Works out which lines make which sentences and nodes, and each word's head."""

from typing import NamedTuple

import numpy as np

from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints
from arcwise.treebank.reading.faults import BLEMISHES, MISPLACED_COMMENT, OVER_LIMIT, STAGES, Faults
from arcwise.treebank.reading.lines import Lines
from arcwise.treebank.reading.tokens import Nodes, Tokens
from arcwise.treebank.spans import Spans

_QUOTED_CHARACTERS = 60


class Fault(NamedTuple):
    """One thing that is wrong with a line. `line` and `block` count from 0 within the shard."""

    line: int
    code: str
    cause: str
    block: int


class Structure(NamedTuple):
    """Everything about a shard but its text. Lines count from 0 within the shard.

    A block is any run of comments and tokens, and a sentence is a block that is well formed.

    Attributes:
        line_offsets: Where each line starts in the buffer, and where the last one ends.
        node_line: The line of each word, and then of each empty node.
        head: The row of each word's head, or ROOT_HEAD or NO_HEAD.
        sentence_start: The row of each sentence's first word, and last the number of words.
        empty_sentence: The sentence of each empty node.
        empty_major: The 7 of its ID 7.1.
        empty_minor: The 1 of its ID 7.1.
        range_line: The line of each multiword token.
        range_first: The row of its first word.
        range_last: The row of its last word.
        comment_line: The line of each comment that belongs to a sentence.
        comment_sentence: That sentence.
        newdoc_line: The lines that open a document.
        newpar_line: The lines that open a paragraph or a document, since both end a paragraph.
        sentence_block: The block of each sentence.
        block_first_line: The first line of each block, with its comments.
        block_last_line: Its last line.
    """

    line_offsets: Ints
    node_line: Ints
    head: Ints
    sentence_start: Ints
    empty_sentence: Ints
    empty_major: Ints
    empty_minor: Ints
    range_line: Ints
    range_first: Ints
    range_last: Ints
    comment_line: Ints
    comment_sentence: Ints
    newdoc_line: Ints
    newpar_line: Ints
    sentence_block: Ints
    block_first_line: Ints
    block_last_line: Ints

    @property
    def nodes(self) -> Nodes:
        return Nodes(self.sentence_start, self.empty_sentence, self.empty_major, self.empty_minor)

    def line_spans(self, buffer: Ints, lines: Ints) -> Spans:
        """These lines of the shard's buffer as written, less the line feed."""
        start = self.line_offsets.take(lines).astype(np.intp)
        end = self.line_offsets[1:].take(lines) - np.intp(1)
        return Spans(buffer, start, end)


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
    if not is_sound:
        tokens, faults = _without_malformed(tokens, last_line, tolerant)

    sentence_block = tokens.block[tokens.first]
    is_kept = np.isin(comment_block, sentence_block)
    range_first, range_last = tokens.range_rows()
    newdoc_line, newpar_line = _section_markers(lines, comments)
    structure = Structure(
        line_offsets=lines.offsets,
        node_line=tokens.line.take(tokens.node_tokens),
        head=tokens.head_rows,
        sentence_start=tokens.nodes.sentence_start,
        empty_sentence=tokens.nodes.empty_sentence,
        empty_major=tokens.nodes.empty_major,
        empty_minor=tokens.nodes.empty_minor,
        range_line=tokens.line[tokens.ranges],
        range_first=range_first,
        range_last=range_last,
        comment_line=comments[is_kept],
        comment_sentence=np.searchsorted(sentence_block, comment_block[is_kept]),
        newdoc_line=newdoc_line,
        newpar_line=newpar_line,
        sentence_block=sentence_block,
        block_first_line=first_line,
        block_last_line=last_line,
    )
    return Structure(*(array.astype(np.int32) for array in structure)), faults


def _comments(lines: Lines, last_line: Ints, piece_offsets: Ints) -> tuple[Ints, Ints]:
    """The comments that belong to a sentence, and its block. Those that end a file have none."""
    comments = lines.plain_comments()
    block = np.searchsorted(last_line, comments)
    has_block = block < len(last_line)
    comments = comments[has_block]
    block = block[has_block]
    comment_piece = np.searchsorted(piece_offsets, lines.offsets[comments], side="right")
    block_piece = np.searchsorted(piece_offsets, lines.offsets[last_line[block]], side="right")
    in_same_piece = comment_piece == block_piece
    return comments[in_same_piece], block[in_same_piece]


def comment_bodies(comments: Spans) -> Spans:
    """These comment lines without the `#`, and without the one space that may follow it."""
    bodies = comments.without_first(1)
    bodies.start += bodies.buffer.take(bodies.start) == ord(" ")
    return bodies


def _section_markers(lines: Lines, comments: Ints) -> tuple[Ints, Ints]:
    """The comments that open a document, and those that open a document or a paragraph."""
    bodies = comment_bodies(lines.text.take(comments))
    is_newdoc = bodies.starts_with(b"newdoc")
    return comments[is_newdoc], comments[is_newdoc | bodies.starts_with(b"newpar")]


def _without_malformed(
    tokens: Tokens, last_line: Ints, tolerant: bool
) -> tuple[Tokens, list[Fault]]:
    """The tokens of the sentences that pass every stage, and the faults by line."""
    found: list[Fault] = []
    for stage in STAGES:
        malformed = []
        for faults in stage(tokens):
            if not len(faults.lines):
                continue
            blocks = _blocks(faults, tokens, last_line)
            found += _described(faults, blocks, tokens.lines)
            if not (tolerant and faults.code in BLEMISHES):
                malformed.append(blocks)
        if malformed:
            tokens = tokens.without(np.concatenate(malformed))
    return tokens, sorted(found, key=lambda fault: fault.line)


def _blocks(faults: Faults, tokens: Tokens, last_line: Ints) -> Ints:
    """The block that each of the faults spoils."""
    lines = faults.lines
    if faults.code == MISPLACED_COMMENT:  # It spoils the sentence before it, not the next.
        lines = tokens.line[np.searchsorted(tokens.line, lines) - 1]
    return np.searchsorted(last_line, lines)


def _described(faults: Faults, blocks: Ints, lines: Lines) -> list[Fault]:
    """A fault with its message for each line, up to the limit."""
    most = limits.MALFORMED_LINES
    listed = faults.lines[:most]
    texts = lines.text.take(listed).texts()
    described = [
        Fault(line, faults.code, _cause(faults, text, lines.columns), block)
        for line, block, text in zip(listed.tolist(), blocks[:most].tolist(), texts, strict=True)
    ]
    if len(faults.lines) > most:
        first = described[0]
        cause = f"over {most:,} lines within a few MB are malformed, as this is: {first.cause}"
        described.insert(1, first._replace(code=OVER_LIMIT, cause=cause))
    return described


def _cause(faults: Faults, text: str, columns: tuple[str, ...]) -> str:
    values = (value[:_QUOTED_CHARACTERS] for value in text.split("\t"))
    fields = dict(zip(columns, values, strict=False))
    if isinstance(faults.cause, str):
        return faults.cause.format_map(fields)
    return faults.cause(fields, text)
