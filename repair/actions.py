"""The actions of repairs, a class for each. `docs/repair.md` describes them for users."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from arcwise.logic.language.rules import JOIN_SENTENCES, SPLIT_SENTENCE, Instruction
from arcwise.repair import lists
from arcwise.repair.draft import Draft
from arcwise.repair.fields import checked
from arcwise.repair.rows import PREVIOUS, Change, PassedOver, Refused, Row
from arcwise.repair.sentences.joining import require_open_start
from arcwise.treebank.column import ABSENT

# The artificial root, where an action allows it.
ROOT_ROW = Row("0", 0)

_SPELL_THE_TEXT = ("form", "misc", "misc.SpaceAfter", "misc.SpacesAfter")


class Action(ABC):
    """One step of an edit. Its words and texts have been worked out before the edit begins."""

    def __init__(self, written: Instruction) -> None:
        self.written = written

    @abstractmethod
    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> Row | str | None:
        """Changes the draft, and returns the word or the numbered value that it made, if any.

        Args:
            draft: The sentence.
            words: The words that the action names, in the order written. After them come those
                that its path reached.
            texts: Its values, in the order written.

        Raises:
            PassedOver: The change would spoil the sentence. The whole edit is then undone.
        """


class Attach(Action):
    """`attach x to y as REL`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        word, head = words
        relation = _optional(texts)
        if relation is None and head is ROOT_ROW:
            relation = "root"
        draft.attach(word, head.id, relation)


class Promote(Action):
    """`promote x as REL`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        (word,) = words
        head = draft.find(draft.get(word, "head"))
        if head is None or head is word:
            return
        relation = texts[0] if texts else draft.get(word, "deprel")
        draft.attach(word, draft.get(head, "head"), draft.get(head, "deprel"))
        draft.attach(head, word.id, relation)


class Move(Action):
    """`move PATH of x to y as REL`. The new head itself stays where it is."""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        _, head, *reached = words
        for word in reached:
            if word is not head:
                draft.attach(word, head.id, _optional(texts))


class Set(Action):
    """`set x.KEY = VALUE`, and `unset x.KEY`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        key = self.written.key
        (word,) = words
        (value,) = texts
        if key == "deprel":
            draft.attach(word, None, value.strip(" ") or ABSENT)
        elif key == "sent.id":
            draft.set_comment("sent_id", value)
        elif key.startswith("sent."):
            draft.set_comment(key.removeprefix("sent."), value)
        elif row := _holder(draft, word, key):
            _set(draft, row, key, value)


def _holder(draft: Draft, word: Row, key: str) -> Row | None:
    """The line that the key speaks of: the word's own, or that of its multiword token."""
    if key.startswith("token."):
        return draft.tokenisation().tokens.get(word)
    return word


def _set(draft: Draft, row: Row, key: str, value: str) -> None:
    key = key.removeprefix("token.")
    if key in _SPELL_THE_TEXT:
        draft.tokenisation().set_spelling(row, key, value)
    else:
        draft.set(row, key, value)


class _ListAction(Action):
    """Changes a feature or an item of MISC as a list with commas."""

    def members(self, draft: Draft, word: Row) -> list[str]:
        row = _holder(draft, word, self.written.key)
        column, _, name = self.written.key.removeprefix("token.").partition(".")
        return lists.members_in(draft.get(row, column), name) if row else []

    def write(self, draft: Draft, word: Row, members: list[str]) -> None:
        row = _holder(draft, word, self.written.key)
        if row and members != self.members(draft, word):
            _set(draft, row, self.written.key, ",".join(members))


class Add(_ListAction):
    """`add VALUE to x.KEY`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        (word,) = words
        further = lists.members_of(texts[0])
        self.write(draft, word, lists.with_members(self.members(draft, word), further))


class AddNumbered(_ListAction):
    """`add VALUE to x.KEY numbered as c`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> str:
        (word,) = words
        names = lists.members_of(texts[0])
        if not names:
            raise MissingOperand
        if len(names) > 1:
            raise Refused(f"the value {texts[0]!r} holds a comma, so it cannot be numbered")
        members = self.members(draft, word)
        member = lists.numbered(members, names[0])
        self.write(draft, word, lists.with_members(members, [member]))
        return member


