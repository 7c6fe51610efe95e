"""One sentence being edited. Only the lines that an edit touches are taken apart."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from arcwise.repair import fields
from arcwise.treebank.column import ABSENT
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import attribute_name

if TYPE_CHECKING:
    from arcwise.repair.tokenisation import Reshaped

MARK = "\ufeff"
_BREAK = re.compile(r"[\t\r\n]")
_SPACED = ("form", "lemma", "misc")


class PassedOver(Exception):
    """The edit would spoil the sentence, for the reason given."""


class Refused(ArcwiseError):
    """A value or a column that the file cannot hold."""


class Change(NamedTuple):
    """`word` is an id as it was before the edit, and empty for a comment."""

    word: str
    column: str
    old: str
    new: str


class Layout(dict[str, int]):
    """Each column's position."""

    def __init__(self, columns: tuple[str, ...]) -> None:
        super().__init__((attribute_name(column), index) for index, column in enumerate(columns))

    def __missing__(self, column: str) -> int:
        raise Refused(f"the file has no column {column.upper()}")


class Row:
    """A token line. Until the edit ends, `id` is the one it had, and HEAD and DEPS use those."""

    __slots__ = ("cells", "id", "tail")

    def __init__(self, line: str, id_position: int) -> None:
        body = line.rstrip(" \r")
        self.cells = body.split("\t")
        self.tail = line[len(body) :]
        self.id = self.cells[id_position].strip(" ")

    @property
    def is_word(self) -> bool:
        return self.id.isdigit()


