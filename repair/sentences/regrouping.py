"""Carries out the splits and joins that the edits of one round have asked for."""

from collections.abc import Mapping, Sequence

from arcwise.repair.comments import SENT_ID
from arcwise.repair.draft import Draft
from arcwise.repair.rows import NEXT, Layout
from arcwise.repair.sentences.joining import joined_sentences
from arcwise.repair.sentences.order import SentenceOrder
from arcwise.repair.sentences.splitting import split_sentence


class Regrouping:
    """Changes the order of the sentences, and their texts.

    Args:
        order: The sentences.
        texts: The present text of each that was edited, by its number.
        layout: Their columns.

    Attributes:
        given_ids: The `sent_id` that each part of a split sentence was last given.
    """

    def __init__(self, order: SentenceOrder, texts: dict[int, str], layout: Layout) -> None:
        self._order = order
        self._texts = texts
        self._layout = layout
        self.given_ids: dict[int, str] = {}
        # For each of those parts, the id of the whole and all its parts in order.
        self._wholes: dict[int, tuple[str, list[int]]] = {}

    def split(self, sentence: int, first_words: Sequence[str]) -> list[int]:
        """Returns the parts."""
        texts = split_sentence(self._texts[sentence], self._layout, first_words)
        parts = [sentence]
        for _ in texts[1:]:
            parts.append(self._order.add_after(parts[-1]))
        self._texts.update(zip(parts, texts, strict=True))
        self._number(parts)
        return parts

    def _number(self, parts: list[int]) -> None:
        """The parts of `s` are `s-1`, `s-2` and so on, however many splits it takes."""
        sentence = parts[0]
        whole_id = self._sent_id(sentence)
        if not whole_id:
            return
        all_parts = [sentence]
        if self.given_ids.get(sentence) == whole_id:
            whole_id, all_parts = self._wholes[sentence]
        place = all_parts.index(sentence)
        all_parts[place : place + 1] = parts
        all_parts[:] = [part for part in all_parts if part in self._texts]
        # What follows a slash names the language or the layer, in a parallel treebank.
        stem, slash, zone = whole_id.partition("/")
        for number, part in enumerate(all_parts, 1):
            new_id = f"{stem}-{number}{slash}{zone}"
            given = self.given_ids.get(part)
            # An id that a rule has set meanwhile stays.
            if part in parts or (given != new_id and given == self._sent_id(part)):
                self._give_id(part, new_id)
                self._wholes[part] = whole_id, all_parts

    def _sent_id(self, sentence: int) -> str | None:
        return Draft(self._texts[sentence], self._layout).comment(SENT_ID)

    def _give_id(self, sentence: int, sent_id: str) -> None:
        draft = Draft(self._texts[sentence], self._layout)
        draft.set_comment(SENT_ID, sent_id.replace("\t", " "))
        self._texts[sentence] = draft.text()
        self.given_ids[sentence] = sent_id

    def chain(self, sentence: int, relations: Mapping[int, str]) -> list[int]:
        """The sentence and those to be joined to it. `relations` has each that joins its next."""
        chain = [sentence]
        while chain[-1] in relations:
            chain.append(self._order.neighbour(chain[-1], NEXT))
        return chain

    def join(self, chain: Sequence[int], texts: Sequence[str], relations: Sequence[str]) -> None:
        """Raises PassedOver, before any change, if they cannot be joined."""
        drafts = [Draft(text, self._layout) for text in texts]
        self._texts[chain[0]] = joined_sentences(drafts, relations)
        for sentence in chain[1:]:
            self._order.absorb_next(chain[0])
            self._texts.pop(sentence, None)