class Remove(_ListAction):
    """`remove VALUE from x.KEY`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        (word,) = words
        unwanted = lists.members_of(texts[0])
        self.write(draft, word, lists.without_members(self.members(draft, word), unwanted))


class Link(Action):
    """`link x to y as REL`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        node, head = words
        draft.relink(node, [*draft.enhanced_arcs(node), (head.id, texts[0])])


class Unlink(Action):
    """`unlink x from y as REL`. Without a relation, every arc between the two goes."""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        node, head = words
        relation = _optional(texts)
        kept = [
            (other_head, label)
            for other_head, label in draft.enhanced_arcs(node)
            if other_head != head.id or relation not in (None, label)
        ]
        draft.relink(node, kept)


class Skip(Action):
    """`skip REASON if FORMULA`. Its path leads from the match to itself if the formula holds."""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        _, *reached = words
        if reached:
            raise PassedOver(texts[0])


class Insert(Action):
    """`insert n before x`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> Row:
        return draft.tokenisation().insert(self.written.side, words[0])


class InsertEmpty(Action):
    """`insert empty n after x`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> Row:
        return draft.tokenisation().insert(self.written.side, words[0], empty=True)


class Place(Action):
    """`place x before y`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        word, anchor = words
        draft.tokenisation().place(word, self.written.side, anchor)


class Delete(Action):
    """`delete x`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        draft.tokenisation().delete(words[0])


class Split(Action):
    """`split x into VALUE and n: VALUE`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> Row:
        first, second = texts
        return draft.tokenisation().split(words[0], first, second)


class Merge(Action):
    """`merge y into x`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        word, into = words
        draft.tokenisation().merge(word, into)


class Fuse(Action):
    """`fuse x to y as VALUE`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        first, last = words
        draft.tokenisation().fuse(first, last, _optional(texts))


class Unfuse(Action):
    """`unfuse x`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        draft.tokenisation().unfuse(words[0])


class SplitSentence(Action):
    """`split sentence before x`. At either end of the sentence it does nothing."""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        nodes = draft.nodes()
        place = nodes.index(words[0])
        if self.written.side == "after":
            place += 1
        first_word = next((node for node in nodes[place:] if node.is_word), None)
        breaks = draft.breaks
        if first_word is None or first_word is draft.words()[0] or first_word.id in breaks.cuts:
            return
        draft.breaks = breaks._replace(cuts=(*breaks.cuts, first_word.id))
        form = draft.get(first_word, "form")
        draft.changes.append(Change(first_word.id, SPLIT_SENTENCE, form, "before"))


class JoinSentences(Action):
    """`join next sentence as REL`"""

    def apply(self, draft: Draft, words: Sequence[Row], texts: Sequence[str]) -> None:
        side = self.written.side
        relation = checked(texts[0].strip(" "), "deprel") or ABSENT
        breaks = draft.breaks
        if side in dict(breaks.joins):
            return
        assert draft.neighbour
        # A sentence that opens a document has no need to look beyond the shard.
        if side == PREVIOUS:
            require_open_start(draft)
            draft.neighbour(side)
        else:
            require_open_start(draft.neighbour(side))
        draft.breaks = breaks._replace(joins=(*breaks.joins, (side, relation)))
        draft.changes.append(Change("", JOIN_SENTENCES, f"{side} sentence", relation))


ACTIONS: dict[str, type[Action]] = {
    "attach": Attach,
    "promote": Promote,
    "move": Move,
    "set": Set,
    "add": Add,
    "add numbered": AddNumbered,
    "remove": Remove,
    "link": Link,
    "unlink": Unlink,
    "skip": Skip,
    "insert": Insert,
    "insert empty": InsertEmpty,
    "place": Place,
    "delete": Delete,
    "split": Split,
    "merge": Merge,
    "fuse": Fuse,
    "unfuse": Unfuse,
    SPLIT_SENTENCE: SplitSentence,
    JOIN_SENTENCES: JoinSentences,
}


class MissingOperand(PassedOver):
    """A way lacks a neighbour or a captured text, so it does not count as a match at all."""


def _optional(texts: Sequence[str]) -> str | None:
    return texts[0] if texts else None
