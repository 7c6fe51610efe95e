"""What editing a shard gave: new bytes, counts, and on request each edit with its place."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from arcwise.logic.language.rules import Repair
from arcwise.repair.editor import Edit, Editor, SkippedMatch
from arcwise.repair.engine import apply_repairs
from arcwise.treebank.arrays import Ints
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.shard import Shard

# So many of the matches that were passed over are named in a summary.
SKIPS_NAMED = 5
# A longer id is the provisional one of a new word, which would mean nothing to the reader.
_LONGEST_REAL_ID = 6

_Event = TypeVar("_Event", Edit, SkippedMatch)


class Rewritten(NamedTuple):
    """A sentence that was edited, or in which a match was passed over.

    Where sentences were split or joined, `old` and `new` hold all that were involved. Then
    `later_places` has the line and the id of each but the first, by its number in the edits.
    """

    file: str
    line: int
    sent_id: str
    old: str
    new: str
    edits: list[Edit]
    skips: list[SkippedMatch]
    columns: tuple[str, ...]
    later_places: dict[int, tuple[int, str]]

    def place_of(self, event: Edit | SkippedMatch) -> dict[str, Any]:
        """The `file`, `line` and `sent_id` of the sentence whose words the event names."""
        line, sent_id = self.later_places.get(event.sentence, (self.line, self.sent_id))
        return {"file": self.file, "line": line, "sent_id": sent_id}

    @property
    def heading(self) -> str:
        """The id, and each rule with the words that it changed."""
        words_by_rule: dict[str, dict[str, None]] = {}
        for edit in self.edits:
            words = words_by_rule.setdefault(edit.rule, {})
            # The numbers of another sentence's words would be taken for this one's.
            if edit.sentence in self.later_places:
                continue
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
        for edit in self.edits:
            changes = [change._asdict() for change in edit.changes]
            yield self.place_of(edit) | {"rule": edit.rule, "changes": changes}
        for skip in self.skips:
            record = {"rule": skip.rule, "word": skip.word, "passed_over": skip.reason}
            yield self.place_of(skip) | record


class Outcome(NamedTuple):
    """One shard after its edits. It holds no arrays, so it crosses cheaply between processes."""

    pieces: list[Piece]
    changed_files: set[str]
    edits: Counter[str]  # by rule
    skips: Counter[tuple[str, str]]  # by rule and reason
    changed: int  # sentences, as they were read
    sentences: int
    details: list[Rewritten]

    @classmethod
    def of(cls, editor: Editor, *, detailed: bool) -> "Outcome":
        """Without `detailed`, the details are only of the first few matches passed over."""
        shard = editor.shard
        skips = editor.skipped()
        texts, last_sentences = editor.replacements()
        if detailed:
            details = _details(editor, editor.edits, skips, texts, last_sentences)
        else:
            details = _details(editor, [], skips[:SKIPS_NAMED], {}, last_sentences)
        changed = np.fromiter(texts, np.intp, len(texts))
        absorbed = sum(last - first for first, last in last_sentences.items() if first in texts)
        changed_pieces = shard.origins.piece_of(shard.origins.first_lines.take(changed))
        return cls(
            pieces=shard.spliced(texts, last_sentences),
            changed_files={shard.pieces[piece].file for piece in set(changed_pieces.tolist())},
            edits=Counter(edit.rule for edit in editor.edits),
            skips=Counter((skip.rule, skip.reason) for skip in skips),
            changed=len(changed) + absorbed,
            sentences=shard.graph.sentence_count,
            details=details,
        )


def repair_shard(repairs: Sequence[Repair], shard: Shard, *, detailed: bool = False) -> Outcome:
    return Outcome.of(apply_repairs(repairs, shard), detailed=detailed)


def _details(
    editor: Editor,
    edits: list[Edit],
    skips: list[SkippedMatch],
    texts: dict[int, str],
    last_sentences: dict[int, int],
) -> list[Rewritten]:
    """A record for each passage that has a new text or one of the skips."""
    edits_in = _by_passage(editor, edits)
    skips_in = _by_passage(editor, skips)
    numbers = sorted(texts.keys() | skips_in.keys())
    if not numbers:
        return []

    shard = editor.shard
    sentences = np.array(numbers, np.intp)
    details = []
    for number, file, (line, sent_id), old in zip(
        numbers,
        shard.origins.files(shard.origins.first_lines.take(sentences)).texts(),
        _places(shard, sentences),
        shard.passage_texts(numbers, last_sentences),
        strict=True,
    ):
        new = texts.get(number, old)
        own_edits = edits_in[number]
        own_skips = skips_in[number]
        later = {}
        if editor.order.regrouped:
            others = {edit.sentence for edit in own_edits} | {skip.sentence for skip in own_skips}
            later = _later_places(editor, list(others - {number}))
        details.append(
            Rewritten(file, line, sent_id, old, new, own_edits, own_skips, shard.columns, later)
        )
    return details


def _by_passage(editor: Editor, events: list[_Event]) -> defaultdict[int, list[_Event]]:
    firsts, _ = editor.order.passages(np.array([event.sentence for event in events], np.intp))
    by_passage = defaultdict(list)
    for first, event in zip(firsts.tolist(), events, strict=True):
        by_passage[first].append(event)
    return by_passage


def _places(shard: Shard, sentences: Ints) -> list[tuple[int, str]]:
    """Each sentence's first line in its file, and its id."""
    lines = shard.origins.line_numbers(shard.origins.first_lines.take(sentences))
    sent_ids = shard.attributes.sentence_ids.take(sentences).texts()
    return list(zip(lines.tolist(), sent_ids, strict=True))


def _later_places(editor: Editor, sentences: list[int]) -> dict[int, tuple[int, str]]:
    """A sentence that was split off has its own id, and the line of the whole."""
    if not sentences:
        return {}
    sources = editor.order.sources(np.array(sentences, np.intp))
    places = {}
    for sentence, (line, sent_id) in zip(sentences, _places(editor.shard, sources), strict=True):
        is_new = editor.order.source(sentence) != sentence
        places[sentence] = line, editor.given_ids.get(sentence, sent_id) if is_new else sent_id
    return places
