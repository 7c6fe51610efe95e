"""What makes a sentence unreadable, in stages: each stage trusts those before it.

A fault's code is the UD validator's name for it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from arcwise.treebank import limits
from arcwise.treebank.arrays import NO_ROWS, Ints, ranks_in_runs, run_starts, where
from arcwise.treebank.formats import CONLLX, declared_columns
from arcwise.treebank.reading.ids import Kind
from arcwise.treebank.reading.lines import Lines
from arcwise.treebank.reading.tokens import NO_HEAD, Deps, Tokens

OVER_LIMIT = "over-limit"
MISPLACED_COMMENT = "misplaced-comment"
# A sentence with no worse fault than these can still be checked.
BLEMISHES = ("empty-column",)


class Faults(NamedTuple):
    """The lines that have one kind of fault.

    Attributes:
        code: The kind.
        lines: The shard's lines that have it, which may be none.
        cause: A message to fill in with a line's fields by column, such as `{id}`. Or a function
            that makes one from those fields and the line's text.
    """

    code: str
    lines: Ints
    cause: Callable[[dict[str, str], str], str] | str


def _line_faults(tokens: Tokens) -> Iterator[Faults]:
    lines = tokens.lines
    yield Faults("invalid-utf", lines.not_utf8(), "not UTF-8 text; save the file as UTF-8")
    yield Faults("invalid-utf", lines.with_nul(), "a NUL byte: this is not UTF-8 text")
    cause = f"the line is longer than the limit of {limits.LINE_BYTES:,} bytes"
    yield Faults(OVER_LIMIT, where(lines.raw.sizes > limits.LINE_BYTES), cause)

    comments = where(lines.is_comment)
    cause = "a comment inside a sentence; is a blank line missing before it?"
    yield Faults(MISPLACED_COMMENT, _inside_sentences(lines, comments), cause)
    cause = "global.columns differs from the file's columns; it must be the first line"
    yield Faults("invalid-line", _declaring_other_columns(lines, comments), cause)

    if lines.columns[0] == "id":
        # The subtraction wraps round, so any byte that is no digit comes out above 9.
        is_stray = lines.first_byte.take(tokens.line) - np.uint8(ord("0")) > 9
        yield Faults("invalid-line", tokens.line[is_stray], _stray_line)


def _inside_sentences(lines: Lines, comments: Ints) -> Ints:
    """The comments that follow a token, straight away or after other comments."""
    if not lines.is_token.take(comments - 1).any():
        return NO_ROWS
    latest_non_comment = np.maximum.accumulate(np.arange(len(lines)) * ~lines.is_comment)
    return comments.compress(lines.is_token.take(latest_non_comment.take(comments)))


def _declaring_other_columns(lines: Lines, comments: Ints) -> Ints:
    declarations = comments[lines.declares_columns(comments)]
    texts = lines.text.take(declarations).texts()
    differs = [declared_columns(text.encode()) not in (None, lines.columns) for text in texts]
    return declarations.compress(np.array(differs, bool))


def _stray_line(_: dict[str, str], text: str) -> str:
    if text.lstrip().startswith("#"):
        return "a comment's # must be the first character of its line"
    beginning = text[:20].partition("\t")[0]
    return f"a line starts with an ID or with #, not with {beginning!r}"


def _column_faults(tokens: Tokens) -> Iterator[Faults]:
    lines = tokens.lines
    expected = len(lines.columns)

    def miscounted(_: dict[str, str], text: str) -> str:
        found = text.count("\t") + 1
        cause = f"expected {expected} tab-separated columns, found {found}"
        if found < expected <= len(text.split()):
            return f"{cause}; there are spaces where tabs belong"
        if text.endswith("\t"):
            return f"{cause}; the line ends in a tab"
        return cause

    is_complete = lines.tab_count.take(tokens.line) == expected - 1
    yield Faults("number-of-columns", tokens.line[~is_complete], miscounted)
    has_empty_field = lines.with_empty_field().take(tokens.line) & is_complete
    yield Faults("empty-column", tokens.line[has_empty_field], _empty_column)


def _empty_column(fields: dict[str, str], _: str) -> str:
    name = next((name for name, value in fields.items() if not value), "a column")
    return f"{name.upper()} is empty; write _ for no value"


def _id_faults(tokens: Tokens) -> Iterator[Faults]:
    is_invalid = tokens.ids.are(Kind.INVALID) | tokens.ids.are(Kind.BLANK)
    yield Faults("invalid-word-id", tokens.line[is_invalid], "ID {id!r} is not like 7, 7-8 or 7.1")

    # An invalid ID throws out the count of its sentence's words, which is no further fault.
    with_invalid_id = tokens.sentence[is_invalid]
    lengths = np.diff(tokens.nodes.sentence_start)
    yield from _sequence_faults(tokens, with_invalid_id)
    yield from _length_faults(tokens, lengths, with_invalid_id)
    yield from _range_faults(tokens, lengths)


def _sequence_faults(tokens: Tokens, excused_sentences: Ints) -> Iterator[Faults]:
    words = tokens.words
    nodes = tokens.nodes
    expected = np.arange(1, len(words) + 1) - nodes.sentence_start.take(tokens.word_sentence)
    wrong = words[tokens.ids.major.take(words) != expected]
    wrong = wrong[~np.isin(tokens.sentence[wrong], excused_sentences)]
    first_wrong = wrong[run_starts(tokens.sentence[wrong])]
    yield Faults("word-id-sequence", tokens.line[first_wrong], _out_of_sequence)

    expected_major = tokens.words_before(tokens.empties)
    expected_minor = ranks_in_runs(nodes.empty_sentence, nodes.empty_major) + 1
    is_misplaced = (nodes.empty_major != expected_major) | (nodes.empty_minor != expected_minor)
    cause = "empty node {id} is out of sequence"
    yield Faults("misplaced-empty-node", tokens.line[tokens.empties[is_misplaced]], cause)


def _out_of_sequence(fields: dict[str, str], _: str) -> str:
    hint = "; is a blank line missing before it?" if fields["id"] == "1" else ""
    return f"ID {fields['id']} is out of sequence: a sentence's words count 1, 2, 3, ...{hint}"


def _length_faults(tokens: Tokens, lengths: Ints, excused_sentences: Ints) -> Iterator[Faults]:
    first_lines = tokens.line[tokens.first]
    is_wordless = (lengths == 0) & ~np.isin(np.arange(len(lengths)), excused_sentences)
    yield Faults("empty-sentence", first_lines[is_wordless], "a sentence with no words")

    node_counts = lengths + np.bincount(tokens.nodes.empty_sentence, minlength=len(lengths))
    cause = f"the sentence is longer than the limit of {limits.SENTENCE_WORDS:,} words"
    yield Faults(OVER_LIMIT, first_lines[node_counts > limits.SENTENCE_WORDS], cause)


def _range_faults(tokens: Tokens, lengths: Ints) -> Iterator[Faults]:
    ranges = tokens.ranges
    lines = tokens.line[ranges]
    _, first, last = tokens.ids.take(ranges)
    is_misplaced = first != tokens.words_before(ranges) + 1
    cause = "range {id} must stand just before its first word"
    yield Faults("misplaced-word-interval", lines[is_misplaced], cause)
    yield Faults("reversed-word-interval", lines[last < first], "range {id} runs backwards")
    is_outside = last > lengths[tokens.sentence[ranges]]
    yield Faults("word-interval-out", lines[is_outside], "range {id} runs past the last word")


def _overlap_faults(tokens: Tokens) -> Iterator[Faults]:
    first, last = tokens.range_rows()
    overlaps = first[1:] <= np.maximum.accumulate(last)[:-1]
    cause = "range {id} overlaps an earlier range"
    yield Faults("overlapping-word-intervals", tokens.line[tokens.ranges[1:][overlaps]], cause)


def _reference_faults(tokens: Tokens) -> Iterator[Faults]:
    yield from _head_faults(tokens)
    if "deps" in tokens.lines.columns:
        yield from _deps_faults(tokens)
    if tokens.lines.columns == CONLLX:
        yield from _conllx_faults(tokens)


def _head_faults(tokens: Tokens) -> Iterator[Faults]:
    has_no_head = tokens.head_rows == NO_HEAD
    is_unknown = has_no_head & ~tokens.heads.are(Kind.BLANK)
    if is_unknown.any():
        # Such a sentence gets no further checks, so its blank heads are named here too.
        is_unknown = has_no_head & np.isin(tokens.word_sentence, tokens.word_sentence[is_unknown])
    is_invalid = is_unknown & ~tokens.heads.are(Kind.WORD)
    cause = "HEAD {head!r} is not a word's number"
    yield Faults("invalid-head", tokens.lines_of(tokens.words[is_invalid]), cause)
    cause = "HEAD {head} is not in the sentence"
    yield Faults("unknown-head", tokens.lines_of(tokens.words[is_unknown]), cause)


def _deps_faults(tokens: Tokens) -> Iterator[Faults]:
    column = tokens.lines.field("deps", tokens.line.take(tokens.node_tokens))
    lengths = np.diff(tokens.nodes.sentence_start)
    deps = Deps.of(column, lengths.take(tokens.sentence.take(tokens.node_tokens)))
    dependents = tokens.node_tokens.take(deps.node)
    is_unlabelled = (deps.labels.sizes == 0).take(deps.item)
    yield Faults("invalid-deps", tokens.lines_of(dependents[is_unlabelled]), _invalid_deps)

    heads = deps.heads.take(deps.item)
    head_rows = tokens.nodes.rows_of(tokens.sentence.take(dependents), heads)
    is_unknown = (head_rows == NO_HEAD) & ~is_unlabelled
    is_invalid = is_unknown & ~(heads.are(Kind.WORD) | heads.are(Kind.EMPTY))
    cause = "a head in DEPS {deps!r} is not like 7 or 7.1"
    yield Faults("invalid-ehead", tokens.lines_of(dependents[is_invalid]), cause)
    cause = "a head in DEPS {deps} is not in the sentence"
    yield Faults("unknown-ehead", tokens.lines_of(dependents[is_unknown]), cause)


def _invalid_deps(fields: dict[str, str], _: str) -> str:
    hint = "; for CoNLL-X use --from conllx" if fields["deps"].isdigit() else ""
    return f"DEPS {fields['deps']!r} is not a list of head:relation{hint}"


def _conllx_faults(tokens: Tokens) -> Iterator[Faults]:
    """The lines whose last two columns show that the file is really CoNLL-U."""
    _, relations = tokens.lines.field("phead", tokens.line).partition(b":")
    _, values = tokens.lines.field("pdeprel", tokens.line).partition(b"=")
    is_conllu = (relations.sizes > 0) | (values.sizes > 0)
    cause = "read as CoNLL-X, but has DEPS or MISC; use --from conllu, or rename it .conllu"
    yield Faults("invalid-line", tokens.line[is_conllu], cause)


STAGES = (_line_faults, _column_faults, _id_faults, _overlap_faults, _reference_faults)
