"""The edited texts of a shard's sentences. Every edit, whoever proposes it, is made here."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from arcwise.repair.actions import MissingOperand
from arcwise.repair.draft import Draft
from arcwise.repair.rows import Change, Layout, PassedOver, Refused
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.lazy import lazy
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


class Editor:
    """Holds what has been done to a shard so far.

    Attributes:
        texts: The present text of each sentence that was edited, by its number.
        edits: Every edit, in the order made.
    """

    def __init__(self, shard: Shard) -> None:
        self.shard = shard
        self.texts: dict[int, str] = {}
        self.edits: list[Edit] = []
        self._layout = Layout(shard.columns)
        # For a sentence and a rule, the reason for each word that was passed over.
        self._skips: dict[tuple[int, str], dict[str, str]] = {}

    def edit(
        self,
        sentence: int,
        text: str,
        rule: str,
        edit: Callable[[Draft, Operands], None],
        ways: Iterable[tuple[str, Operands]],
        every_match: bool,
    ) -> bool:
        """Tries the ways in order, and says whether the sentence changed.

        Args:
            sentence: Its number in the shard.
            text: Its present text.
            rule: The name under which edits are recorded.
            edit: Changes a draft, given one way's operands.
            ways: The id of each way's match, and its operands. A match is edited once at most.
            every_match: Whether to go on to the other matches after an edit. Only edits that leave
                the words in their places allow that.
        """
        draft = Draft(text, self._layout, lambda: self._entity_fields[sentence])
        skips: dict[str, str] = {}
        edited_match = None
        try:
            for match, operands in ways:
                if match == edited_match:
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
                if not every_match:
                    # Whatever is still passed over will show when the sentence is next looked at.
                    skips.clear()
                    break
                if skips:
                    skips.pop(match, None)
            if edited_match is not None:
                self.texts[sentence] = draft.text()
                if self._skips:
                    self._skips.pop((sentence, rule), None)
        except Refused as refusal:
            raise self.error(sentence, f"{rule}: {refusal}") from None
        if skips:
            self._skips[sentence, rule] = self._skips.get((sentence, rule), {}) | skips
        return edited_match is not None

    @lazy
    def _entity_fields(self) -> list[str | None]:
        return self.shard.origins.sections("entity_fields")

    def skipped(self) -> list[SkippedMatch]:
        return [
            SkippedMatch(sentence, rule, word, reason)
            for (sentence, rule), reasons in sorted(self._skips.items())
            for word, reason in reasons.items()
        ]

    def forget_unchanged(self) -> None:
        """Drops the texts of sentences that later edits have brought back to where they were."""
        edited = list(self.texts)
        originals = self.shard.sentence_texts(np.array(edited, np.intp))
        for sentence, original in zip(edited, originals, strict=True):
            if self.texts[sentence] == original:
                del self.texts[sentence]

    def error(self, sentence: int, cause: str) -> RepairError:
        sentences = np.array([sentence])
        (origin,) = self.shard.origins.of(sentences)
        (sent_id,) = self.shard.attributes.sentence_ids.take(sentences).texts()
        return RepairError(origin.file, origin.line, sent_id, cause)
