"""Checks on sentence comments: ids, documents, paragraphs and the text."""

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl

from arcwise.check.builtin.base import Builtin, Flagged, ShardText
from arcwise.treebank.arrays import Ints, Mask, marked, sorted_distinct, where

_SENT_ID = r"#\s*sent_id\s*=\s*(\S+)"
_TEXT = r"#\s*text\s*=\s*(.*)"
_NEW = r"#\s*new({})(?:\s+\S+)?"
_NUMBER = "[1-9][0-9]*"
_VARIANT = f"alt{_NUMBER}(?:part{_NUMBER})?|part{_NUMBER}"
_PARALLEL_ID = rf"#\s*parallel_id\s*=\s*([a-z]+/[-0-9a-z]+(?:/(?:{_VARIANT}))?)"


def _counting(pattern: str, test: Callable[[Ints], Mask]) -> Builtin:
    return Builtin(
        lambda shard_text: shard_text.flag_sentences(
            where(test(shard_text.count_in_sentences(shard_text.comments_like(pattern))))
        )
    )


def _missing(pattern: str) -> Builtin:
    return _counting(pattern, lambda count: count == 0)


def _multiple(pattern: str) -> Builtin:
    return _counting(pattern, lambda count: count > 1)


def _ill_formed(key: str, pattern: str, shard_text: ShardText) -> Flagged:
    comments = np.setdiff1d(
        shard_text.comments_like(f"# ?{key}.*"),
        shard_text.comments_like(pattern),
        assume_unique=True,
    )
    return shard_text.flag_sentences(
        sorted_distinct(shard_text.structure.comment_sentence.take(comments))
    )


def _valued(pattern: str, flawed: str, shard_text: ShardText) -> Flagged:
    sentences, values = shard_text.sole_comments(pattern)
    return shard_text.flag_sentences(sentences[values.str.contains(flawed).to_numpy()])


def _unique(pattern: str) -> Builtin:
    def find(shard_text: ShardText) -> Flagged:
        sentences, values = shard_text.sole_comments(pattern)
        return shard_text.flag_sentences(sentences, values.hash())

    return Builtin(find, lambda keys: ~keys.is_first_distinct())


def _numbered_in_turn(part: str) -> Builtin:
    """Among the sentences that share a parallel id, `alt` or `part` is on none, or counts up."""

    def settle(ids: pl.Series) -> pl.Series:
        shared = pl.col("id").str.extract("^([^/]*/[^/]*)")
        table = ids.to_frame("id").select(
            shared,
            number=pl.col("id").str.extract(rf"/.*/.*{part}(\d+)").cast(pl.Int64, strict=False),
        )
        number = pl.col("number")
        before = number.shift().over("id")
        is_first = pl.col("id").is_first_distinct()
        in_turn = (
            pl.when(is_first)
            .then(number.fill_null(1) == 1)
            .otherwise(number.eq_missing(before + 1))
        )
        # A repeated id has its own finding.
        fresh = ids.is_first_distinct()
        wrong = table.filter(fresh).select(~in_turn).to_series()
        return fresh.scatter(fresh.arg_true(), wrong)

    return Builtin(
        lambda shard_text: shard_text.flag_sentences(*shard_text.sole_comments(_PARALLEL_ID)),
        settle,
    )


def _misc_matches(shard_text: ShardText, pattern: str) -> Mask:
    """For each token line, whether an item of MISC matches."""
    return shard_text.misc.having(
        shard_text.misc.vocabulary.matching(rf"(?:^|\|)(?:{pattern})(?:\||$)")
    )


def _kinds(shard_text: ShardText) -> tuple[Mask, Mask]:
    """For each token line: whether it is an empty node, and whether it is inside a range."""
    structure = shard_text.structure
    graph = shard_text.graph
    size = len(structure.line_offsets)
    empty = marked(structure.node_line[graph.word_count :], size)
    covered = marked(structure.node_line[shard_text.shard.attributes.flag("multiword")[:-1]], size)
    return empty.take(shard_text.token_lines), covered.take(shard_text.token_lines)


def _spacing_item(test: Callable[[ShardText], Mask], *, per_sentence: bool = False) -> Builtin:
    def find(shard_text: ShardText) -> Flagged:
        has_text = marked(shard_text.sole_comments(_TEXT)[0], shard_text.graph.sentence_count)
        lines = shard_text.token_lines[test(shard_text)]
        lines = lines[has_text[shard_text.sentence_of_line[lines]]]
        return (
            shard_text.flag_sentences(sorted_distinct(shard_text.sentence_of_line[lines]))
            if per_sentence
            else Flagged(lines)
        )

    return Builtin(find)


def _surface(shard_text: ShardText) -> pl.DataFrame:
    """The tokens that the text is made of."""
    empty, covered = _kinds(shard_text)
    rows = where(~empty & ~covered)
    lines = shard_text.token_lines.take(rows)
    return pl.DataFrame(
        {
            "sentence": shard_text.sentence_of_line.take(lines),
            "line": lines,
            "form": shard_text.forms.take(rows).series(),
            "glued": _misc_matches(shard_text, "SpaceAfter=No").take(rows),
        }
    )


_compared: WeakKeyDictionary[ShardText, dict[str, list[int]]] = WeakKeyDictionary()


