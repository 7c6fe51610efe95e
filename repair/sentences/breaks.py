"""The splits and joins that the edits of one sentence ask for."""

from typing import TYPE_CHECKING, NamedTuple

from arcwise.repair.annotation.lineage import Lineage

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft


class Breaks(NamedTuple):
    """They are made once the round's other edits are.

    Attributes:
        cuts: The ID of each word at which a new sentence is to begin.
        joins: Each side on which the sentence is to be joined, and the relation for that.
    """

    cuts: tuple[str, ...] = ()
    joins: tuple[tuple[str, str], ...] = ()

    def renumbered(self, draft: "Draft", lineage: Lineage) -> "Breaks":
        """After the words have been numbered anew. A cut before a deleted word stays in place."""
        old_words = [node for node in lineage.old_nodes if node.is_word]
        old_ids = [word.id for word in old_words]
        cuts = set()
        for cut in self.cuts:
            word = draft.find(cut)
            if word is None and cut in old_ids:
                successors = map(lineage.successor, old_words[old_ids.index(cut) :])
                word = next(filter(None, successors), None)
            if word:
                cuts.add(draft.get(word, "id"))
        cuts.discard("1")
        if cuts == set(self.cuts):
            return self
        return self._replace(cuts=tuple(cuts))


NO_BREAKS = Breaks()
