"""The features that words would have under other heads, with the rest of each tree as it is."""

from arcwise.models.features import (
    LACKED_SIBLING,
    POSITIONS,
    Features,
    Keyed,
    WordSelection,
    number_hashes,
    relative_position,
)
from arcwise.models.templates import HEAD, FeatureFunction
from arcwise.treebank.arrays import Ints


class Reattached(Keyed):
    """A row for each of some arcs. A word may have several.

    Args:
        features: Those of the trees, with their labels filled in.
        words: Each arc's dependent.
        heads: Its head, or `nowhere` for the root.
    """

    def __init__(self, features: Features, words: Ints, heads: Ints) -> None:
        self.row_count = len(words)
        self._features = features
        self._words = words
        self._heads = heads
        self._nowhere = len(features.labels) - 1
        self._first_steps: dict[str, Ints] = {}

    def values(self, function: FeatureFunction) -> Ints:
        name = function.property
        if name in POSITIONS:
            other = self._target(function.steps or (HEAD,))
            return relative_position(name, self._words, other, self._nowhere)
        if name in LACKED_SIBLING and not function.steps:
            return number_hashes(self._target((LACKED_SIBLING[name],)) == self._nowhere)
        return self._in_trees(function._replace(steps=())).take(self._target(function.steps))

    def _target(self, steps: tuple[str, ...]) -> Ints:
        """Only the first step can tell that the word has moved."""
        if not steps:
            return self._words
        tree_steps = self._features.steps
        first = steps[0]
        if first not in self._first_steps:
            self._first_steps[first] = tree_steps.step_with_heads(first, self._words, self._heads)
        return tree_steps.target(steps[1:]).take(self._first_steps[first])

    def _labels_after(self, steps: tuple[str, ...], rows: WordSelection) -> Ints:
        return self._features.labels.take(self._target(steps)[rows])

    def _all_targets(self, step: str) -> tuple[Ints, Ints]:
        return self._features.steps.all_targets(step, self._words, self._heads)

    def _in_trees(self, function: FeatureFunction) -> Ints:
        return self._features.values(function)
