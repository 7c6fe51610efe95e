"""Runs checks on one shard. What depends on the rest of the corpus is settled afterwards."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from arcwise.check.builtin import column_items, corpus_wide, line_syntax, metadata, spacing
from arcwise.check.builtin.base import Builtin, Flagged, ShardText
from arcwise.check.failures import CheckQuery, applies_in, token_lines
from arcwise.check.finding import word_id
from arcwise.check.fingerprints import Fingerprints
from arcwise.check.standing import UNUSED_WAIVER
from arcwise.check.waivers import waivers
from arcwise.display.text import escape_controls
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.builder import Key
from arcwise.logic.language.rules import Check
from arcwise.logic.language.simplify import simplify
from arcwise.query.contexts import Highlight, contexts
from arcwise.query.hits import Hits
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, run_starts, sorted_distinct, where
from arcwise.treebank.column import ABSENT
from arcwise.treebank.reading.faults import OVER_LIMIT
from arcwise.treebank.shard import Shard

BUILTINS = (
    line_syntax.CHECKS | column_items.CHECKS | metadata.CHECKS | spacing.CHECKS | corpus_wide.CHECKS
)
_CONTEXT_CHARACTERS = 150

SCHEMA = pl.Schema(
    {
        "file": pl.String,
        "line": pl.Int64,
        "sent_id": pl.String,
        "word": pl.String,
        "form": pl.String,
        "rule": pl.String,
        "message": pl.String,
        "line_length": pl.Int64,
        "fingerprint": pl.UInt64,
        "detail": pl.Int64,  # a place in `Inspected.details`; a candidate has none
        "sentence": pl.Int64,
        "shard_line": pl.Int64,
    }
)
# A word's id, form and line. Plain tuples are pickled several times as fast as named ones.
PlainWord = tuple[int | str, str, int]
# A finding's context and its highlights, its node, and its named words.
Detail = tuple[str, tuple[Highlight, ...], PlainWord | None, tuple[tuple[str, PlainWord], ...]]


class Inspected(NamedTuple):
    """What the checks saw in one shard."""

    rows: pl.DataFrame  # one for each finding, each candidate for a finding, and each waiver
    details: list[Detail]
    sentence_texts: dict[int, str]  # of the sentences that have a detail, if they were asked for
    columns: tuple[str, ...]
    keys: dict[str, pl.Series]  # of each rule's candidates, in the order of its rows
    applying: set[str]  # the checks whose `if corpus has` is met here, or that have none
    files: set[str]  # those that have a sentence here
    sentences: int


def inspect(checks: Sequence[Check], with_sentences: bool, shard: Shard) -> Inspected:
    for fault in shard.faults:
        if fault.code == OVER_LIMIT:
            raise shard.origins.error_at(fault.line, fault.cause)
    inspection = _Inspection(shard)
    inspection.add_faults()
    inspection.add_waivers()
    for check in checks:
        if check.violation is not None:
            inspection.add_formula(check)
        elif check.name in BUILTINS:
            inspection.add_builtin(check, BUILTINS[check.name])

    rows = pl.concat(inspection.parts)
    first_lines = shard.structure.block_first_line
    opening_lines = first_lines[run_starts(shard.origins.piece_of(first_lines))]
    inspected = Inspected(
        rows=rows,
        details=inspection.details,
        sentence_texts=_sentence_texts(shard, rows) if with_sentences else {},
        columns=shard.columns,
        keys=inspection.keys,
        applying={check.name for check in checks if applies_in(check, inspection.checker)},
        files=set(shard.origins.files(opening_lines).texts()),
        sentences=len(first_lines),
    )
    shard.compact()
    return inspected


def _sentence_texts(shard: Shard, rows: pl.DataFrame) -> dict[int, str]:
    wanted = rows.filter(pl.col("detail").is_not_null() & (pl.col("sentence") >= 0))
    sentences = sorted_distinct(wanted["sentence"].to_numpy())
    return dict(zip(sentences.tolist(), shard.sentence_texts(sentences), strict=True))


class _Inspection:
    """Gathers rows. The checks share one checker, so that equal subformulas are worked out once."""

    def __init__(self, shard: Shard) -> None:
        self._shard = shard
        self.checker = Checker(shard)
        self._text = ShardText(self.checker)
        self._fingerprints = Fingerprints(shard)
        self.parts = [pl.DataFrame(schema=SCHEMA)]
        self.details: list[Detail] = []
        self.keys: dict[str, pl.Series] = {}

    def add_faults(self) -> None:
        faults = self._shard.faults
        if faults:
            lines = np.array([fault.line for fault in faults], np.intp)
            codes = pl.Series([fault.code for fault in faults])
            causes = pl.Series([fault.cause for fault in faults])
            self._add(codes, lines, causes, self._details_of_lines(lines))

    def add_waivers(self) -> None:
        """A row for each rule that a waiver names. The name is its message for now."""
        found = waivers(self._shard)
        if found:
            lines = np.array([waiver.line for waiver in found], np.intp)
            self._add(UNUSED_WAIVER, lines, pl.Series([waiver.rule for waiver in found]), None)

    def add_formula(self, check: Check) -> None:
        hits = CheckQuery(check, with_waived=True).run(self._shard, self.checker)
        if not len(hits):
            return
        if check.per == "sentence":
            lines = self._text.opening.take(hits.sentence)
        elif check.per == "token":
            lines = token_lines(hits)
        else:
            lines = hits.lines
        details = self._details_of_nodes(hits.nodes, hits.named)
        self._add(check.name, lines, _messages(check, hits), details)

    def add_builtin(self, check: Check, builtin: Builtin) -> None:
        lines, keys = self._where_assumed(check, builtin.find(self._text))
        self._require_few_findings(check, lines)
        if keys is not None:
            if builtin.thin:
                is_needed = builtin.thin(keys).to_numpy()
                lines = lines[is_needed]
                keys = keys.filter(is_needed)
            self.keys[check.name] = keys
        if len(lines):
            # Most candidates prove to be no findings, so their details would be wasted.
            details = self._details_of_lines(lines) if keys is None else None
            self._add(check.name, lines, check.summary, details)

    def _require_few_findings(self, check: Check, lines: Ints) -> None:
        """A blank line or a comment may take only a byte or two, so a shard can have millions."""
        if len(lines) > len(self._text.token_lines) + limits.MALFORMED_LINES:
            cause = (
                f"over {limits.MALFORMED_LINES:,} lines within a few MB break the rule "
                f"{check.name}, as this does: {check.summary}"
            )
            raise self._shard.origins.error_at(int(lines[0]), cause)

    def _where_assumed(self, check: Check, flagged: Flagged) -> Flagged:
        """A builtin check has no word, so its assumptions are asked of each sentence's first."""
        first_words = self._shard.graph.sentence_start[:-1]
        holds = self.checker.truth(simplify(check.assumed)).take(first_words)
        if holds.all():
            return flagged
        # A line outside the sentences has -1, which finds the added True.
        is_kept = np.append(holds, True).take(self._text.sentence_of_line.take(flagged.lines))
        if flagged.keys is None:
            return Flagged(flagged.lines[is_kept])
        return Flagged(flagged.lines[is_kept], flagged.keys.filter(is_kept))

    def _details_of_nodes(self, nodes: Ints, named: Mapping[str, Ints]) -> list[Detail]:
        by_name = [self._named_words(name, others) for name, others in named.items()]
        return [
            (context, highlights, node, tuple(filter(None, bindings)))
            for (context, highlights), node, *bindings in zip(
                contexts(self._shard, nodes, named, _CONTEXT_CHARACTERS),
                self._words(nodes),
                *by_name,
                strict=True,
            )
        ]

    def _named_words(self, name: str, nodes: Ints) -> list[tuple[str, PlainWord] | None]:
        """None stands where an optional name has no word."""
        is_present = nodes != self._shard.graph.nowhere
        words = self._words(nodes.compress(is_present))
        return [(name, next(words)) if present else None for present in is_present.tolist()]

    def _words(self, nodes: Ints) -> Iterator[PlainWord]:
        shard = self._shard
        return zip(
            map(word_id, shard.graph.ids_of(nodes)),
            shard.attributes.text("form").take(nodes).texts(),
            shard.origins.line_numbers(shard.structure.node_line.take(nodes)).tolist(),
            strict=True,
        )

    def _details_of_lines(self, lines: Ints) -> list[Detail]:
        """The sentence with the line's word marked; or, where it has no word, the line itself."""
        texts = self._text.text_of(lines).str.slice(0, 2 * _CONTEXT_CHARACTERS)
        texts = texts.str.replace_all("\t", "  ")
        details: list[Detail] = [(escape_controls(text), (), None, ()) for text in texts.to_list()]
        nodes = self._shard.graph.node_of_line.take(lines)
        on_nodes = where(nodes != self._shard.graph.nowhere)
        of_nodes = self._details_of_nodes(nodes.take(on_nodes), {})
        for place, detail in zip(on_nodes.tolist(), of_nodes, strict=True):
            details[place] = detail
        return details

    def _add(
        self,
        rule: str | pl.Series,
        lines: Ints,
        message: str | pl.Series,
        details: list[Detail] | None,
    ) -> None:
        shard = self._shard
        sentence = self._text.sentence_of_line.take(lines)
        nodes = shard.graph.node_of_line.take(lines)
        places = None
        if details is not None:
            places = np.arange(len(lines)) + len(self.details)
            self.details += details
        columns = {
            "file": shard.origins.files(lines).series(),
            "line": shard.origins.line_numbers(lines),
            "sent_id": shard.attributes.sentence_ids.take(sentence).series(),
            "word": shard.attributes.text("id").take(nodes).series(),
            "form": shard.attributes.text("form").take(nodes).series(),
            "rule": rule,
            "message": message,
            "line_length": self._text.text_of(lines).str.len_chars(),
            "fingerprint": self._fingerprints.at(lines, sentence),
            "detail": places,
            "sentence": sentence,
            "shard_line": lines,
        }
        self.parts.append(pl.DataFrame(columns).cast(SCHEMA))


def _messages(check: Check, hits: Hits) -> pl.Series:
    """The check's message at each match, with its keys filled in."""
    messages = pl.Series([""]).new_from_index(0, len(hits))
    for part in check.message:
        if isinstance(part, Key):
            messages += hits.column(part).series().fill_null(ABSENT)
        else:
            messages += part
    return messages
