"""The edited texts of a shard's sentences. Every edit, whoever proposes it, is made here."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple, TypeVar

import numpy as np

from arcwise.repair.actions import MissingOperand
from arcwise.repair.annotation.documents import Document, Documents
from arcwise.repair.draft import Draft
from arcwise.repair.rows import NEXT, PREVIOUS, Change, Layout, PassedOver, Refused
from arcwise.repair.sentences.breaks import NO_BREAKS, Breaks
from arcwise.repair.sentences.order import SentenceOrder
from arcwise.repair.sentences.regrouping import Regrouping
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard

Operands = TypeVar("Operands")


class RepairError(ArcwiseError):
    """Rules that never settle, or a value that cannot be written.

    Attributes:
        file: The treebank file.
        line: The first line of the sentence.
        sent_id: The sentence's id.
        cause: What went wrong, without the place.

    >>> rules = arcwise.Rules.parse('repair grow "Grow" when root do set lemma = self.lemma + "s"')
    >>> try:
    ...     arcwise.load("examples/gaelic.conllu").repair(rules)
    ... except arcwise.RepairError as error:
    ...     print(error.cause)
    grow never settles: it is still changing after ... rounds
    """

    def __init__(self, file: str, line: int, sent_id: str, cause: str) -> None:
        super().__init__(file, line, sent_id, cause)
        self.file = file
        self.line = line
        self.sent_id = sent_id
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: sentence {self.sent_id}: {self.cause}"


class Edit(NamedTuple):
    """What one rule changed at one match. `sentence` is a number within the shard."""

    sentence: int
    rule: str
    changes: list[Change]


class SkippedMatch(NamedTuple):
    """A match that was passed over because its edit would have spoilt the sentence."""

    sentence: int
    rule: str
    word: str
    reason: str


class Extent(Enum):
    """How many of a sentence's ways are edited in one go."""

    FIRST_WAY = auto()
    # This is only for edits that leave the words in their places.
    ONE_WAY_OF_EACH_MATCH = auto()
    EACH_WAY = auto()


