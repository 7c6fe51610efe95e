"""Checks on sentence comments: ids, documents, paragraphs and the text."""

from functools import partial

import numpy as np
import polars as pl

from arcwise.check.builtin.base import Builtin, Flagged, ShardText
from arcwise.treebank.arrays import sorted_distinct, where

# Each of these patterns matches a whole comment.
TEXT = r"#\s*text\s*=\s*(.*)"
NEW_DOCUMENT_OR_PARAGRAPH = r"#\s*new(doc|par)(?:\s+\S+)?"
_NEW_DOCUMENT = r"#\s*newdoc(?:\s+\S+)?"
_NEW_PARAGRAPH = r"#\s*newpar(?:\s+\S+)?"
_SENT_ID = r"#\s*sent_id\s*=\s*(\S+)"
_NUMBER = "[1-9][0-9]*"
_VARIANT = f"alt{_NUMBER}(?:part{_NUMBER})?|part{_NUMBER}"
_PARALLEL_ID = rf"#\s*parallel_id\s*=\s*([a-z]+/[-0-9a-z]+(?:/(?:{_VARIANT}))?)"


def _missing(pattern: str, shard_text: ShardText) -> Flagged:
    return shard_text.flag_sentences(where(shard_text.comment_counts(pattern) == 0))


def _multiple(pattern: str, shard_text: ShardText) -> Flagged:
    return shard_text.flag_sentences(where(shard_text.comment_counts(pattern) > 1))


def _ill_formed(key: str, pattern: str, shard_text: ShardText) -> Flagged:
    """The sentences with a comment that starts with the key, but does not match the pattern."""
    with_key = shard_text.comments_like(f"# ?{key}.*")
    ill_formed = np.setdiff1d(with_key, shard_text.comments_like(pattern), assume_unique=True)
    sentences = shard_text.structure.comment_sentence.take(ill_formed)
    return shard_text.flag_sentences(sorted_distinct(sentences))


def _value_contains(pattern: str, flaw: str, shard_text: ShardText) -> Flagged:
    sentences, values = shard_text.sole_comments(pattern)
    is_flawed = values.str.contains(flaw).to_numpy()
    return shard_text.flag_sentences(sentences[is_flawed])


def _hashed_values(pattern: str, shard_text: ShardText) -> Flagged:
    """The sentences with one such comment. The key is the hash of its value."""
    sentences, values = shard_text.sole_comments(pattern)
    return shard_text.flag_sentences(sentences, values.hash())


def _repeated(keys: pl.Series) -> pl.Series:
    return ~keys.is_first_distinct()


def _parallel_ids(shard_text: ShardText) -> Flagged:
    """The sentences with one parallel id, which is the key."""
    sentences, ids = shard_text.sole_comments(_PARALLEL_ID)
    return shard_text.flag_sentences(sentences, ids)


def _misnumbered(counter: str, ids: pl.Series) -> pl.Series:
    """Among the ids of one sentence, the counter `alt` or `part` must be on none, or count up.

    An id is `corpus/sentence`, or has counters after that, as in `corpus/sentence/alt1part2`.
    """
    table = ids.to_frame("id").select(
        sentence=pl.col("id").str.extract("^([^/]*/[^/]*)"),
        number=pl.col("id").str.extract(rf"/.*/.*{counter}(\d+)").cast(pl.Int64, strict=False),
    )
    number = pl.col("number")
    previous = number.shift().over("sentence")
    is_in_turn = (
        pl.when(pl.col("sentence").is_first_distinct())
        .then(number.fill_null(1) == 1)
        .otherwise(number.eq_missing(previous + 1))
    )
    # A repeated id has its own finding.
    is_new = ids.is_first_distinct()
    is_wrong = table.filter(is_new).select(~is_in_turn).to_series()
    return is_new.scatter(is_new.arg_true(), is_wrong)


CHECKS = {
    "missing-sent-id": Builtin(partial(_missing, _SENT_ID)),
    "multiple-sent-id": Builtin(partial(_multiple, _SENT_ID)),
    "invalid-sent-id": Builtin(partial(_ill_formed, "sent_id", _SENT_ID)),
    "slash-in-sent-id": Builtin(partial(_value_contains, _SENT_ID, "/.*/")),
    "non-unique-sent-id": Builtin(partial(_hashed_values, _SENT_ID), settle=_repeated),
    "multiple-parallel-id": Builtin(partial(_multiple, _PARALLEL_ID)),
    "invalid-parallel-id": Builtin(partial(_ill_formed, "parallel_id", _PARALLEL_ID)),
    "non-unique-parallel-id": Builtin(partial(_hashed_values, _PARALLEL_ID), settle=_repeated),
    "parallel-id-alt": Builtin(_parallel_ids, settle=partial(_misnumbered, "alt")),
    "parallel-id-part": Builtin(_parallel_ids, settle=partial(_misnumbered, "part")),
    "multiple-newdoc": Builtin(partial(_multiple, _NEW_DOCUMENT)),
    "multiple-newpar": Builtin(partial(_multiple, _NEW_PARAGRAPH)),
    "missing-text": Builtin(partial(_missing, TEXT)),
    "multiple-text": Builtin(partial(_multiple, TEXT)),
    "empty-text": Builtin(partial(_value_contains, TEXT, "^$")),
    "text-trailing-whitespace": Builtin(partial(_value_contains, TEXT, r"\s$")),
}
