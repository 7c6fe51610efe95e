"""One sentence being edited. Only the lines that an edit touches are taken apart."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from arcwise.repair import enhanced, fields
from arcwise.repair.annotation.documents import Document
from arcwise.repair.comments import key_and_value
from arcwise.repair.fields import checked
from arcwise.repair.rows import Change, Layout, PassedOver, Refused, Row
from arcwise.repair.sentences.breaks import NO_BREAKS, Breaks
from arcwise.repair.sentences.cuts import require_clean_cuts
from arcwise.repair.soundness import require_sound_tree
from arcwise.repair.tokenisation import Tokenisation
from arcwise.treebank.column import ABSENT

Operands = TypeVar("Operands")

_BYTE_ORDER_MARK = "\ufeff"


class Draft:
    """A sentence's lines, to which edits are applied whole or not at all.

    Args:
        text: The sentence.
        layout: Its columns.
        document: Gives the document that it is in. Few edits need to ask.
        neighbour: Gives the sentence on one side of it, or raises PassedOver.

    Attributes:
        comments: The lines before the first token.
        changes: What the edit in hand has changed so far; between edits, the last edit's changes.
        breaks: The splits and joins that the edits have asked for. The editor makes them.
    """

    def __init__(
        self,
        text: str,
        layout: Layout,
        document: Callable[[], Document] = Document,
        neighbour: Callable[[str], "Draft"] | None = None,
    ) -> None:
        self.layout = layout
        self.document = document
        self.neighbour = neighbour
        self.changes: list[Change] = []
        self.breaks = NO_BREAKS
        self._mark = ""
        if text.startswith(_BYTE_ORDER_MARK):
            self._mark = _BYTE_ORDER_MARK
            text = text[1:]
        self._lines = text.split("\n")
        self._first_token = 0
        for line in self._lines:
            if line[:1] != "#" and line.strip():
                break
            self._first_token += 1
        self.comments = self._lines[: self._first_token]
        self._rows: dict[int, Row] = {}
        # For each edit that moved lines: the rows by their old lines, and in their new order.
        self._moves: list[tuple[dict[int, Row], list[Row]]] = []
        self._tokenisation: Tokenisation | None = None
        # For the edit in hand: the cells that it overwrote, and the heads that it changed.
        self._overwritten: list[tuple[Row, int, str]] = []
        self._old_heads: dict[Row, str] = {}
        self._has_removed_arcs = False

    # The transaction

    def apply(self, edit: Callable[["Draft", Operands], None], operands: Operands) -> list[Change]:
        """Calls `edit(self, operands)`, and keeps either all that it does or nothing.

        Returns:
            The changes, which are none if the sentence ends up as it was.

        Raises:
            PassedOver: The edit would spoil the sentence, which is left as it was.
        """
        earlier_changes = self.changes
        old_comments = self.comments
        old_breaks = self.breaks
        self.changes = []
        self._overwritten = []
        self._has_removed_arcs = False
        try:
            edit(self, operands)
            if self._old_heads:
                require_sound_tree(self, self._old_heads)
            if self._old_heads or self._has_new_lines:
                self._keep_enhanced_graph_whole()
            if self._commit(old_comments, old_breaks):
                return self.changes
        except PassedOver:
            self.breaks = old_breaks
            self._roll_back(old_comments, earlier_changes, may_have_moved_rows=True)
            raise
        self._roll_back(old_comments, earlier_changes, may_have_moved_rows=self._has_new_lines)
        return []

    @property
    def _has_new_lines(self) -> bool:
        return self._tokenisation is not None and self._tokenisation.has_changed

    def _keep_enhanced_graph_whole(self) -> None:
        if self._tokenisation:
            self._tokenisation.link_new_empty_nodes()
        # A rule that takes arcs away may leave it to a later rule to add others.
        if not self._has_removed_arcs and (old_deps := self._old_values("deps")):
            enhanced.reconnect(self, old_deps)

    def _old_values(self, column: str) -> dict[Row, str]:
        """What the column held before the edit in hand, in each line where that wrote to it."""
        wanted = self.layout.get(column)
        return {
            row: old for row, position, old in reversed(self._overwritten) if position == wanted
        }

    def _commit(self, old_comments: list[str], old_breaks: Breaks) -> bool:
        """False if the edit's changes have cancelled out."""
        if self._old_heads:
            self._old_heads = {}
        if self._has_new_lines:
            return self._commit_new_lines(old_comments, old_breaks)
        if self.breaks.cuts:
            require_clean_cuts(self, self.breaks.cuts)
        if self.comments != old_comments or self.breaks != old_breaks:
            return True
        seen = set()
        for row, position, old in self._overwritten:
            # Only the first record of a cell has what it held before the edit.
            if row.cells[position] != old and (row, position) not in seen:
                return True
            seen.add((row, position))
        return False

    def _commit_new_lines(self, old_comments: list[str], old_breaks: Breaks) -> bool:
        tokenisation = self.tokenisation()
        rows = tokenisation.finish()
        lines = self.lines_of(rows)
        if self.breaks.cuts:
            self.breaks = self.breaks.renumbered(self, tokenisation.lineage)
            require_clean_cuts(Draft("\n".join(lines), self.layout), self.breaks.cuts)
        has_same_lines = lines == self._lines[self._first_token :]
        if has_same_lines and self.comments == old_comments and self.breaks == old_breaks:
            return False
        self._lines[self._first_token :] = lines
        self._moves.append((self._rows, rows))
        self._rows = {}
        self._tokenisation = None
        return True

    def lines_of(self, rows: Sequence[Row], *, is_last: bool = True) -> list[str]:
        """Each line ends as the first does, but the last may end the file with no line end."""
        lines = ["\t".join(row.cells) + row.tail.rstrip("\r") for row in rows]
        last_end = self.line_end
        if is_last:
            last_end = "\r" if self._lines[-1].endswith("\r") else ""
        return [line + self.line_end for line in lines[:-1]] + [lines[-1] + last_end]

    def _roll_back(
        self, old_comments: list[str], earlier_changes: list[Change], *, may_have_moved_rows: bool
    ) -> None:
        for row, position, old in reversed(self._overwritten):
            row.cells[position] = old
        self.comments = old_comments
        self.changes = earlier_changes
        self._old_heads = {}
        if self._tokenisation and may_have_moved_rows:
            self._tokenisation.reset()

    def text(self) -> str:
        """The sentence after its edits. A change to `# text` counts as part of the last one."""
        if self._tokenisation:
            self._tokenisation.respell_text()
        lines = self._lines
        for number, row in self._rows.items():
            lines[number] = "\t".join(row.cells) + row.tail
        return self._mark + "\n".join(self.comments + lines[self._first_token :])

    def text_of(self, rows: Sequence[Row], *, is_first: bool = True, is_last: bool = True) -> str:
        """The comments and these lines, as the first, the last or another part of the sentence."""
        mark = self._mark if is_first else ""
        return mark + "\n".join(self.comments + self.lines_of(rows, is_last=is_last))

    # Finding rows

    def row_as_it_stood(self, line: int) -> Row:
        """The token that was on this line before the first edit, wherever it is now."""
        for old_rows, new_rows in self._moves:
            if old_rows[line] not in new_rows:
                raise PassedOver("the edit of an earlier way has removed one of its words")
            line = self._first_token + new_rows.index(old_rows[line])
        return self.row(line)

    def row(self, line: int) -> Row:
        """The token on a line of the sentence, counted from 0 and with the comments."""
        row = self._rows.get(line)
        if row is None:
            row = self._rows[line] = Row(self._lines[line], self.layout["id"])
        return row

    def original_rows(self) -> list[Row]:
        """Every token line, as they stood before the edit in hand."""
        return [self.row(line) for line in range(self._first_token, len(self._lines))]

    def nodes(self) -> list[Row]:
        """The words and empty nodes as they stand now."""
        if self._tokenisation:
            return self._tokenisation.nodes
        return [row for row in self.original_rows() if not row.is_range]

    def words(self) -> list[Row]:
        return [row for row in self.nodes() if row.is_word]

    def find(self, node_id: str) -> Row | None:
        if self._tokenisation:
            return self._tokenisation.by_id.get(node_id)
        # Word n is on the n-th token line, unless ranges and empty nodes push it down.
        earliest = self._first_token
        if node_id.isdigit() and node_id != "0":
            earliest += int(node_id) - 1
        for line in range(earliest, len(self._lines)):
            if self.row(line).id == node_id:
                return self._rows[line]
        return None

    def is_deleted(self, row: Row) -> bool:
        return self._tokenisation is not None and row in self._tokenisation.lineage.removed

    def tokenisation(self) -> Tokenisation:
        """The order of the words and their tokens. From now on `# text` follows the forms."""
        if self._tokenisation is None:
            self._tokenisation = Tokenisation(self)
        return self._tokenisation

    @property
    def line_end(self) -> str:
        """What stands before each line feed: a carriage return, or nothing."""
        return "\r" if self._lines[0].endswith("\r") else ""

    # Cells

    def get(self, row: Row, column: str) -> str:
        position = self.layout.get(column)
        if position is None:
            return ABSENT
        return row.cells[position].strip(" ")

    def put(self, row: Row, column: str, value: str) -> None:
        """Writes a whole cell, unchecked, and records the change."""
        position = self.layout[column]
        old = row.cells[position]
        if not fields.same(old, value):
            row.cells[position] = value
            self._overwritten.append((row, position, old))
            self.changes.append(Change(row.id, column, old, value))

    def item(self, row: Row, key: str) -> str:
        """The value of an item of MISC, which is empty if there is none."""
        return fields.item(self.get(row, "misc"), key)

    def put_item(self, row: Row, key: str, value: str) -> None:
        """Writes an item of MISC, unchecked. An empty value removes it."""
        if "misc" in self.layout and value != self.item(row, key):
            self.put(row, "misc", fields.with_item(self.get(row, "misc"), key, value))

    def may_have_item(self, key: str) -> bool:
        """A quick test, which is false if no line had such an item before the edit."""
        return f"{key}=" in "".join(self._lines)

    def renumber(self, row: Row, column: str, value: str) -> None:
        """Writes a cell whose meaning stays the same, so that no change is recorded."""
        if value != self.get(row, column):
            position = self.layout[column]
            self._overwritten.append((row, position, row.cells[position]))
            row.cells[position] = value

    def attach(self, row: Row, head: str | None, relation: str | None) -> None:
        """Changes the basic arc, and the item of DEPS that mirrored it. None changes nothing."""
        old_head = self.get(row, "head")
        old_relation = self.get(row, "deprel")
        old = old_head, old_relation
        new = head or old_head, relation or old_relation
        if new == old:
            return
        if not row.is_word or not (head is None or head.isdigit()):
            raise PassedOver("an empty node has no place in the basic tree")
        if head and head != old_head:
            self.put(row, "head", head)
            self._old_heads.setdefault(row, old_head)
        if relation and relation != old_relation:
            self.put(row, "deprel", checked(relation, "deprel"))
        deps = self.get(row, "deps")
        if deps != ABSENT and ABSENT not in new:
            self.put(row, "deps", fields.deps_following(deps, old, new))

    def set(self, row: Row, key: str, value: str) -> None:
        """Sets a column, or an item such as `feats.Case`. An empty value unsets."""
        column, _, name = key.partition(".")
        value = checked(value.strip(" "), key)
        if value.startswith("#") and not name and self.layout[column] == 0:
            raise Refused(f"{value!r} in the first column would make its line a comment")
        if value == ABSENT and column not in ("form", "lemma"):
            value = ""
        old = self.get(row, column)
        if column == "deps":
            self.relink(row, fields.enhanced_arcs(value))
        elif name and column == "feats":
            self.put(row, column, fields.with_feature(old, name, value))
        elif name:
            self.put(row, column, fields.with_item(old, name, value))
        elif column == "feats" and not fields.same(old, value or ABSENT):
            self.put(row, column, fields.sorted_features(value))
        else:
            self.put(row, column, value or ABSENT)

    def enhanced_arcs(self, row: Row) -> list[fields.HeadAndLabel]:
        return fields.enhanced_arcs(self.get(row, "deps"))

    def relink(self, row: Row, arcs: list[fields.HeadAndLabel]) -> None:
        """Gives the node exactly these enhanced arcs."""
        old = set(self.enhanced_arcs(row))
        if set(arcs) == old:
            return
        for head, label in set(arcs) - old:
            head_exists = head == "0" or ("-" not in head and self.find(head) is not None)
            if not checked(label, "deprel") or head == row.id or not head_exists:
                raise PassedOver("an enhanced arc would dangle or loop")
        if old - set(arcs):
            self._has_removed_arcs = True
        self.put(row, "deps", fields.deps_of(arcs))

    # Comments

    def comment(self, key: str) -> str | None:
        places = self._comment_places(key)
        if not places:
            return None
        return key_and_value(self.comments[places[0]])[1]

    def set_comment(self, key: str, value: str) -> None:
        """The comment takes the place of all with its key. An empty value removes them."""
        checked(value, "sent")
        places = self._comment_places(key)
        old = self.comment(key) or ""
        wanted_count = 1 if value else 0
        is_well_formed = all("=" in self.comments[place] for place in places)
        if len(places) == wanted_count and is_well_formed and fields.same(old, value):
            return
        self.changes.append(Change("", key, old, value))
        # A new list, since a rollback puts the old one back.
        comments = [line for place, line in enumerate(self.comments) if place not in places]
        if value:
            place = places[0] if places else len(comments)
            comments.insert(place, f"# {key} = {value}{self.line_end}")
        self.comments = comments

    def _comment_places(self, key: str) -> list[int]:
        keys = (key_and_value(line)[0] for line in self.comments)
        return [place for place, found in enumerate(keys) if fields.same(found, key)]
