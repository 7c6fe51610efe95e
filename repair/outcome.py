"""What repairing a shard gave: new bytes, counts, and on request each edit with its place."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from arcwise.logic.language.rules import Repair
from arcwise.repair.engine import Edit, Rewriter, Skip
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.shard import Shard


class Rewritten(NamedTuple):
    """A sentence that was edited, or in which a match was passed over."""

    file: str
    line: int
    sent_id: str
    old: str
    new: str
    edits: list[Edit]
    skips: list[Skip]
    columns: tuple[str, ...]

    @property
    def heading(self) -> str:
        """The id, and each rule with the words that it changed."""
        words = defaultdict[str, dict[str, None]](dict)
        for edit in self.edits:
            words[edit.rule] |= dict.fromkeys(c.word for c in edit.changes if 0 < len(c.word) < 7)
        rules = (f"{rule} ({', '.join(ids)})" if ids else rule for rule, ids in words.items())
        return f"{self.sent_id}: {', '.join(rules)}"

    def records(self) -> Iterator[dict[str, Any]]:
        place = {"file": self.file, "line": self.line, "sent_id": self.sent_id}
        for edit in self.edits:
            yield place | {
                "rule": edit.rule,
                "changes": [change._asdict() for change in edit.changes],
            }
        for skip in self.skips:
            yield place | {"rule": skip.rule, "word": skip.word, "passed_over": skip.reason}


class Outcome(NamedTuple):
    pieces: list[Piece]
    changed_files: set[str]
    edits: Counter[str]
    skips: Counter[tuple[str, str]]
    changed: int
    sentences: int
    details: list[Rewritten]


def repair_shard(repairs: Sequence[Repair], shard: Shard, *, detailed: bool = False) -> Outcome:
    return outcome(Rewriter(shard).run(repairs), detailed=detailed)


def outcome(rewriter: Rewriter, *, detailed: bool) -> Outcome:
    """Without `detailed`, the details are only of the first few matches passed over."""
    shard = rewriter.shard
    texts = rewriter.texts
    skips = rewriter.skipped()
    told = (
        sorted({*texts, *(skip.sentence for skip in skips)})
        if detailed
        else sorted({s.sentence for s in skips[:5]})
    )
    edits_in, skips_in = (
        _by_sentence(records if told else [])
        for records in (rewriter.edits if detailed else [], skips)
    )
    rows = np.array(told, np.intp)
    origins = shard.origins
    lines = origins.first_lines.take(rows)
    ids = shard.attributes.sentence_ids.take(rows).texts() if told else []
    places = zip(
        origins.files(lines).texts(), origins.line_numbers(lines).tolist(), ids, strict=True
    )
    details = [
        Rewritten(
            *place, old, texts.get(number, old), edits_in[number], skips_in[number], shard.columns
        )
        for number, place, old in zip(told, places, shard.sentence_texts(rows), strict=True)
    ]
    changed = origins.piece_of(origins.first_lines.take(np.fromiter(texts, np.intp, len(texts))))
    return Outcome(
        shard.spliced(texts),
        {shard.pieces[piece].file for piece in set(changed.tolist())},
        Counter(edit.rule for edit in rewriter.edits),
        Counter((skip.rule, skip.reason) for skip in skips),
        len(texts),
        shard.graph.sentence_count,
        details,
    )


def _by_sentence(records: Iterable[Any]) -> defaultdict[int, list[Any]]:
    groups = defaultdict[int, list[Any]](list)
    for record in records:
        groups[record.sentence].append(record)
    return groups
