"""Edits to a sentence's words and tokens, which everything that refers to them then follows."""

from typing import TYPE_CHECKING

from arcwise.repair import enhanced, fields, numbering
from arcwise.repair.annotation import boundaries, dissolving, pointers
from arcwise.repair.annotation.boundaries import TOKEN_OPENINGS, WORD_OPENINGS, hand_on_openings
from arcwise.repair.annotation.lineage import Lineage
from arcwise.repair.annotation.markup import MARKUP, follow_markup
from arcwise.repair.annotation.mentions import ENTITY, follow_mentions
from arcwise.repair.annotation.mwe_codes import MweCodes
from arcwise.repair.annotation.spacing import NO_SPACE, SPACE, SPACE_AFTER, Gap, Spacing
from arcwise.repair.rows import Change, PassedOver, Row
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

# New nodes go by ids that no sentence reaches, until all are renumbered.
_FIRST_NEW_ID = 1_000_000


class Tokenisation:
    """The order of a sentence's nodes, and the tokens that its words make.

    Attributes:
        nodes: The words and empty nodes, in order.
        by_id: The same, by the ids that they go by during the edit.
        tokens: The multiword token of each word that is in one.
        lineage: What the edit in hand has made of the nodes.
        has_changed: Whether that edit has added, removed or moved a line.
    """

    def __init__(self, draft: "Draft") -> None:
        self._draft = draft
        self._read_rows()
        self._spacing = Spacing(draft, self.surface())

    def reset(self) -> None:
        """Forgets the changes of an edit that has been undone."""
        self._read_rows()
        self._spacing.reset()

    def _read_rows(self) -> None:
        rows = self._draft.original_rows()
        self.has_changed = False
        self.nodes = [row for row in rows if not row.is_range]
        self.by_id = {row.id: row for row in self.nodes}
        self.tokens: dict[Row, Row] = {}
        for token in rows:
            if token.is_range:
                first, last = map(int, token.id.split("-"))
                self.tokens |= {self.by_id[str(word)]: token for word in range(first, last + 1)}
        self._next_id = _FIRST_NEW_ID
        self.lineage = Lineage(self.nodes)
        self._expressions = MweCodes(self._draft, rows)
        # For each new empty node, the node that it was put beside.
        self._anchors: dict[Row, Row] = {}

    # Looking around

    @property
    def words(self) -> list[Row]:
        return [row for row in self.nodes if row.is_word]

    def _token(self, word: Row) -> Row:
        """The line that holds the word's surface form and spacing."""
        return self.tokens.get(word, word)

    def _parts(self, token: Row) -> list[Row]:
        return [word for word in self.nodes if self.tokens.get(word) is token]

    def surface(self) -> list[Row]:
        """The tokens that spell the text."""
        return list(dict.fromkeys(map(self._token, self.words)))

    def lines_of(self, nodes: list[Row]) -> list[Row]:
        """These nodes, with each multiword token before its words."""
        return list(dict.fromkeys(row for node in nodes for row in (self._token(node), node)))

    def _word_before(self, row: Row) -> Row | None:
        earlier = self.nodes[: self.nodes.index(row)]
        return next((other for other in reversed(earlier) if other.is_word), None)

    def _word_after(self, row: Row) -> Row | None:
        later = self.nodes[self.nodes.index(row) + 1 :]
        return next((other for other in later if other.is_word), None)

    def _form(self, *rows: Row) -> str:
        """What the lines spell with nothing between them."""
        return "".join(self._draft.get(row, "form") for row in rows)

    # The actions

    def insert(self, side: str, anchor: Row, *, empty: bool = False) -> Row:
        """It hangs from the anchor as `dep`, unless the sentence has not been parsed."""
        row = self._new_node(side, anchor, empty=empty)
        if empty:
            self._anchors[row] = anchor
        else:
            self._make_room(row, side)
            self._hang(row, anchor)
        return row

    def place(self, row: Row, side: str, anchor: Row) -> None:
        distance = self.nodes.index(row) - self.nodes.index(anchor)
        if distance in (0, 1 if side == "after" else -1):
            return
        self._record("place", row, f"{side} {anchor.id}")
        old_words = self.words
        others = [node for node in self.nodes if node is not row]
        others.insert(_place_beside(others, side, anchor), row)
        # Passing only empty nodes changes nothing in the text.
        if [node for node in others if node.is_word] == old_words:
            self.nodes = others
            return
        if row in self.tokens:
            raise PassedOver("it would break up a multiword token")
        self._close_up(row)
        self._spacing.put_after(row, SPACE)
        self.nodes = others
        self._make_room(row, side)
        if row in self.tokens:
            raise PassedOver("it would break up a multiword token")
        self.lineage.moved.add(row)

    def delete(self, row: Row) -> None:
        """Its dependents go to its head."""
        if self.words == [row]:
            raise PassedOver("it would leave no word")
        token = self.tokens.get(row)
        if token and len(self._parts(token)) == 2:
            self._leave_one_part(token, row)
        elif row.is_word:
            self._close_up(row)
        self._remove(row, heir=None)

    def split(self, word: Row, first: str, second: str) -> Row:
        draft = self._draft
        if not (word.is_word and first and second):
            raise PassedOver("only a word can be split, and only into two parts")
        whole = self._form(word)
        new = self._new_node("after", word)
        self._hang(new, word)
        draft.set(word, "form", first)
        draft.set(new, "form", second)
        for column in ("upos", "xpos"):
            if column in draft.layout:
                draft.put(new, column, draft.get(word, column))

        self.lineage.record_split(word, new)
        self._expressions.share(word, new)
        boundaries.divide_extent(draft, word, whole, [word, new])
        if word in self.tokens:
            self.tokens[new] = self.tokens[word]
        else:
            inner_gap = NO_SPACE if fields.same(first + second, whole) else SPACE
            self._spacing.hand_on(word, new, leaving=inner_gap)
        return new

    def merge(self, word: Row, into: Row) -> None:
        draft = self._draft
        left, right = sorted([word, into], key=self.nodes.index)
        token = self.tokens.get(word)
        are_neighbours = left.is_word and self._word_after(left) is right
        if not are_neighbours or token is not self.tokens.get(into):
            raise PassedOver("only neighbouring words, in one token or in none, can be merged")
        form = self._form(left, right)
        if not token:
            if not self._spacing.after(left).is_glued:
                form = f"{self._form(left)} {self._form(right)}"
            self._spacing.put_after(into, self._spacing.after(right))

        boundaries.join_extents(draft, left, right, into)
        hand_on_openings(draft, TOKEN_OPENINGS + WORD_OPENINGS, word, into)
        pointers.merge_constructions(draft, word, into)
        self._expressions.share(word, into)
        if self._is_below(into, word):
            draft.attach(into, draft.get(word, "head"), draft.get(word, "deprel"))
        self._remove(word, heir=into)
        if token and self._parts(token) == [into]:
            draft.set(into, "form", self._form(token))
            self._dissolve(token, NO_SPACE)
        else:
            draft.set(into, "form", form)

    def fuse(self, first: Row, last: Row, form: str | None) -> None:
        between = self.nodes[self.nodes.index(first) : self.nodes.index(last) + 1]
        parts = [node for node in between if node.is_word]
        if first in self.tokens and self._parts(self.tokens[first]) == parts:
            return
        ends_are_words = first.is_word and last.is_word
        if not ends_are_words or len(parts) < 2 or any(word in self.tokens for word in parts):
            raise PassedOver("a multiword token takes two or more words that are in no other")
        form = form or self._form(*parts)
        if len(form.split()) > 1:
            raise PassedOver("a multiword token cannot hold a space")

        self._record("fuse", first, f"to {last.id}")
        token = self._new_row("-0")
        self._draft.set(token, "form", form)
        hand_on_openings(self._draft, TOKEN_OPENINGS, first, token)
        self._spacing.hand_on(last, token)
        for word in parts:
            self.tokens[word] = token
            self._spacing.put_after(word, SPACE)

    def unfuse(self, word: Row) -> None:
        token = self.tokens.get(word)
        if token:
            self._record("unfuse", token)
            spells_token = fields.same(self._form(*self._parts(token)), self._form(token))
            self._dissolve(token, NO_SPACE if spells_token else SPACE)

    def set_spelling(self, row: Row, key: str, value: str) -> None:
        """Sets a form or MISC. The text follows, and `SpaceAfter` goes only where UD allows it."""
        draft = self._draft
        old_misc = draft.get(row, "misc")
        draft.set(row, key, value)
        is_token = row.is_range or (row.is_word and row not in self.tokens)
        was_glued = fields.item(old_misc, SPACE_AFTER) == "No"
        if is_token:
            self._spacing.drop_contradiction(row, old_misc)
        elif not was_glued and self._spacing.after(row).is_glued:
            token = self.tokens.get(row)
            if not token or row is not self._parts(token)[-1]:
                raise PassedOver("only a token or its last word can have SpaceAfter=No")
            draft.put_item(row, SPACE_AFTER, "")
            self.set_spelling(token, f"misc.{SPACE_AFTER}", "No")

    # Their steps

    def _record(self, verb: str, row: Row, detail: str = "") -> None:
        self.has_changed = True
        self._draft.changes.append(Change(row.id, verb, self._form(row), detail))

    def _new_row(self, id_ending: str) -> Row:
        layout = self._draft.layout
        self._next_id += 1
        cells = [ABSENT] * len(layout)
        cells[layout["id"]] = f"{self._next_id}{id_ending}"
        row = Row("\t".join(cells), layout["id"])
        self._expressions.add(row)
        return row

    def _new_node(self, side: str, anchor: Row, *, empty: bool = False) -> Row:
        row = self._new_row(".1" if empty else "")
        self._record("insert", row, f"{side} {anchor.id}")
        self.by_id[row.id] = row
        self.nodes.insert(_place_beside(self.nodes, side, anchor), row)
        return row

    def _hang(self, word: Row, anchor: Row) -> None:
        draft = self._draft
        if all(draft.get(other, "head") == ABSENT for other in self.words):
            return
        head = anchor if anchor.is_word else self._word_before(word) or self._word_after(word)
        assert head
        draft.attach(word, head.id, "dep")
        if draft.get(head, "deps") != ABSENT:
            draft.put(word, "deps", f"{head.id}:dep")

    def _make_room(self, word: Row, side: str) -> None:
        """Fits a word that has just arrived into the text. It keeps close to its anchor's side."""
        before = self._word_before(word)
        after = self._word_after(word)
        if before and after and self._token(before) is self._token(after):
            self.tokens[word] = self.tokens[before]
        elif before and (side == "after" or not after):
            self._spacing.hand_on(self._token(before), word)
        elif after:
            hand_on_openings(self._draft, TOKEN_OPENINGS, self._token(after), word)
            hand_on_openings(self._draft, WORD_OPENINGS, after, word)

    def _close_up(self, word: Row) -> None:
        """Mends the text around a word that is about to leave its place."""
        before = self._word_before(word)
        after = self._word_after(word)
        hand_on_openings(self._draft, WORD_OPENINGS, word, after)
        if word in self.tokens:
            return
        hand_on_openings(self._draft, TOKEN_OPENINGS, word, after and self._token(after))
        if before and after:
            self._spacing.close_up(self._token(before), word)
        elif before:
            # What follows the last token lies between two sentences, and has to stay there.
            self._spacing.hand_on(word, self._token(before))

    def _leave_one_part(self, token: Row, leaving: Row) -> None:
        """The other word of a token of two takes the token's place in the text."""
        first, last = self._parts(token)
        self._dissolve(token, NO_SPACE)
        if leaving is first:
            hand_on_openings(self._draft, TOKEN_OPENINGS + WORD_OPENINGS, first, last)
        else:
            hand_on_openings(self._draft, WORD_OPENINGS, last, self._word_after(last))
            self._spacing.hand_on(last, first)

    def _dissolve(self, token: Row, inner_gap: Gap) -> None:
        parts = self._parts(token)
        for word in parts:
            del self.tokens[word]
            self._spacing.put_after(word, inner_gap)
            self._expressions.share(token, word)
        self._spacing.hand_on(token, parts[-1])
        dissolving.hand_down(self._draft, token, parts)

    def _is_below(self, word: Row, other: Row) -> bool:
        above: Row | None = word
        # The bound is for a sentence that has a cycle.
        for _ in self.nodes:
            above = above and self._draft.find(self._draft.get(above, "head"))
            if above is other:
                return True
        return False

    def _remove(self, row: Row, heir: Row | None) -> None:
        """Its dependents go to the heir, or else to its own head."""
        draft = self._draft
        head = heir.id if heir else draft.get(row, "head")
        # A word that takes the root's place takes its relation too.
        relation = draft.get(row, "deprel") if head == "0" else None
        self.nodes.remove(row)
        for node in self.nodes:
            if node.is_word and draft.get(node, "head") == row.id:
                if head == row.id:
                    raise PassedOver("a head would dangle")
                draft.attach(node, head, relation)
            enhanced.detach_from(draft, node, row, heir)
        self._record("delete", row)
        self.tokens.pop(row, None)
        del self.by_id[row.id]
        self.lineage.record_removal(row, heir)

    # The end of the edit

    def link_new_empty_nodes(self) -> None:
        """One that no action has linked hangs from the node that it was put beside."""
        for node, anchor in self._anchors.items():
            if self._draft.get(node, "deps") != ABSENT:
                continue
            head = self.lineage.successor(anchor)
            if head is None:
                raise PassedOver("a new empty node would have no head")
            self._draft.put(node, "deps", f"{head.id}:dep")

    def respell_text(self) -> None:
        self._spacing.respell_text(self.surface())

    def finish(self) -> list[Row]:
        """The token lines in their order, with all that refers to words brought into step."""
        draft = self._draft
        rows = self.lines_of(self.nodes)
        self._expressions.finish(rows)
        for key, follow in ((ENTITY, follow_mentions), (MARKUP, follow_markup)):
            if draft.may_have_item(key):
                follow(draft, self.lineage, self.nodes)
        self.respell_text()
        numbering.renumber(draft, rows, self.tokens, self.lineage)
        return rows


def _place_beside(nodes: list[Row], side: str, anchor: Row) -> int:
    place = nodes.index(anchor)
    return place + 1 if side == "after" else place
