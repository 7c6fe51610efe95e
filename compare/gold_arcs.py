"""Says whether a parser's word is right. Scores, rule learning and voting all ask here."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from arcwise.compare.alignment import Alignment
from arcwise.compare.words import Words, shared_codes
from arcwise.treebank.arrays import Ints, Mask, offsets, spread
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.tokens import NO_HEAD, ROOT_HEAD

# No parser's head equals this, so a word that is given it can never be right.
_UNKNOWN_HEAD = NO_HEAD - 1
_EVERY_WORD = slice(None)


class GoldArcs:
    """For each of a system's words, the arc that the gold gives it.

    With `whole_labels`, a relation's type is all of it, so that a wrong subtype is an error.

    Attributes:
        head: The row of the system's word that should be the head, or ROOT_HEAD. It is below
            NO_HEAD where the word or its gold head has no partner.
        relation: The gold relation, with its subtype.
        type_numbers: A number from 1 for each gold relation's type, which leaves out its subtype.
        type: That number for each word.
    """

    def __init__(self, head: Ints, relation: Column, *, whole_labels: bool = False) -> None:
        self.head = head
        self.relation = relation
        self._whole_labels = whole_labels
        names = sorted({self._type_of(value) for value in relation.vocabulary.values})
        self.type_numbers = {name: number for number, name in enumerate(names, 1)}
        self.type = self.types_of(relation)

    @classmethod
    def of_alignment(
        cls, gold: Words, system: Words, pairs: Alignment, *, whole_labels: bool = False
    ) -> "GoldArcs":
        """For two versions of one text."""
        # NO_HEAD and ROOT_HEAD are negative, so they index the two spare places at the end.
        partner = np.full(gold.size + 2, _UNKNOWN_HEAD)
        partner[pairs.gold] = pairs.system
        partner[ROOT_HEAD] = ROOT_HEAD
        head = np.full(system.size, _UNKNOWN_HEAD)
        head[pairs.system] = partner.take(gold.head.take(pairs.gold))
        relation = gold.text["deprel"].take(pairs.gold).placed(pairs.system, system.size)
        return cls(head, relation, whole_labels=whole_labels)

    @classmethod
    def of_shared_sentences(cls, gold: Words, system: Words) -> tuple["GoldArcs", Ints]:
        """For a gold that has only some of the sentences. Also gives the rows of their words."""
        gold_forms, system_forms = shared_codes(gold.text["form"], system.text["form"])
        gold_start = dict(_sentences(gold_forms, gold))
        shared = [
            (start, gold_start[forms], len(forms))
            for forms, start in _sentences(system_forms, system)
            if forms in gold_start
        ]
        if not shared:
            raise ArcwiseError("the gold treebank has none of the parsed sentences")
        system_starts, gold_starts, lengths = np.array(shared).T
        _, rows = spread(system_starts, lengths)
        _, gold_rows = spread(gold_starts, lengths)

        gold_head = gold.head.take(gold_rows)
        head = np.full(system.size, _UNKNOWN_HEAD)
        head[rows] = np.select(
            [gold_head >= 0, gold_head == ROOT_HEAD],
            [gold_head + rows - gold_rows, ROOT_HEAD],
            _UNKNOWN_HEAD,
        )
        relation = gold.text["deprel"].take(gold_rows).placed(rows, system.size)
        return cls(head, relation), rows

    def types_of(self, relations: Column) -> Ints:
        """Each relation's number in `type_numbers`, or 0 if the gold never has it."""
        values = relations.vocabulary.values
        numbers = [self.type_numbers.get(self._type_of(value), 0) for value in values]
        return np.array(numbers).take(relations.codes)

    def has_right_head(self, head: Ints, words: Ints | slice = _EVERY_WORD) -> Mask:
        """As UAS judges them: whether these heads are right for these words."""
        is_right: Mask = head == self.head[words]
        return is_right

    def is_right(self, head: Ints, relations: Column, words: Ints | slice = _EVERY_WORD) -> Mask:
        """As LAS judges them: whether the heads are right, and the relations' types."""
        has_right_type: Mask = self.types_of(relations) == self.type[words]
        return self.has_right_head(head, words) & has_right_type

    def _type_of(self, relation: str) -> str:
        if self._whole_labels:
            return relation
        return relation.partition(":")[0]


def _sentences(forms: Ints, words: Words) -> Iterator[tuple[tuple[int, ...], int]]:
    """The codes of each sentence's forms, and its first row."""
    codes = forms.tolist()
    for start, stop in pairwise(offsets(words.sentence_lengths).tolist()):
        yield tuple(codes[start:stop]), start