class Draft:
    def __init__(self, text: str, layout: Layout) -> None:
        self.layout = layout
        self._mark = MARK * text.startswith(MARK)
        self.lines = text[len(self._mark) :].split("\n")
        self.changes: list[Change] = []
        self.rehung: list[Row] = []
        self.rows: dict[int, Row] = {}
        # Set once words come, go or move, or the surface text may change.
        self.reshaped: Reshaped | None = None
        self.body = 0
        for line in self.lines:
            if line[:1] != "#" and line.strip():
                break
            self.body += 1
        self.comments = self.lines[: self.body]

    def row(self, line: int) -> Row:
        row = self.rows.get(line)
        if row is None:
            row = self.rows[line] = Row(self.lines[line], self.layout["id"])
        return row

    def all_rows(self) -> list[Row]:
        return [self.row(line) for line in range(self.body, len(self.lines))]

    def find(self, node_id: str) -> Row | None:
        if self.reshaped:
            return self.reshaped.by_id.get(node_id)
        # Word n is on the n-th token line, unless ranges and empty nodes push it down.
        earliest = self.body + (int(node_id) - 1 if node_id.isdigit() and node_id != "0" else 0)
        for line in range(earliest, len(self.lines)):
            if self.row(line).id == node_id:
                return self.rows[line]
        return None

    def get(self, row: Row, column: str) -> str:
        position = self.layout.get(column)
        return ABSENT if position is None else row.cells[position].strip(" ")

    def put(self, row: Row, column: str, value: str) -> None:
        position = self.layout[column]
        old = row.cells[position]
        if not fields.same(old, value):
            row.cells[position] = value
            self.changes.append(Change(row.id, column, old, value))

    def hang(self, row: Row, head: str | None, relation: str | None) -> None:
        """Change the basic arc, and the item of DEPS that mirrored it."""
        old = self.get(row, "head"), self.get(row, "deprel")
        new = head or old[0], relation or old[1]
        if new == old:
            return
        if not row.is_word or not (head is None or head.isdigit()):
            raise PassedOver("an empty node has no place in the basic tree")
        if new[0] != old[0]:
            self.put(row, "head", new[0])
            self.rehung.append(row)
        if new[1] != old[1]:
            self.put(row, "deprel", checked(new[1], "deprel"))
        if (deps := self.get(row, "deps")) != ABSENT and ABSENT not in new:
            self.put(row, "deps", fields.following(deps, old, new))

    def set(self, row: Row, key: str, value: str) -> None:
        """An empty value unsets. The basic arc is for `hang`."""
        column, _, name = key.partition(".")
        value = value.strip(" ")
        if value.startswith("#") and not name and self.layout[column] == 0:
            raise Refused(f"{value!r} in the first column would make its line a comment")
        value = "" if checked(value, key) == ABSENT and column not in _SPACED[:2] else value
        if column == "deps":
            self.relink(row, fields.arcs(value))
        elif name:
            edit = fields.with_feature if column == "feats" else fields.with_item
            self.put(row, column, edit(self.get(row, column), name, value))
        elif not fields.same(self.get(row, column), value or ABSENT):
            self.put(
                row, column, fields.sorted_features(value) if column == "feats" else value or ABSENT
            )

    def relink(self, row: Row, arcs: list[fields.Arc]) -> None:
        if set(arcs) == set(fields.arcs(self.get(row, "deps"))):
            return
        for head, label in set(arcs).difference(fields.arcs(self.get(row, "deps"))):
            if (
                not checked(label, "deprel")
                or head == row.id
                or not (head == "0" or ("-" not in head and self.find(head)))
            ):
                raise PassedOver("an enhanced arc would dangle or loop")
        self.put(row, "deps", fields.deps(arcs))

    def comment(self, key: str) -> str | None:
        lines = self._comment_lines(key)
        return self.comments[lines[0]].partition("=")[2].strip() if lines else None

    def _comment_lines(self, key: str) -> list[int]:
        keys = (line.rstrip("\r")[1:].partition("=")[0].strip() for line in self.comments)
        return [index for index, found in enumerate(keys) if fields.same(found, key)]

    def set_comment(self, key: str, value: str) -> None:
        lines = self._comment_lines(key)
        old = self.comment(key) or ""
        if len(lines) == bool(checked(value, "sent")) and fields.same(old, value):
            return
        self.changes.append(Change("", key, old, value))
        self.comments = [line for index, line in enumerate(self.comments) if index not in lines]
        if value:
            self.comments.insert(
                lines[0] if lines else len(self.comments), f"# {key} = {value}{self.line_end}"
            )

    @property
    def line_end(self) -> str:
        return "\r" * self.lines[0].endswith("\r")

    def finish(self) -> str:
        """The new text. Raises PassedOver if the edit added a cycle or a second root."""
        if self.rehung:
            self._require_sound()
        if self.reshaped:
            body = self.reshaped.finish()
        else:
            for line, row in self.rows.items():
                self.lines[line] = "\t".join(row.cells) + row.tail
            body = self.lines[self.body :]
        return self._mark + "\n".join(self.comments + body)

    def _require_sound(self) -> None:
        old_heads: dict[str, str] = {}
        for change in self.changes:
            if change.column == "head":
                old_heads.setdefault(change.word, change.old.strip(" "))
        safe = {"0", ABSENT}
        new_root = False
        for row in self.rehung:
            head = self.get(row, "head")
            if head == old_heads[row.id] or (self.reshaped and row.id not in self.reshaped.by_id):
                continue
            new_root |= head == "0"
            route: set[str] = set()
            while head not in safe and head not in route:
                route.add(head)
                above = self.find(head)
                if above is None or above is row:
                    raise PassedOver("it would make a cycle" if above else "a head would dangle")
                head = self.get(above, "head")
            safe |= route if head in safe else set()
        if new_root:
            words = [
                row
                for row in (self.reshaped.nodes if self.reshaped else self.all_rows())
                if row.is_word
            ]
            roots = sum(self.get(row, "head") == "0" for row in words)
            before = sum(
                old_heads.get(row.id, self.get(row, "head")) == "0"
                for row in self.all_rows()
                if row.is_word
            )
            if roots > max(1, before):
                raise PassedOver("it would make a second root")


@lru_cache(maxsize=1 << 14)
def checked(value: str, key: str) -> str:
    column, _, name = key.partition(".")
    if _BREAK.search(value):
        raise Refused(f"the value {value!r} holds a tab or a line break")
    if "|" in value and (name or column == "deprel"):
        raise Refused(f"the value {value!r} holds a |, which would split {key}")
    if column in ("upos", "feats", "deprel", "deps") and re.search(r"\s", value):
        raise Refused(f"the value {value!r} holds a space, which {column.upper()} cannot")
    return value
