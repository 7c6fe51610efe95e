"""Counts, for each rule, the words that it fixed and broke against a gold treebank."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from arcwise.compare.alignment import align
from arcwise.compare.words import NO_HEAD, ROOT, Words, main_types
from arcwise.repair.outcome import Outcome, Rewritten
from arcwise.treebank.arrays import offsets

_RESHAPING = ("insert", "delete", "place")


class Ledger:
    """A word is right if its head and its relation, less any subtype, are: as for LAS."""

    def __init__(self, gold: Words, system: Words) -> None:
        pairs = align(gold, system)
        # The last two places answer for the heads NO_HEAD and ROOT.
        system_row = np.full(len(gold.head) + 2, NO_HEAD - 1)
        system_row[pairs.gold] = pairs.system
        system_row[ROOT] = ROOT
        self._head = np.full(len(system.head), NO_HEAD - 1)
        self._head[pairs.system] = system_row.take(gold.head.take(pairs.gold))
        self._relation = (
            main_types(gold.text["deprel"])
            .take(pairs.gold)
            .placed(pairs.system, len(system.head))
            .texts()
        )
        self._system = system
        self._relations = system.text["deprel"].texts()
        self._starts = offsets(system.sentence_lengths).tolist()
        self.fixed = Counter[str]()
        self.broke = Counter[str]()

    def watching(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        before = 0
        for outcome in outcomes:
            for sentence in outcome.details:
                self._replay(
                    sentence,
                    self._starts[before + sentence.edits[0].sentence] if sentence.edits else 0,
                )
            before += outcome.sentences
            yield outcome

    def _replay(self, sentence: Rewritten, start: int) -> None:
        arcs: dict[int, tuple[int, str]] = {}
        for edit in sentence.edits:
            if any(change.column in _RESHAPING for change in edit.changes):
                return  # From here on, ids are no longer those that were aligned.
            was_right: dict[int, bool] = {}
            for word, column, _, new in edit.changes:
                if column in ("head", "deprel"):
                    row = start + int(word) - 1
                    head, relation = arcs.get(row) or (self._system.head[row], self._relations[row])
                    was_right.setdefault(row, self._is_right(row, head, relation))
                    if column == "head":
                        head = {"0": ROOT, "_": NO_HEAD}.get(new) or start + int(new) - 1
                    arcs[row] = head, new if column == "deprel" else relation
            for row, was in was_right.items():
                if was != self._is_right(row, *arcs[row]):
                    (self.broke if was else self.fixed)[edit.rule] += 1

    def _is_right(self, row: int, head: int, relation: str) -> bool:
        return bool(head == self._head[row]) and relation.partition(":")[0] == self._relation[row]
