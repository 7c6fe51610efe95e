"""What editing a shard gave: new bytes, counts, and on request each edit with its place."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from arcwise.logic.language.rules import Repair
from arcwise.repair.editor import Edit, Editor, SkippedMatch
from arcwise.repair.engine import apply_repairs
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.shard import Shard

# So many of the matches that were passed over are named in a summary.
SKIPS_NAMED = 5
# A longer id is the provisional one of a new word, which would mean nothing to the reader.
_LONGEST_REAL_ID = 6


class Rewritten(NamedTuple):
    """A sentence that was edited, or in which a match was passed over."""

    file: str
    line: int
    sent_id: str
    old: str
    new: str
    edits: list[Edit]
    skips: list[SkippedMatch]
    columns: tuple[str, ...]

    @property
    def heading(self) -> str:
        """The id, and each rule with the words that it changed."""
        words_by_rule: dict[str, dict[str, None]] = {}
        for edit in self.edits:
            words = words_by_rule.setdefault(edit.rule, {})
            for change in edit.changes:
                if 0 < len(change.word) <= _LONGEST_REAL_ID:
                    words[change.word] = None
        rules = [
            f"{rule} ({', '.join(words)})" if words else rule
            for rule, words in words_by_rule.items()
        ]
        return f"{self.sent_id}: {', '.join(rules)}"

    def records(self) -> Iterator[dict[str, Any]]:
        """The sentence's entries in the log of `repair --log`."""
        place = {"file": self.file, "line": self.line, "sent_id": self.sent_id}
        for edit in self.edits:
            changes = [change._asdict() for change in edit.changes]
            yield place | {"rule": edit.rule, "changes": changes}
        for skip in self.skips:
            yield place | {"rule": skip.rule, "word": skip.word, "passed_over": skip.reason}


class Outcome(NamedTuple):
    """One shard after its edits. It holds no arrays, so it crosses cheaply between processes."""

    pieces: list[Piece]
    changed_files: set[str]
    edits: Counter[str]  # by rule
    skips: Counter[tuple[str, str]]  # by rule and reason
    changed: int  # sentences
    sentences: int
    details: list[Rewritten]

    @classmethod
    def of(cls, editor: Editor, *, detailed: bool) -> "Outcome":
        """Without `detailed`, the details are only of the first few matches passed over."""
        shard = editor.shard
        skips = editor.skipped()
        if detailed:
            details = _details(editor, editor.edits, skips, set(editor.texts))
        else:
            details = _details(editor, [], skips[:SKIPS_NAMED], set())
        changed = np.fromiter(editor.texts, np.intp, len(editor.texts))
        changed_pieces = shard.origins.piece_of(shard.origins.first_lines.take(changed))
        return cls(
            pieces=shard.spliced(editor.texts),
            changed_files={shard.pieces[piece].file for piece in set(changed_pieces.tolist())},
            edits=Counter(edit.rule for edit in editor.edits),
            skips=Counter((skip.rule, skip.reason) for skip in skips),
            changed=len(changed),
            sentences=shard.graph.sentence_count,
            details=details,
        )


def repair_shard(repairs: Sequence[Repair], shard: Shard, *, detailed: bool = False) -> Outcome:
    return Outcome.of(apply_repairs(repairs, shard), detailed=detailed)


def _details(
    editor: Editor, edits: list[Edit], skips: list[SkippedMatch], changed: set[int]
) -> list[Rewritten]:
    """A record for each sentence that is in `changed` or has one of the skips."""
    edits_in = defaultdict[int, list[Edit]](list)
    for edit in edits:
        edits_in[edit.sentence].append(edit)
    skips_in = defaultdict[int, list[SkippedMatch]](list)
    for skip in skips:
        skips_in[skip.sentence].append(skip)
    numbers = sorted(changed | skips_in.keys())
    if not numbers:
        return []

    shard = editor.shard
    sentences = np.array(numbers, np.intp)
    lines = shard.origins.first_lines.take(sentences)
    details = []
    for number, file, line, sent_id, old in zip(
        numbers,
        shard.origins.files(lines).texts(),
        shard.origins.line_numbers(lines).tolist(),
        shard.attributes.sentence_ids.take(sentences).texts(),
        shard.sentence_texts(sentences),
        strict=True,
    ):
        new = editor.texts.get(number, old)
        own_edits = edits_in[number]
        own_skips = skips_in[number]
        details.append(
            Rewritten(file, line, sent_id, old, new, own_edits, own_skips, shard.columns)
        )
    return details
