"""Checks on SpaceAfter, and that the tokens spell out `# text`.

They apply only to sentences that have exactly one such comment.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from arcwise.check.builtin.base import Builtin, Flagged, ShardText
from arcwise.check.builtin.metadata import NEW_DOCUMENT_OR_PARAGRAPH, TEXT
from arcwise.treebank.arrays import NO_ROWS, Ints, Mask, marked, sorted_distinct, where

_FORM_MISMATCH = "text-form-mismatch"
_MISSING_SPACE_AFTER = "missing-spaceafter"
_EXTRA_CHARACTERS = "text-extra-chars"
# Polars' regular expressions have no look-ahead, with which to say "anything but No".
_SPACE_AFTER_OTHER_THAN_NO = r"SpaceAfter=(?:|[^N|][^|]*|N|N[^o|][^|]*|No[^|]+)"
_MENTIONS_NO_SPACE = ".*SpaceAfter=No.*"


def _has_text(shard_text: ShardText) -> Mask:
    sentences, _ = shard_text.sole_comments(TEXT)
    return marked(sentences, shard_text.graph.sentence_count)


def _has_misc_item(shard_text: ShardText, pattern: str) -> Mask:
    """For each token line, whether an item of MISC matches."""
    misc = shard_text.misc
    return misc.having(misc.vocabulary.matching(rf"(?:^|\|)(?:{pattern})(?:\||$)"))


def _is_empty_node(shard_text: ShardText) -> Mask:
    """For each token line, whether it is an empty node."""
    lines = shard_text.structure.node_line[shard_text.graph.word_count :]
    return _is_one_of(shard_text, lines)


def _is_inside_token(shard_text: ShardText) -> Mask:
    """For each token line, whether it is a word of a multiword token."""
    node_line = shard_text.structure.node_line
    is_multiword = shard_text.shard.attributes.flag("multiword")[: len(node_line)]
    return _is_one_of(shard_text, node_line[is_multiword])


def _is_one_of(shard_text: ShardText, lines: Ints) -> Mask:
    return marked(lines, len(shard_text.structure.line_offsets)).take(shard_text.token_lines)


def _surface_tokens(shard_text: ShardText) -> pl.DataFrame:
    """The tokens that the text is made of. `no_space` is whether one has SpaceAfter=No."""
    rows = where(~_is_empty_node(shard_text) & ~_is_inside_token(shard_text))
    lines = shard_text.token_lines.take(rows)
    return pl.DataFrame(
        {
            "sentence": shard_text.sentence_of_line.take(lines),
            "line": lines,
            "form": shard_text.forms.take(rows).series(),
            "no_space": _has_misc_item(shard_text, "SpaceAfter=No").take(rows),
        }
    )


# Items of MISC


def _lines_under_text(shard_text: ShardText, is_chosen: Mask) -> Ints:
    """The chosen token lines, less those of sentences with no text."""
    lines: Ints = shard_text.token_lines[is_chosen]
    return lines.compress(_has_text(shard_text)[shard_text.sentence_of_line[lines]])


def _no_space_after_yes(shard_text: ShardText) -> Flagged:
    lines = _lines_under_text(shard_text, _has_misc_item(shard_text, ".*NoSpaceAfter=Yes.*"))
    return shard_text.flag_sentences(sorted_distinct(shard_text.sentence_of_line[lines]))


def _wrong_value(shard_text: ShardText) -> Flagged:
    is_wrong = _has_misc_item(shard_text, _SPACE_AFTER_OTHER_THAN_NO)
    return Flagged(_lines_under_text(shard_text, is_wrong))


def _on_empty_node(shard_text: ShardText) -> Flagged:
    is_wrong = _has_misc_item(shard_text, _MENTIONS_NO_SPACE) & _is_empty_node(shard_text)
    return Flagged(_lines_under_text(shard_text, is_wrong))


def _inside_token(shard_text: ShardText) -> Flagged:
    is_wrong = _has_misc_item(shard_text, _MENTIONS_NO_SPACE) & _is_inside_token(shard_text)
    return Flagged(_lines_under_text(shard_text, is_wrong))


# The tokens against the text


def _against_text(check: str, shard_text: ShardText) -> Flagged:
    if "form" not in shard_text.shard.columns:
        return Flagged(NO_ROWS)
    lines = shard_text.cached(_compare_with_text)[check]
    return Flagged(np.array(lines, np.intp))


def _compare_with_text(shard_text: ShardText) -> dict[str, list[int]]:
    """The lines that each of the three checks flags.

    Only a sentence whose tokens do not spell its text exactly is gone through token by token.
    """
    sentences, texts = shard_text.sole_comments(TEXT)
    texts = texts.str.normalize("NFC")
    tokens = _surface_tokens(shard_text)
    differs = _spelt_out(tokens).gather(sentences).str.strip_suffix(" ") != texts
    all_sentences = np.arange(shard_text.graph.sentence_count + 1)
    first_token = np.searchsorted(tokens["sentence"].to_numpy(), all_sentences)

    found: dict[str, list[int]] = {
        _FORM_MISMATCH: [],
        _MISSING_SPACE_AFTER: [],
        _EXTRA_CHARACTERS: [],
    }
    for sentence, text in zip(sentences[differs.to_numpy()], texts.filter(differs), strict=True):
        own_tokens = tokens[first_token[sentence] : first_token[sentence + 1]]
        for check, line in _differences(text, own_tokens, shard_text.opening[sentence]):
            found[check].append(line)
    return found


def _spelt_out(tokens: pl.DataFrame) -> pl.Series:
    """Each sentence as its tokens spell it, with any space after the last."""
    space = pl.when("no_space").then(pl.lit("")).otherwise(pl.lit(" "))
    spaced = tokens.select("sentence", form=pl.col("form") + space)
    sentences = spaced.group_by("sentence", maintain_order=True).agg(pl.col("form").str.join(""))
    return sentences["form"]


def _differences(text: str, tokens: pl.DataFrame, opening: int) -> Iterator[tuple[str, int]]:
    """The check and the line of each finding in one sentence."""
    rest = text
    has_mismatch = False
    for _, line, form, no_space in tokens.rows():
        if not rest.startswith(form):
            # One mismatch brings others after it, so only the first is reported.
            if not has_mismatch:
                yield _FORM_MISMATCH, line
            has_mismatch = True
            continue
        rest = rest[len(form) :]
        if not no_space:
            if rest and not rest[0].isspace():
                yield _MISSING_SPACE_AFTER, line
            rest = rest.lstrip()
    if rest:
        yield _EXTRA_CHARACTERS, opening


# The space between sentences


def _sentence_boundaries(shard_text: ShardText) -> Flagged:
    """Every sentence, with a key of two fields.

    `opens_section` is whether it starts a document or a paragraph. `no_space` is whether it ends
    with SpaceAfter=No, or null if it has no text.
    """
    last_tokens = _surface_tokens(shard_text).filter(pl.col("sentence").is_last_distinct())
    keys = pl.DataFrame(
        {
            "opens_section": shard_text.comment_counts(NEW_DOCUMENT_OR_PARAGRAPH) > 0,
            "no_space": last_tokens["no_space"].to_numpy(),
        }
    )
    keys = keys.with_columns(pl.when(pl.Series(_has_text(shard_text))).then("no_space"))
    return shard_text.flag_sentences(np.arange(len(keys)), keys.to_struct())


def _follows_no_space(keys: pl.Series, at_start: bool) -> pl.Series:
    """Whether the latest earlier sentence with a text ends with SpaceAfter=No."""
    return keys.struct.field("no_space").shift().forward_fill().fill_null(at_start)


def _sections_after_no_space(keys: pl.Series) -> pl.Series:
    return keys.struct.field("opens_section") & _follows_no_space(keys, at_start=False)


def _near_no_space(keys: pl.Series) -> pl.Series:
    """The sentences that end with SpaceAfter=No, or may follow one that does."""
    ends_with_no_space = keys.struct.field("no_space").fill_null(False)
    # The shard before this one may end so.
    return _follows_no_space(keys, at_start=True) | ends_with_no_space


CHECKS = {
    "nospaceafter-yes": Builtin(_no_space_after_yes),
    "spaceafter-value": Builtin(_wrong_value),
    "spaceafter-empty-node": Builtin(_on_empty_node),
    "spaceafter-mwt-node": Builtin(_inside_token),
    _FORM_MISMATCH: Builtin(partial(_against_text, _FORM_MISMATCH)),
    _MISSING_SPACE_AFTER: Builtin(partial(_against_text, _MISSING_SPACE_AFTER)),
    _EXTRA_CHARACTERS: Builtin(partial(_against_text, _EXTRA_CHARACTERS)),
    "spaceafter-newdocpar": Builtin(
        _sentence_boundaries, settle=_sections_after_no_space, thin=_near_no_space
    ),
}