class Editor:
    """Holds what has been done to a shard so far.

    Attributes:
        texts: The present text of each sentence that was edited, by its number.
        edits: Every edit, in the order made.
        order: The sentences that there are now, and what they come from.
    """

    def __init__(self, shard: Shard) -> None:
        self.shard = shard
        self.texts: dict[int, str] = {}
        self.edits: list[Edit] = []
        self.order = SentenceOrder(shard)
        self._layout = Layout(shard.columns)
        self._documents = Documents(shard)
        self._regrouping = Regrouping(self.order, self.texts, self._layout)
        self._breaks: dict[int, Breaks] = {}
        # For a sentence and a rule, the reason for each word that was passed over.
        self._skips: dict[tuple[int, str], dict[str, str]] = {}

    def edit(
        self,
        sentence: int,
        text: str,
        rule: str,
        edit: Callable[[Draft, Operands], None],
        ways: Iterable[tuple[str, Operands]],
        extent: Extent,
    ) -> bool:
        """Tries the ways in order, and says whether the sentence changed.

        Args:
            sentence: Its number in the shard.
            text: Its present text.
            rule: The name under which edits are recorded.
            edit: Changes a draft, given one way's operands.
            ways: The id of each way's match, and its operands.
            extent: How far to go on after an edit.
        """
        draft = Draft(
            text,
            self._layout,
            lambda: Document(self._documents, self.order.source(sentence)),
            lambda side: Draft(self._text(self.order.neighbour(sentence, side)), self._layout),
        )
        is_each_way = extent is Extent.EACH_WAY
        stops_at_first = extent is Extent.FIRST_WAY
        skips: dict[str, str] = {}
        edited_match = None
        try:
            for match, operands in ways:
                if match == edited_match and not is_each_way:
                    continue
                try:
                    changes = draft.apply(edit, operands)
                except MissingOperand:
                    continue
                except PassedOver as reason:
                    skips.setdefault(match, str(reason))
                    continue
                if not changes:
                    continue
                self.edits.append(Edit(sentence, rule, changes))
                edited_match = match
                if stops_at_first:
                    # Whatever is still passed over will show when the sentence is next looked at.
                    skips.clear()
                    break
                if skips and not is_each_way:
                    skips.pop(match, None)
            if edited_match is not None:
                self.texts[sentence] = draft.text()
                if draft.breaks is not NO_BREAKS:
                    self._breaks[sentence] = draft.breaks
                if self._skips:
                    self._skips.pop((sentence, rule), None)
        except Refused as refusal:
            raise self.error(sentence, f"{rule}: {refusal}") from None
        if skips:
            self._skips[sentence, rule] = self._skips.get((sentence, rule), {}) | skips
        return edited_match is not None

    def regroup(self, rule: str) -> None:
        """Makes the splits and joins that the rule's edits have asked for since the last call."""
        # For each sentence that is to be joined to its next, the relation.
        relations: dict[int, str] = {}
        joined_to_previous: dict[int, str] = {}
        for sentence, breaks in sorted(self._breaks.items()):
            parts = [sentence]
            if breaks.cuts:
                parts = self._regrouping.split(sentence, breaks.cuts)
            for side, relation in breaks.joins:
                if side == NEXT:
                    relations[parts[-1]] = relation
                else:
                    joined_to_previous[sentence] = relation
        self._breaks = {}
        for sentence, relation in joined_to_previous.items():
            relations.setdefault(self.order.neighbour(sentence, PREVIOUS), relation)
        self._join(rule, relations)

    def _join(self, rule: str, relations: dict[int, str]) -> None:
        later = {self.order.neighbour(sentence, NEXT) for sentence in relations}
        for first in sorted(relations.keys() - later):
            chain = self._regrouping.chain(first, relations)
            texts = list(map(self._text, chain))
            try:
                self._regrouping.join(chain, texts, [relations[each] for each in chain[:-1]])
            except (PassedOver, Refused) as reason:
                # The edits that asked for it have been made, and can no longer be passed over.
                raise self.error(first, f"{rule}: {reason}") from None

    def _text(self, sentence: int) -> str:
        return self.texts.get(sentence) or self.shard.sentence_texts(np.array([sentence]))[0]

    @property
    def given_ids(self) -> dict[int, str]:
        """The `sent_id` of each part of a sentence that was split."""
        return self._regrouping.given_ids

    def replacements(self) -> tuple[dict[int, str], dict[int, int]]:
        """Each changed passage's new text, and its last sentence, both by its first sentence."""
        if not self.order.regrouped:
            return self.texts, {}
        firsts, lasts = self.order.passages(np.array(list(self.texts), np.intp))
        last_sentences = dict(zip(firsts.tolist(), lasts.tolist(), strict=True))
        texts = {}
        for first, last in last_sentences.items():
            sentences = [self.texts[sentence] for sentence in self.order.within(first, last)]
            blank_line = "\n\r\n" if sentences[0].endswith("\r") else "\n\n"
            texts[first] = blank_line.join(sentences)
        return _that_differ(self.shard, texts, last_sentences), last_sentences

    def skipped(self) -> list[SkippedMatch]:
        def place(entry: tuple[tuple[int, str], object]) -> tuple[int, int, str]:
            (sentence, rule), _ = entry
            return self.order.source(sentence), sentence, rule

        return [
            SkippedMatch(sentence, rule, word, reason)
            for (sentence, rule), reasons in sorted(self._skips.items(), key=place)
            for word, reason in reasons.items()
        ]

    def forget_unchanged(self) -> None:
        """Drops the texts of sentences that later edits have brought back to where they were."""
        # Otherwise that is left to `replacements`, which compares whole passages.
        if not self.order.regrouped:
            for sentence in self.texts.keys() - _that_differ(self.shard, self.texts, {}).keys():
                del self.texts[sentence]

    def error(self, sentence: int, cause: str) -> RepairError:
        sentences = np.array([self.order.source(sentence)])
        (origin,) = self.shard.origins.of(sentences)
        (sent_id,) = self.shard.attributes.sentence_ids.take(sentences).texts()
        return RepairError(origin.file, origin.line, sent_id, cause)


def _that_differ(
    shard: Shard, texts: dict[int, str], last_sentences: dict[int, int]
) -> dict[int, str]:
    originals = shard.passage_texts(list(texts), last_sentences)
    pairs = zip(texts.items(), originals, strict=True)
    return {first: text for (first, text), original in pairs if text != original}