def _against_text(kind: str, shard_text: ShardText) -> Flagged:
    if shard_text not in _compared:
        _compared[shard_text] = _compare_with_text(shard_text)
    return Flagged(np.array(_compared[shard_text].get(kind, []), np.intp))


def _compare_with_text(shard_text: ShardText) -> dict[str, list[int]]:
    """Only a sentence whose tokens do not spell its text exactly is gone through token by token."""
    sentences, texts = shard_text.sole_comments(_TEXT)
    tokens = _surface(shard_text)
    spaced = pl.col("form") + pl.when("glued").then(pl.lit("")).otherwise(pl.lit(" "))
    spelt = tokens.select(spaced).to_series()
    bounds = np.searchsorted(
        tokens["sentence"].to_numpy(), np.arange(shard_text.graph.sentence_count + 1)
    )
    whole = (
        tokens.select("sentence", spelt)
        .group_by("sentence", maintain_order=True)
        .agg(pl.col("form").str.join(""))
    )
    texts = texts.str.normalize("NFC")
    differs = whole["form"].gather(sentences).str.strip_suffix(" ") != texts
    found: dict[str, list[int]] = {}
    for sentence, text in zip(sentences[differs.to_numpy()], texts.filter(differs), strict=True):
        mismatched = False
        for _, line, form, glued in tokens[bounds[sentence] : bounds[sentence + 1]].rows():
            if not text.startswith(form):
                found.setdefault("text-form-mismatch", []).extend([] if mismatched else [line])
                mismatched = True
                continue
            text = text[len(form) :]
            if not glued:
                if text and not text[0].isspace():
                    found.setdefault("missing-spaceafter", []).append(line)
                text = text.lstrip()
        if text:
            found.setdefault("text-extra-chars", []).append(shard_text.opening[sentence])
    return found


def _sections_and_glue(shard_text: ShardText) -> Flagged:
    """Whether each sentence opens a section and, if it has a text, ends with SpaceAfter=No."""
    tokens = _surface(shard_text)
    count = shard_text.graph.sentence_count
    glued = tokens.filter(pl.col("sentence").is_last_distinct())["glued"].to_numpy()
    opens = shard_text.count_in_sentences(shard_text.comments_like(_NEW.format("doc|par"))) > 0
    has_text = marked(shard_text.sole_comments(_TEXT)[0], count)
    keys = pl.DataFrame({"opens": opens, "glued": glued}).with_columns(
        pl.when(pl.Series(has_text)).then("glued")
    )
    return shard_text.flag_sentences(np.arange(count), keys.to_struct())


def _follows_glue(keys: pl.Series, at_start: bool) -> pl.Series:
    return keys.struct.field("glued").shift().forward_fill().fill_null(at_start)


CHECKS = {
    "missing-sent-id": _missing(_SENT_ID),
    "multiple-sent-id": _multiple(_SENT_ID),
    "invalid-sent-id": Builtin(partial(_ill_formed, "sent_id", _SENT_ID)),
    "slash-in-sent-id": Builtin(partial(_valued, _SENT_ID, "/.*/")),
    "non-unique-sent-id": _unique(_SENT_ID),
    "multiple-parallel-id": _multiple(_PARALLEL_ID),
    "invalid-parallel-id": Builtin(partial(_ill_formed, "parallel_id", _PARALLEL_ID)),
    "non-unique-parallel-id": _unique(_PARALLEL_ID),
    "parallel-id-alt": _numbered_in_turn("alt"),
    "parallel-id-part": _numbered_in_turn("part"),
    "multiple-newdoc": _multiple(_NEW.format("doc")),
    "multiple-newpar": _multiple(_NEW.format("par")),
    "spaceafter-newdocpar": Builtin(
        _sections_and_glue,
        lambda keys: keys.struct.field("opens") & _follows_glue(keys, False),
        lambda keys: _follows_glue(keys, True) | keys.struct.field("glued").fill_null(False),
    ),
    "missing-text": _missing(_TEXT),
    "multiple-text": _multiple(_TEXT),
    "empty-text": Builtin(partial(_valued, _TEXT, "^$")),
    "text-trailing-whitespace": Builtin(partial(_valued, _TEXT, r"\s$")),
    "nospaceafter-yes": _spacing_item(
        lambda shard_text: _misc_matches(shard_text, ".*NoSpaceAfter=Yes.*"), per_sentence=True
    ),
    "spaceafter-value": _spacing_item(
        lambda shard_text: _misc_matches(
            shard_text, r"SpaceAfter=(?:|[^N|][^|]*|N|N[^o|][^|]*|No[^|]+)"
        )
    ),
    "spaceafter-empty-node": _spacing_item(
        lambda shard_text: _misc_matches(shard_text, ".*SpaceAfter=No.*") & _kinds(shard_text)[0]
    ),
    "spaceafter-mwt-node": _spacing_item(
        lambda shard_text: _misc_matches(shard_text, ".*SpaceAfter=No.*") & _kinds(shard_text)[1]
    ),
    **{
        kind: Builtin(partial(_against_text, kind))
        for kind in ("text-form-mismatch", "missing-spaceafter", "text-extra-chars")
    },
}
