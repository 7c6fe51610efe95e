"""What makes a sentence unreadable, in stages: each stage trusts those before it.

A fault's code is the UD validator's name for it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, ranks_in_runs, run_starts, where
from arcwise.treebank.formats import CONLLX, declared_columns
from arcwise.treebank.reading.ids import Kind
from arcwise.treebank.reading.tokens import NO_HEAD, Deps, Tokens


class Faults(NamedTuple):
    code: str
    lines: Ints
    cause: Callable[[dict[str, str], str], str] | str  # a string is filled in with the columns


OVER_LIMIT = "over-limit"
# A sentence with no worse fault than these can still be checked.
BLEMISHES = ("empty-column",)


def _line_faults(tokens: Tokens) -> Iterator[Faults]:
    lines = tokens.lines
    yield Faults("invalid-utf", lines.not_utf8(), "not UTF-8 text; save the file as UTF-8")
    yield Faults("invalid-utf", lines.with_nul(), "a NUL byte: this is not UTF-8 text")
    cause = f"the line is longer than the limit of {limits.LINE_BYTES:,} bytes"
    yield Faults(OVER_LIMIT, where(lines.raw.sizes > limits.LINE_BYTES), cause)

    comments = where(lines.is_comment)
    is_token = ~(lines.is_blank | lines.is_comment)
    inside = comments[is_token.take(comments - 1)]
    if len(inside):  # Those that follow such a comment are inside too.
        latest = np.maximum.accumulate(np.arange(len(lines)) * ~lines.is_comment).take(comments)
        inside = comments[is_token.take(latest)]
    yield Faults(
        "misplaced-comment",
        inside,
        "a comment inside a sentence; is a blank line missing before it?",
    )
    declarations = comments[lines.text.take(comments).starts_with(b"# global.columns")]
    declared = (declared_columns(text.encode()) for text in lines.text.take(declarations).texts())
    differs = np.array([columns not in (None, lines.columns) for columns in declared], bool)
    cause = "global.columns differs from the file's columns; it must be the first line"
    yield Faults("invalid-line", declarations[differs], cause)

    if lines.columns[0] == "id":
        is_stray = lines.first_byte.take(tokens.line) - np.uint8(ord("0")) > 9
        yield Faults("invalid-line", tokens.line[is_stray], _stray_line)


def _stray_line(_: dict[str, str], text: str) -> str:
    if text.lstrip().startswith("#"):
        return "a comment's # must be the first character of its line"
    return f"a line starts with an ID or with #, not with {text[:20].partition(chr(9))[0]!r}"


def _column_faults(tokens: Tokens) -> Iterator[Faults]:
    lines = tokens.lines

    def miscounted(_: dict[str, str], text: str) -> str:
        found = text.count("\t") + 1
        expected = len(lines.columns)
        cause = f"expected {expected} tab-separated columns, found {found}"
        if found < expected <= len(text.split()):
            return f"{cause}; there are spaces where tabs belong"
        return f"{cause}; the line ends in a tab" if text.endswith("\t") else cause

    complete = lines.tab_count.take(tokens.line) == len(lines.columns) - 1
    yield Faults("number-of-columns", tokens.line[~complete], miscounted)
    empty = lines.with_empty_field().take(tokens.line) & complete
    yield Faults("empty-column", tokens.line[empty], _empty_column)


def _empty_column(fields: dict[str, str], _: str) -> str:
    name = next((name for name, value in fields.items() if not value), "a column")
    return f"{name.upper()} is empty; write _ for no value"


def _id_faults(tokens: Tokens) -> Iterator[Faults]:
    ids = tokens.ids
    line = tokens.line
    words = tokens.words
    empties = tokens.empties
    invalid = ids.are(Kind.INVALID) | ids.are(Kind.BLANK)
    yield Faults("invalid-word-id", line[invalid], "ID {id!r} is not like 7, 7-8 or 7.1")

    starts = tokens.nodes.sentence_start
    expected = np.arange(1, len(words) + 1) - starts.take(tokens.word_sentence)
    wrong = words[ids.major.take(words) != expected]
    wrong = wrong[~np.isin(tokens.sentence[wrong], tokens.sentence[invalid])]
    yield Faults(
        "word-id-sequence", line[wrong[run_starts(tokens.sentence[wrong])]], _out_of_sequence
    )

    sentence, major, minor = tokens.nodes[1:]
    rank = ranks_in_runs(sentence, major)
    misplaced = (major != tokens.words_before(empties)) | (minor != rank + 1)
    yield Faults(
        "misplaced-empty-node", line[empties[misplaced]], "empty node {id} is out of sequence"
    )

    lengths = np.diff(starts)
    first_lines = line[tokens.first]
    has_invalid = np.isin(np.arange(len(lengths)), tokens.sentence[invalid])
    yield Faults(
        "empty-sentence", first_lines[(lengths == 0) & ~has_invalid], "a sentence with no words"
    )
    cause = f"the sentence is longer than the limit of {limits.SENTENCE_WORDS:,} words"
    too_long = lengths + np.bincount(sentence, minlength=len(lengths)) > limits.SENTENCE_WORDS
    yield Faults(OVER_LIMIT, first_lines[too_long], cause)

    ranges = tokens.ranges
    _, first, last = ids.take(ranges)
    misplaced = first != tokens.words_before(ranges) + 1
    cause = "range {id} must stand just before its first word"
    yield Faults("misplaced-word-interval", line[ranges[misplaced]], cause)
    yield Faults("reversed-word-interval", line[ranges[last < first]], "range {id} runs backwards")
    outside = last > lengths[tokens.sentence[ranges]]
    yield Faults("word-interval-out", line[ranges[outside]], "range {id} runs past the last word")


def _out_of_sequence(fields: dict[str, str], _: str) -> str:
    hint = "; is a blank line missing before it?" if fields["id"] == "1" else ""
    return f"ID {fields['id']} is out of sequence: a sentence's words count 1, 2, 3, ...{hint}"


def _overlap_faults(tokens: Tokens) -> Iterator[Faults]:
    _, first, last = tokens.ids.take(tokens.ranges)
    start = tokens.nodes.sentence_start[tokens.sentence[tokens.ranges]]
    overlaps = (start + first)[1:] <= np.maximum.accumulate(start + last)[:-1]
    cause = "range {id} overlaps an earlier range"
    yield Faults("overlapping-word-intervals", tokens.line[tokens.ranges[1:][overlaps]], cause)


def _reference_faults(tokens: Tokens) -> Iterator[Faults]:
    lines = tokens.lines
    heads = tokens.heads
    unknown = (tokens.head_rows == NO_HEAD) & ~heads.are(Kind.BLANK)
    if unknown.any():
        # Such a sentence gets no further checks, so its missing heads are named now.
        unknown = np.isin(tokens.word_sentence, tokens.word_sentence[unknown]) & (
            tokens.head_rows == NO_HEAD
        )
    invalid = unknown & ~heads.are(Kind.WORD)
    yield Faults(
        "invalid-head",
        tokens.flagged(tokens.words[invalid]),
        "HEAD {head!r} is not a word's number",
    )
    yield Faults(
        "unknown-head", tokens.flagged(tokens.words[unknown]), "HEAD {head} is not in the sentence"
    )

    if "deps" in lines.columns:
        column = lines.field("deps", tokens.line.take(tokens.node_tokens))
        lengths = np.diff(tokens.nodes.sentence_start).take(
            tokens.sentence.take(tokens.node_tokens)
        )
        deps = Deps.of(column, lengths)
        owner = tokens.node_tokens.take(deps.node)
        ehead = deps.heads.take(deps.item)
        unlabelled = (deps.labels.sizes == 0).take(deps.item)
        yield Faults("invalid-deps", tokens.flagged(owner[unlabelled]), _invalid_deps)
        unknown = (
            tokens.nodes.rows_of(tokens.sentence.take(owner), ehead) == NO_HEAD
        ) & ~unlabelled
        invalid = unknown & ~(ehead.are(Kind.WORD) | ehead.are(Kind.EMPTY))
        cause = "a head in DEPS {deps!r} is not like 7 or 7.1"
        yield Faults("invalid-ehead", tokens.flagged(owner[invalid]), cause)
        cause = "a head in DEPS {deps} is not in the sentence"
        yield Faults("unknown-ehead", tokens.flagged(owner[unknown]), cause)

    if lines.columns == CONLLX:
        has_deps = lines.field("phead", tokens.line).partition(b":")[1].sizes > 0
        has_misc = lines.field("pdeprel", tokens.line).partition(b"=")[1].sizes > 0
        cause = "read as CoNLL-X, but has DEPS or MISC; use --from conllu, or rename it .conllu"
        yield Faults("invalid-line", tokens.line[has_deps | has_misc], cause)


def _invalid_deps(fields: dict[str, str], _: str) -> str:
    hint = "; for CoNLL-X use --from conllx" if fields["deps"].isdigit() else ""
    return f"DEPS {fields['deps']!r} is not a list of head:relation{hint}"


STAGES = (_line_faults, _column_faults, _id_faults, _overlap_faults, _reference_faults)
