"""Which nodes an edit has made out of which."""

from collections.abc import Collection

from arcwise.repair.rows import Row


class Lineage:
    """A node descends from itself, from the word it was split off, and from those merged into it.

    Attributes:
        old_nodes: The words and empty nodes in their order before the edit.
        moved: Those that the edit placed elsewhere.
    """

    def __init__(self, nodes: list[Row]) -> None:
        self.old_nodes = list(nodes)
        self.moved: set[Row] = set()
        # Only nodes that were split, merged or deleted are listed in these.
        self._heirs: dict[Row, list[Row]] = {}
        self._successors: dict[Row, Row | None] = {}

    @property
    def removed(self) -> Collection[Row]:
        """The nodes that were deleted, or merged into others."""
        return self._successors.keys()

    def heirs(self, node: Row) -> list[Row]:
        """The present nodes that cover what this one covered."""
        return self._heirs.get(node, [node])

    def successor(self, node: Row) -> Row | None:
        """The one present node that stands for this one, or None if it was deleted."""
        return self._successors.get(node, node)

    def record_split(self, word: Row, second_half: Row) -> None:
        self._replace(word, [word, second_half])

    def record_removal(self, node: Row, merged_into: Row | None) -> None:
        self._replace(node, [merged_into] if merged_into else [])
        self._successors[node] = node
        for old, successor in self._successors.items():
            if successor is node:
                self._successors[old] = merged_into

    def _replace(self, node: Row, replacements: list[Row]) -> None:
        self._heirs.setdefault(node, [node])
        for old, heirs in self._heirs.items():
            if node in heirs:
                place = heirs.index(node)
                new_heirs = heirs[:place] + replacements + heirs[place + 1 :]
                self._heirs[old] = list(dict.fromkeys(new_heirs))
