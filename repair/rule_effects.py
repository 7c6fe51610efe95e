"""Counts, for each rule, the words that it fixed and broke against a gold treebank."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.compare.alignment import align
from arcwise.compare.gold_arcs import GoldArcs
from arcwise.compare.words import Words
from arcwise.logic.language.rules import JOIN_SENTENCES, SPLIT_SENTENCE
from arcwise.repair.editor import Edit
from arcwise.repair.outcome import Outcome
from arcwise.treebank.arrays import Mask, offsets
from arcwise.treebank.column import ABSENT, Column
from arcwise.treebank.reading.tokens import NO_HEAD, ROOT_HEAD

# After one of these changes, ids are no longer those that were aligned with the gold.
_RENUMBERING = ("insert", "delete", "place", SPLIT_SENTENCE, JOIN_SENTENCES)


class _BasicArc(NamedTuple):
    row: int
    head: int
    relation: str


class RuleEffects:
    """Is shown the outcomes of a repair in order, and judges each changed arc as LAS would.

    Attributes:
        fixed: For each rule, the words that were wrong before one of its edits and right after.
        broke: The same for the words that were right before and wrong after.
    """

    def __init__(self, gold: Words, system: Words, *, whole_labels: bool = False) -> None:
        self.fixed = Counter[str]()
        self.broke = Counter[str]()
        pairs = align(gold, system)
        self._gold = GoldArcs.of_alignment(gold, system, pairs, whole_labels=whole_labels)
        self._heads = system.head
        self._relations = system.text["deprel"].texts()
        self._sentence_starts = offsets(system.sentence_lengths).tolist()
        self._sentences_seen = 0

    def add(self, outcome: Outcome) -> None:
        """Takes the next shard's outcome, which has to be a detailed one."""
        changes = [change for each in outcome.details for change in self._replay(each.edits)]
        self._sentences_seen += outcome.sentences
        if not changes:
            return
        rules, old_arcs, new_arcs = zip(*changes, strict=True)
        was_right = self._are_right(old_arcs)
        is_right = self._are_right(new_arcs)
        names = np.array(rules, object)
        self.fixed.update(names[is_right & ~was_right])
        self.broke.update(names[was_right & ~is_right])

    def _replay(self, edits: list[Edit]) -> Iterator[tuple[str, _BasicArc, _BasicArc]]:
        """For each word that one of a sentence's edits changed: the rule, and both arcs."""
        arcs: dict[int, _BasicArc] = {}
        for edit in edits:
            if any(change.column in _RENUMBERING for change in edit.changes):
                return
            start = self._sentence_starts[self._sentences_seen + edit.sentence]
            before: dict[int, _BasicArc] = {}
            for change in edit.changes:
                if change.column not in ("head", "deprel"):
                    continue
                row = start + int(change.word) - 1
                arc = arcs.get(row) or _BasicArc(row, self._heads[row], self._relations[row])
                before.setdefault(row, arc)
                if change.column == "head":
                    arcs[row] = arc._replace(head=_head_row(change.new, start))
                else:
                    arcs[row] = arc._replace(relation=change.new)
            for row, arc in before.items():
                yield edit.rule, arc, arcs[row]

    def _are_right(self, arcs: tuple[_BasicArc, ...]) -> Mask:
        rows, heads, relations = zip(*arcs, strict=True)
        return self._gold.is_right(np.array(heads), Column.of_texts(relations), np.array(rows))


def _head_row(head: str, sentence_start: int) -> int:
    if head == "0":
        return ROOT_HEAD
    if head == ABSENT:
        return NO_HEAD
    return sentence_start + int(head) - 1
