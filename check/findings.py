"""The findings of a whole corpus: settles candidates, applies waivers, and counts."""

import os
import pickle
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

import polars as pl

from arcwise.check.finding import Finding, FoundWord, SentenceSource, word_id
from arcwise.check.inspection import BUILTINS, Detail, inspect
from arcwise.check.standing import UNUSED_WAIVER, standing_rules
from arcwise.logic.language.packs import shipped_checks
from arcwise.logic.language.ruleset import Rules
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.running.execution import DEFAULT_EXECUTION, Execution
from arcwise.treebank.spelling import did_you_mean

_KEPT_IN_MEMORY = 32 << 20


class _Stored(NamedTuple):
    """What is kept of one shard until the corpus has been read."""

    rows: pl.DataFrame
    details: list[Detail]
    sentence_texts: dict[int, str]
    columns: tuple[str, ...]


class Findings:
    """Checks a corpus. The findings can then be gone through any number of times.

    Beyond a size, they wait in a temporary file.

    Args:
        rules: Their checks are run.
        corpus: Its malformed lines are findings too, if it is lenient.
        execution: How the work runs.
        with_sentences: Whether each finding carries the text of its sentence.

    Attributes:
        sentences: How many were read.
        files: Those that had a sentence.
        waived: How many findings the last pass through them left out for a waiver.
    """

    def __init__(
        self,
        rules: Rules,
        corpus: Corpus,
        execution: Execution = DEFAULT_EXECUTION,
        *,
        with_sentences: bool = False,
    ) -> None:
        self.sentences = 0
        self.files: set[str] = set()
        self.waived = 0
        self._rules = rules
        self._spool = SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._shard_starts: list[int] = []

        keys = defaultdict[str, list[pl.Series]](list)
        applying: set[str] = set()
        for shard in corpus.map(partial(inspect, rules.checks, with_sentences), execution):
            self._shard_starts.append(self._spool.seek(0, os.SEEK_END))
            stored = _Stored(shard.rows, shard.details, shard.sentence_texts, shard.columns)
            pickle.dump(stored, self._spool)
            for name, part in shard.keys.items():
                if len(part):
                    keys[name].append(part)
            applying |= shard.applying
            self.files |= shard.files
            self.sentences += shard.sentences

        # For each check that needs the whole corpus, which of its candidates are findings.
        self._verdicts: dict[str, pl.Series] = {}
        for name, parts in keys.items():
            if settle := BUILTINS[name].settle:
                self._verdicts[name] = settle(pl.concat(parts))
        self._dropped = ({check.name for check in rules.checks} - applying) | rules.switched_off
        every_check = (*standing_rules().checks, *rules.checks)
        self._severities = {check.name: check.severity for check in every_check}

    def __iter__(self) -> Iterator[Finding]:
        self.waived = 0
        candidates_seen = Counter[str]()
        for start in self._shard_starts:
            self._spool.seek(start)
            stored: _Stored = pickle.load(self._spool)
            rows = self._without_waived(self._settled(stored.rows, candidates_seen))
            yield from self._built(rows.sort("shard_line", maintain_order=True), stored)

    def _settled(self, rows: pl.DataFrame, candidates_seen: Counter[str]) -> pl.DataFrame:
        """Without the candidates that proved to be no findings, and the checks that do not run."""
        parts = [rows.clear()]
        for (rule,), part in rows.partition_by("rule", as_dict=True).items():
            if rule in self._verdicts:
                start = candidates_seen[rule]
                candidates_seen[rule] += len(part)
                part = part.filter(self._verdicts[rule][start : candidates_seen[rule]])
            # Waivers have to do their work even where nobody asks whether they are of use.
            if rule not in self._dropped or rule == UNUSED_WAIVER:
                parts.append(part)
        return pl.concat(parts)

    def _without_waived(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Without the findings that are waived, and without the waivers that were of use."""
        is_waiver = pl.col("rule") == UNUSED_WAIVER
        waivers = rows.filter(is_waiver).with_columns(about="message")
        if waivers.is_empty():
            return rows
        findings = rows.filter(~is_waiver).with_columns(about="rule")
        shared = ["sentence", "about"]
        kept = findings.join(waivers, on=shared, how="anti", maintain_order="left")
        unused = waivers.join(findings, on=shared, how="anti", maintain_order="left")
        self.waived += len(findings) - len(kept)
        return pl.concat([kept, unused]).drop("about")

    def _built(self, rows: pl.DataFrame, stored: _Stored) -> Iterator[Finding]:
        for row in rows.drop("shard_line").iter_rows():
            file, line, sent_id, word, form, rule, message, length, hashed, detail, sentence = row
            if rule == UNUSED_WAIVER:
                message = self._unused_waiver_message(message)
                if message is None:
                    continue
            context, highlights, node, bindings = _NO_DETAIL
            if detail is not None:
                context, highlights, node, bindings = stored.details[detail]
            named = [(name, FoundWord(*found)) for name, found in bindings] if bindings else ()
            text = stored.sentence_texts.get(sentence)
            # Keywords would slow this loop, which may run for millions of findings.
            yield Finding(
                file,
                line,
                sent_id,
                word and word_id(word),
                form,
                rule,
                self._severities[rule],
                message,
                context or None,
                FoundWord(*node) if node else None,
                tuple(named),
                highlights,
                length,
                f"{hashed:016x}",
                SentenceSource(text, stored.columns) if text else None,
            )

    def _unused_waiver_message(self, name: str) -> str | None:
        """None for a waiver that this run cannot judge, since its check did not run."""
        known = self._rules.by_name
        if not self._rules.switched_off.isdisjoint([name, UNUSED_WAIVER]):
            return None
        if name in known:
            return f"This sentence passes {name}, so the waiver can go"
        if name in shipped_checks():
            return None
        return f"The waiver names {name!r}, which is no rule of this run{did_you_mean(name, known)}"


_NO_DETAIL: Detail = "", (), None, ()
