"""The findings of a whole corpus: settles candidates, applies waivers, and counts."""

import pickle
import weakref
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

import polars as pl

from arcwise.check.inspection import BUILTINS, UNUSED_WAIVER, Inspected, Inspection
from arcwise.display.drawings.picture import Picture
from arcwise.logic.language.packs import shipped_checks
from arcwise.logic.language.ruleset import Rules
from arcwise.treebank.shard import Shard
from arcwise.treebank.spelling import did_you_mean

_KEPT_IN_MEMORY = 32 << 20


class Finding(NamedTuple):
    """`word` is an id, and None where the line is no node's. `context` is ready to print."""

    file: str
    line: int
    sent_id: str | None
    word: int | str | None
    form: str | None
    rule: str
    severity: str
    message: str
    context: str | None = None
    fingerprint: str = ""
    width: int = 0
    picture: Picture | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity} {self.rule}: {self.message}"


@cache
def standing_rules() -> Rules:
    """What every run reports, whatever its rules: malformed lines and stale exceptions."""
    return Rules("standing")


def inspector(rules: Rules, style: str = "plain") -> Callable[[Shard], Inspected]:
    return partial(Inspection.run, rules.checks, style)


class Findings:
    """Can be gone through several times. Beyond a size, they wait in a temporary file."""

    def __init__(self, rules: Rules, stream: Iterable[Inspected]) -> None:
        self.rules = rules
        self.sentences = 0
        self.waived = 0
        self.files: set[str] = set()
        self._spool = SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._shards = 0
        keys = defaultdict[str, list[pl.Series]](list)
        has = set[str]()
        for inspected in stream:
            pickle.dump(inspected.rows, self._spool)
            for name, part in inspected.keys.items():
                keys[name] += [part] if len(part) else []
            has |= inspected.has
            self.files |= inspected.files
            self.sentences += inspected.sentences
            self._shards += 1
        self._verdicts = {
            name: settle(pl.concat(parts))
            for name, parts in keys.items()
            if parts and (settle := BUILTINS[name].settle)
        }
        self._dropped = {
            check.name for check in rules.checks if check.corpus_has
        } - has | rules.switched_off

    def __iter__(self) -> Iterator[Finding]:
        self._spool.seek(0)
        self.waived = 0
        used = Counter[str]()
        severities = {c.name: c.severity for c in (*standing_rules().checks, *self.rules.checks)}
        for _ in range(self._shards):
            rows = self._unwaived(self._settled(pickle.load(self._spool), used))
            for row in rows.sort("order", maintain_order=True).iter_rows():
                file, line, sent_id, word, form, rule, message, context, mark, width, drawn = row[
                    :11
                ]
                if rule == UNUSED_WAIVER and not (message := self._idle_waiver(message)):
                    continue
                place = file, line, sent_id, int(word) if word and word.isdigit() else word, form
                picture = drawn and pickle.loads(drawn)
                yield Finding(
                    *place, rule, severities[rule], message, context, f"{mark:016x}", width, picture
                )

    def _settled(self, rows: pl.DataFrame, used: Counter[str]) -> pl.DataFrame:
        parts = [rows.clear()]
        for (rule,), part in rows.partition_by("rule", as_dict=True).items():
            if rule in self._verdicts:
                start = used[rule]
                used[rule] = used[rule] + len(part)
                part = part.filter(self._verdicts[rule][start : used[rule]])
            if rule not in self._dropped or rule == UNUSED_WAIVER:
                parts.append(part)
        return pl.concat(parts)

    def _unwaived(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Without the findings that are waived, and without the waivers that were of use."""
        is_waiver = pl.col("rule") == UNUSED_WAIVER
        waivers = rows.filter(is_waiver)
        found = rows.filter(~is_waiver)
        if waivers.is_empty():
            return rows
        waivers = waivers.with_columns(about="message")
        found = found.with_columns(about="rule")
        kept, idle = (
            side.join(other, on=["sentence", "about"], how="anti", maintain_order="left")
            for side, other in ((found, waivers), (waivers, found))
        )
        self.waived += len(found) - len(kept)
        return pl.concat([kept, idle]).drop("about")

    def _idle_waiver(self, name: str) -> str | None:
        """None for a waiver that this run cannot judge."""
        known = self.rules.by_name
        if not self.rules.switched_off.isdisjoint([name, UNUSED_WAIVER]) or (
            name not in known and name in shipped_checks()
        ):
            return None
        if name in known:
            return f"This sentence passes {name}, so the waiver can go"
        return f"The waiver names {name!r}, which is no rule of this run{did_you_mean(name, known)}"
