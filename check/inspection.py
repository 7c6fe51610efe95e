"""Runs checks on one shard. What depends on the rest of the corpus is settled afterwards."""

import pickle
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import xxhash

from arcwise.check.builtin import corpus_wide, line_syntax, metadata
from arcwise.check.builtin.base import Flagged, ShardText
from arcwise.check.waivers import waivers
from arcwise.display.drawings.picture import pictures
from arcwise.display.text import escape_controls
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.builder import Key
from arcwise.logic.language.rules import Check
from arcwise.logic.language.simplify import simplify
from arcwise.query.concordance import in_context
from arcwise.query.hits import Hits, Query
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, mixed, run_starts, where
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.faults import OVER_LIMIT
from arcwise.treebank.running.corpus import refuse_faults
from arcwise.treebank.shard import Shard

BUILTINS = line_syntax.CHECKS | metadata.CHECKS | corpus_wide.CHECKS
UNUSED_WAIVER = "unused-waiver"
_CONTEXT = 150


class Inspected(NamedTuple):
    """`rows` has a row for each finding and each candidate for one, and for each waiver."""

    rows: pl.DataFrame
    keys: dict[str, pl.Series]  # of each rule's candidates, in the order of its rows
    has: set[str]  # the rules whose `if corpus has` holds here
    files: set[str]
    sentences: int


