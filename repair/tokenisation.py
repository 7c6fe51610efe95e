"""Edits to a sentence's words and tokens, which IDs, ranges and the text then follow."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from arcwise.repair import fields
from arcwise.repair.mwe_codes import MweCodes
from arcwise.repair.rows import Change, PassedOver, Row
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

# New nodes go by ids that no sentence reaches, until all are renumbered.
_FIRST_NEW_ID = 1_000_000


class Tokenisation:
    """`nodes` are the words and empty nodes in order; `tokens` maps a word to its range line."""

    def __init__(self, draft: "Draft") -> None:
        self.draft = draft
        self.reset()
        self._old_surface = self._surface()

    def reset(self) -> None:
        """Takes the words and tokens from the draft's lines, forgetting any change to them."""
        rows = self.draft.original_rows()
        self.has_changed = False
        self.deleted: set[Row] = set()
        self.nodes = [row for row in rows if "-" not in row.id]
        self.by_id = {row.id: row for row in self.nodes}
        self.tokens: dict[Row, Row] = {}
        for token in (row for row in rows if "-" in row.id):
            first, last = map(int, token.id.split("-"))
            self.tokens |= {self.by_id[str(word)]: token for word in range(first, last + 1)}
        self._made = _FIRST_NEW_ID
        self._expressions = MweCodes(self.draft, self.words)
        self._anchors: dict[Row, str] = {}

    @property
    def words(self) -> list[Row]:
        return [row for row in self.nodes if row.is_word]

    def token(self, word: Row) -> Row:
        """The line that holds the word's surface form and spacing."""
        return self.tokens.get(word, word)

    def parts(self, token: Row) -> list[Row]:
        return [word for word in self.words if self.token(word) is token]

    def is_glued(self, token: Row) -> bool:
        return "SpaceAfter=No" in fields.items(self.draft.get(token, "misc"))

    def glue(self, token: Row, glued: bool) -> None:
        if "misc" in self.draft.layout and glued != self.is_glued(token):
            self.draft.set(token, "misc.SpaceAfter", "No" * glued)

    def _new_row(self, suffix: str = "") -> Row:
        self._made += 1
        cells = [ABSENT] * len(self.draft.layout)
        cells[self.draft.layout["id"]] = f"{self._made}{suffix}"
        return Row("\t".join(cells), self.draft.layout["id"])

    def _record(self, verb: str, row: Row, detail: str = "") -> None:
        self.has_changed = True
        self.draft.changes.append(Change(row.id, verb, self.draft.get(row, "form"), detail))

    def _neighbour(self, row: Row, side: str) -> Row | None:
        index = self.nodes.index(row)
        others = self.nodes[index + 1 :] if side == "after" else reversed(self.nodes[:index])
        return next((other for other in others if other.is_word), None)

    def _put_beside(self, row: Row, side: str, anchor: Row) -> None:
        self.nodes.insert(self.nodes.index(anchor) + (side == "after"), row)
        before = self._neighbour(row, "before")
        after = self._neighbour(row, "after")
        if not (row.is_word and before):
            return
        if after and before in self.tokens and self.token(before) is self.token(after):
            self.tokens[row] = self.tokens[before]
        elif side == "after":
            self.glue(row, self.is_glued(self.token(before)))
            self.glue(self.token(before), False)

    def _take_out(self, row: Row) -> None:
        before = self._neighbour(row, "before")
        token = self.tokens.pop(row, None)
        self.nodes.remove(row)
        if token and len(rest := self.parts(token)) < 2:
            for word in rest:
                self.glue(word, self.is_glued(self.tokens.pop(word)))
        elif before and row.is_word and not token:
            # Punctuation takes its own closeness away with it; a word leaves its neighbours'.
            glued = self.is_glued(self.token(before)), self.is_glued(row)
            self.glue(
                self.token(before),
                all(glued) if self.draft.get(row, "upos") == "PUNCT" else any(glued),
            )

    def insert(self, side: str, anchor: Row, *, empty: bool = False) -> Row:
        """It hangs from the anchor as `dep`, unless the sentence has not been parsed."""
        draft = self.draft
        row = self._new_row(".1" * empty)
        self.by_id[row.id] = row
        self._put_beside(row, side, anchor)
        self._record("insert", row, f"{side} {anchor.id}")
        if empty:
            self._anchors[row] = anchor.id
        elif any(draft.get(word, "head") != ABSENT for word in self.words):
            head = (
                anchor
                if anchor.is_word
                else self._neighbour(row, "before") or self._neighbour(row, "after")
            )
            assert head
            draft.attach(row, head.id, "dep")
            if draft.get(head, "deps") != ABSENT:
                draft.put(row, "deps", f"{head.id}:dep")
        return row

    def place(self, row: Row, side: str, anchor: Row) -> None:
        if row is anchor or self.nodes.index(row) - self.nodes.index(anchor) == (
            1 if side == "after" else -1
        ):
            return
        was_in_token = row in self.tokens
        self.has_changed = True
        self._take_out(row)
        self.glue(row, False)
        self._put_beside(row, side, anchor)
        if was_in_token or row in self.tokens:
            raise PassedOver("it would break up a multiword token")
        self._record("place", row, f"{side} {anchor.id}")

    def delete(self, row: Row, heir: Row | None = None) -> None:
        """Its dependents go to the heir, or else to its own head."""
        draft = self.draft
        if self.words == [row]:
            raise PassedOver("it would leave no word")
        head = heir.id if heir else draft.get(row, "head")
        relation = draft.get(row, "deprel")
        for other in (other for other in self.nodes if other is not row):
            if other.is_word and draft.get(other, "head") == row.id:
                if head == row.id:
                    raise PassedOver("a head would dangle")
                draft.attach(other, head, relation if head == "0" else None)
            self._unlink(other, row, heir)
        self._record("delete", row)
        self._take_out(row)
        del self.by_id[row.id]
        self.deleted.add(row)

    def _unlink(self, node: Row, gone: Row, heir: Row | None) -> None:
        """Enhanced arcs from a deleted node go to its heir or go too, but leave no node without."""
        draft = self.draft
        arcs = fields.enhanced_arcs(draft.get(node, "deps"))
        if all(head != gone.id for head, _ in arcs):
            return
        moved = [(heir.id if heir and head == gone.id else head, label) for head, label in arcs]
        basic = [(draft.get(node, "head"), draft.get(node, "deprel"))]
        fallback = basic if node.is_word else fields.enhanced_arcs(draft.get(gone, "deps"))
        kept, others = (
            [arc for arc in some if arc[0] not in (gone.id, node.id, ABSENT)]
            for some in (moved, fallback)
        )
        draft.put(node, "deps", fields.deps_of(kept or others))

    def split(self, row: Row, first: str, second: str) -> Row:
        draft = self.draft
        if not (row.is_word and first and second):
            raise PassedOver("only a word can be split, and only into two parts")
        whole = draft.get(row, "form")
        token = self.tokens.get(row)
        glued = token and self.is_glued(token)
        new = self.insert("after", row)
        draft.set(row, "form", first)
        draft.set(new, "form", second)
        self._expressions.share(row, new)
        for column in {"upos", "xpos"} & draft.layout.keys():
            draft.put(new, column, draft.get(row, column))
        if token:
            self.tokens[new] = token
            self.glue(new, False)
            self.glue(token, bool(glued))
        else:
            self.glue(row, fields.same(first + second, whole))
        return new

    def merge(self, row: Row, into: Row) -> None:
        draft = self.draft
        left, right = sorted([row, into], key=self.nodes.index)
        token = self.tokens.get(row)
        if (
            not left.is_word
            or self._neighbour(left, "after") is not right
            or token is not self.tokens.get(into)
        ):
            raise PassedOver("only neighbouring words, in one token or in none, can be merged")
        form = ("" if token or self.is_glued(left) else " ").join(
            draft.get(word, "form") for word in (left, right)
        )
        before = self._neighbour(left, "before")
        spacing = (
            [(self.token(before), self.is_glued(self.token(before)))]
            if before and not token
            else []
        )
        spacing += [] if token else [(into, self.is_glued(right))]
        above: Row | None = into
        for _ in self.nodes:
            above = above and draft.find(draft.get(above, "head"))
            if above is row:
                draft.attach(into, draft.get(row, "head"), draft.get(row, "deprel"))
                break
        self._expressions.share(row, into)
        self.delete(row, into)
        draft.set(
            into, "form", draft.get(token, "form") if token and into not in self.tokens else form
        )
        for line, glued in spacing:
            self.glue(line, glued)

    def fuse(self, first: Row, last: Row, form: str | None) -> None:
        words = self.words
        parts = (
            words[words.index(first) : words.index(last) + 1]
            if first.is_word and last.is_word
            else []
        )
        if first in self.tokens and self.parts(self.tokens[first]) == parts:
            return
        if len(parts) < 2 or any(word in self.tokens for word in parts):
            raise PassedOver("a multiword token takes two or more words that are in no other")
        token = self._new_row("-0")
        self.draft.set(
            token, "form", form or "".join(self.draft.get(word, "form") for word in parts)
        )
        self.glue(token, self.is_glued(last))
        for word in parts:
            self.tokens[word] = token
            self.glue(word, False)
        self._record("fuse", first, f"to {last.id}")

    def unfuse(self, word: Row) -> None:
        if token := self.tokens.get(word):
            parts = self.parts(token)
            spells = "".join(self.draft.get(part, "form") for part in parts) == self.draft.get(
                token, "form"
            )
            for part in parts:
                self.glue(part, self.is_glued(token) if part is parts[-1] else spells)
                del self.tokens[part]
            self._record("unfuse", token)

    def _surface(self) -> list[tuple[Row, str, bool]]:
        tokens = dict.fromkeys(map(self.token, self.words))
        return [(token, self.draft.get(token, "form"), self.is_glued(token)) for token in tokens]

    def finish(self) -> list[str]:
        draft = self.draft
        for row, anchor in self._anchors.items():
            if draft.get(row, "deps") == ABSENT and anchor in self.by_id:
                draft.put(row, "deps", f"{anchor}:dep")
        self._expressions.finish(self.words)
        self.respell_text()
        rows = list(self._renumbered())
        ends = [row.tail.rstrip("\r") + draft.line_end for row in rows]
        ends[-1] = rows[-1].tail.rstrip("\r") + draft.last_line_end
        return ["\t".join(row.cells) + end for row, end in zip(rows, ends, strict=True)]

    def respell_text(self) -> None:
        """Rewrites the text comment. Where it had unusual spaces between tokens, they stay."""
        text = self.draft.comment("text")
        surface = self._surface()
        if text is None or [token[1:] for token in surface] == [
            token[1:] for token in self._old_surface
        ]:
            return
        gaps = {}
        for token, form, _ in self._old_surface:
            if text.startswith(form):
                rest = text[len(form) :]
                text = rest.lstrip()
                gaps[token] = rest[: len(rest) - len(text)].replace("\t", " ")
        spelt = (form + ("" if glued else gaps.get(token) or " ") for token, form, glued in surface)
        self.draft.set_comment("text", "".join(spelt).rstrip())

    def _renumbered(self) -> Iterator[Row]:
        draft = self.draft
        new_ids = {"0": "0"}
        word = empty = 0
        for row in self.nodes:
            word, empty = (word + 1, 0) if row.is_word else (word, empty + 1)
            new_ids[row.id] = f"{word}.{empty}" if empty else str(word)

        write = draft.renumber

        opened = set()
        for row in self.nodes:
            if (token := self.tokens.get(row)) and token not in opened:
                opened.add(token)
                write(token, "id", f"{new_ids[row.id]}-{new_ids[self.parts(token)[-1].id]}")
                yield token
            write(row, "id", new_ids[row.id])
            for column in ("head", "phead"):
                write(
                    row,
                    column,
                    new_ids.get(
                        draft.get(row, column), ABSENT if row.is_word else draft.get(row, column)
                    ),
                )
            arcs = fields.enhanced_arcs(draft.get(row, "deps"))
            if any(new_ids[head] != head for head, _ in arcs):
                write(row, "deps", fields.deps_of((new_ids[head], label) for head, label in arcs))
            yield row