class Inspection(ShardText):
    def __init__(self, shard: Shard, style: str) -> None:
        super().__init__(Checker(shard))
        self._block_hashes: dict[int, int] = {}
        self._colour = style == "colour"
        self._draws = style == "pictures"

    @classmethod
    def run(cls, checks: Sequence[Check], style: str, shard: Shard) -> Inspected:
        """`style` is `plain`, `colour` or `pictures`."""
        refuse_faults(shard, OVER_LIMIT)
        self = cls(shard, style)
        parts = [self._faults(), self._waivers()]
        keys = {}
        for check in checks:
            if check.violation is not None:
                parts += self._violations(check)
            elif builtin := BUILTINS.get(check.name):
                lines, found_keys = self._assumed(check, builtin.find(self))
                if found_keys is not None and builtin.thin:
                    needed = builtin.thin(found_keys).to_numpy()
                    lines = lines[needed]
                    found_keys = found_keys.filter(needed)
                if found_keys is not None:
                    keys[check.name] = found_keys
                if len(lines):
                    contexts = self._contexts(lines) if found_keys is None else None
                    parts.append(self._rows(check.name, lines, check.summary, contexts))
        conditions = ((check.name, check.corpus_has) for check in checks if check.corpus_has)
        has = {name for name, wanted in conditions if self.checker.truth(simplify(wanted)).any()}
        first_lines = shard.structure.block_first_line
        files = shard.origins.files(first_lines[run_starts(shard.origins.piece_of(first_lines))])
        return Inspected(pl.concat(parts), keys, has, set(files.texts()), len(first_lines))

    def _assumed(self, check: Check, flagged: Flagged) -> Flagged:
        holds = self.checker.truth(simplify(check.assumed)).take(self.graph.sentence_start[:-1])
        if holds.all():
            return flagged
        kept = np.append(holds, True).take(self.sentence_of_line.take(flagged.lines))
        return Flagged(
            flagged.lines[kept], None if flagged.keys is None else flagged.keys.filter(kept)
        )

    def _violations(self, check: Check) -> Iterator[pl.DataFrame]:
        assert check.violation is not None
        hits = Query(check.violation, empty_nodes=check.empty_nodes).run(self.shard, self.checker)
        if len(hits):
            hits = self._thinned(
                check, hits.take(self.checker.truth(simplify(check.assumed)).take(hits.nodes))
            )
        if not len(hits):
            return
        lines = hits.lines
        if check.per == "sentence":
            lines = self.opening.take(hits.sentence)
        elif check.per == "token":
            token_lines = np.append(self.structure.range_line, np.int32(-1))[
                self.graph.token[hits.nodes]
            ]
            lines = np.where(token_lines < 0, lines, token_lines)
            first = run_starts(lines)
            hits = hits.take(first)
            lines = lines[first]
        message = pl.Series([""]).new_from_index(0, len(hits))
        for part in check.message:
            message += hits.column(part).series().fill_null("_") if isinstance(part, Key) else part
        rows = self._rows(check.name, lines, message, self._marked(hits.nodes, hits.named))
        if self._draws:
            shown = hits.take(slice(limits.DIAGRAMS))
            drawn = pictures(
                self.shard, shown.sentence, shown.nodes, shown.named, check.empty_nodes
            )
            packed = [*map(pickle.dumps, drawn), *[None] * (len(hits) - len(shown))]
            rows = rows.with_columns(picture=pl.Series(packed, dtype=pl.Binary))
        yield rows

    def _thinned(self, check: Check, hits: Hits) -> Hits:
        if check.first_by:
            column = self.shard.attributes.text(check.first_by).take(hits.nodes)
            hits = hits.take(
                np.lexsort((column.series().rank("dense").fill_null(0).to_numpy(), hits.sentence))
            )
        if check.first_by is not None or check.per == "sentence":
            return hits.take(run_starts(hits.sentence))
        return hits

    def _marked(self, nodes: Ints, named: dict[str, Ints]) -> list[str]:
        return [
            left + rest
            for left, rest in in_context(self.shard, nodes, named, _CONTEXT, self._colour)
        ]

    def _contexts(self, lines: Ints) -> list[str]:
        """The sentence with the line's word marked; or, where it has no word, the line itself."""
        contexts = np.array(
            self.text.gather(lines)
            .str.slice(0, 2 * _CONTEXT)
            .str.replace_all("\t", "  ")
            .to_list(),
            object,
        )
        contexts[:] = [escape_controls(text) for text in contexts]
        nodes = self._node_of_line.take(lines)
        on_node = where(nodes != self.graph.nowhere)
        contexts[on_node] = self._marked(nodes.take(on_node), {})
        return list(contexts)

    def _faults(self) -> pl.DataFrame:
        faults = self.shard.faults
        lines = np.array([fault.line for fault in faults], np.intp)
        codes, causes = (pl.Series([f[i] for f in faults], dtype=pl.String) for i in (1, 2))
        return self._rows(codes, lines, causes, self._contexts(lines) if faults else None)

    def _waivers(self) -> pl.DataFrame:
        """A row for each rule that a waiver names. The name is its message for now."""
        named = waivers(self.shard)
        names = pl.Series([waiver.rule for waiver in named], dtype=pl.String)
        return self._rows(
            UNUSED_WAIVER, np.array([waiver.line for waiver in named], np.intp), names, None
        )

    @lazy
    def _node_of_line(self) -> Ints:
        nodes = np.full(len(self.structure.line_offsets), self.graph.nowhere)
        nodes[self.structure.node_line] = self.graph.rows[:-1]
        return nodes

    @lazy
    def _fingerprints(self) -> Ints:
        """A hash of each sentence's forms. Baselines store it, so it must never change."""
        forms = self.shard.attributes.text("form")
        graph = self.graph
        hashes = np.array(
            [xxhash.xxh3_64_intdigest(v.encode()) for v in forms.vocabulary.values], np.uint64
        )
        words = slice(graph.word_count)
        placed = mixed(hashes.take(forms.codes[words]) + graph.slots[0][words].astype(np.uint64))
        return np.append(np.add.reduceat(placed, graph.sentence_start[:-1]), np.uint64(0))

    def _block_fingerprint(self, line: int) -> int:
        """Of all of an unreadable sentence: it goes unchecked, so any change to it has to show."""
        structure = self.structure
        block = int(np.searchsorted(structure.block_last_line, line))
        if block == len(structure.block_last_line) or structure.block_first_line[block] > line:
            return 0
        if block not in self._block_hashes:
            start, end = structure.line_offsets[
                [structure.block_first_line[block], structure.block_last_line[block] + 1]
            ]
            self._block_hashes[block] = xxhash.xxh3_64_intdigest(
                self.shard.buffer[start:end].tobytes().replace(b"\r", b"")
            )
        return self._block_hashes[block]

    def _rows(
        self,
        rule: str | pl.Series,
        lines: Ints,
        message: str | pl.Series,
        contexts: list[str] | None,
    ) -> pl.DataFrame:
        if not len(lines):
            return pl.DataFrame(schema=SCHEMA)
        origins = self.shard.origins
        attributes = self.shard.attributes
        sentence = self.sentence_of_line.take(lines)
        nodes = self._node_of_line.take(lines)
        fingerprints = self._fingerprints.take(sentence)
        stray = where(sentence < 0)
        fingerprints[stray] = [*map(self._block_fingerprint, lines[stray].tolist())]
        columns = {
            "file": origins.files(lines).series(),
            "line": origins.line_numbers(lines),
            "sent_id": attributes.sentence_ids.take(sentence).series(),
            "word": attributes.text("id").take(nodes).series(),
            "form": attributes.text("form").take(nodes).series(),
            "rule": rule,
            "message": message,
            "context": pl.Series(contexts or [None] * len(lines), dtype=pl.String),
            "fingerprint": fingerprints,
            "width": self.shard.line_spans(lines).sizes,
            "picture": None,
            "sentence": sentence,
            "order": lines,
        }
        return pl.DataFrame(columns).cast(SCHEMA)


SCHEMA = pl.Schema(
    {"file": pl.String, "line": pl.Int64}
    | dict.fromkeys(["sent_id", "word", "form", "rule", "message", "context"], pl.String)
    | {
        "fingerprint": pl.UInt64,
        "width": pl.Int64,
        "picture": pl.Binary,
        "sentence": pl.Int64,
        "order": pl.Int64,
    }
)
