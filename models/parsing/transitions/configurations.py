"""The state of a transition-based parse, in many sentences at once.

The stack and the buffer are one linked list of words. An action concerns two neighbours in it: the
word in focus, `right`, and the one before it, `left`. In the arc-eager system those are the top of
the stack and the front of the buffer, and in the others the two top words of the stack.
"""

import numpy as np

from arcwise.models.features import DISTANCE_BUCKETS
from arcwise.treebank.arrays import Ints, Mask
from arcwise.treebank.graph import Graph

_MOST_DEPENDENTS = 3
_IN_VIEW = ("left", "right", "below")
# The names of the words and of the numbers that a template can read.
WORDS = (
    *(*_IN_VIEW, "below2", "next", "next2", "next3", "left_head"),
    *(f"{word}_{child}" for word in _IN_VIEW for child in ("first", "first2", "last", "last2")),
)
NUMBERS = (
    *("distance", "previous_action", "left_attached"),
    *(f"{word}_{name}" for word in _IN_VIEW for name in ("valency", "tags_before", "tags_after")),
)


class Configurations:
    """Each unfinished sentence has a place in `right`, and in every array of the same length.

    Args:
        graph: The sentences. Their heads are not read.
        tag_bits: For each node, a number with one bit that stands for its tag.

    Attributes:
        before, after: Each word's neighbours in the list, while it is there.
        head: Each word's head so far, or `nowhere`.
        right: The word in focus.
        previous_action: The number of the action that was last taken.
    """

    def __init__(self, graph: Graph, tag_bits: Ints) -> None:
        self.nowhere = graph.nowhere
        self.before = graph.prev.copy()
        self.after = graph.next.copy()
        self.head = np.full(graph.size, graph.nowhere)
        self.right = graph.sentence_start[:-1].copy()
        self.previous_action = np.zeros(graph.sentence_count, np.intp)
        self._tag_bits = tag_bits
        # Row 0 of each of these is for dependents on the left, and row 1 for those on the right.
        self._latest = np.full((2, graph.size), graph.nowhere, np.int32)
        self._earlier = np.full((2, graph.size), graph.nowhere, np.int32)
        self._counts = np.zeros((2, graph.size), np.int32)
        self._tags = np.zeros((2, graph.size), np.uint32)
        self.settle()

    @property
    def left(self) -> Ints:
        return self.before.take(self.right)

    @property
    def below(self) -> Ints:
        return self.before.take(self.left)

    @property
    def has_next(self) -> Mask:
        has_next: Mask = self.after.take(self.right) != self.nowhere
        return has_next

    def is_attached(self, words: Ints) -> Mask:
        is_attached: Mask = self.head.take(words) != self.nowhere
        return is_attached

    def attach(self, words: Ints, heads: Ints) -> None:
        self.head[words] = heads
        place = (words > heads).astype(np.intp), heads
        self._earlier[place] = self._latest[place]
        self._latest[place] = words
        self._counts[place] += 1
        self._tags[place] |= self._tag_bits.take(words)

    def remove(self, words: Ints) -> None:
        """Takes them out of the list. They keep their own links, which say where they were."""
        self._link(self.before.take(words), self.after.take(words))

    def exchange(self, left: Ints, right: Ints) -> None:
        before = self.before.take(left)
        after = self.after.take(right)
        self._link(before, right)
        self._link(right, left)
        self._link(left, after)

    def _link(self, first: Ints, second: Ints) -> None:
        self.after[first] = second
        self.before[second] = first
        self.after[self.nowhere] = self.before[self.nowhere] = self.nowhere

    def settle(self) -> None:
        """Shifts wherever nothing else could be done. A sentence with one word left is finished."""
        self.right = np.where(self.left == self.nowhere, self.after.take(self.right), self.right)
        self.keep(self.right != self.nowhere)

    def keep(self, is_kept: Mask) -> None:
        """Gives up the other sentences."""
        self.right = self.right.compress(is_kept)
        self.previous_action = self.previous_action.compress(is_kept)

    def words(self) -> dict[str, Ints]:
        """The words that features can read, by their names in the templates."""
        words = {"left": self.left, "right": self.right, "below": self.below}
        words["below2"] = self.before.take(words["below"])
        words["next"] = self.after.take(self.right)
        words["next2"] = self.after.take(words["next"])
        words["next3"] = self.after.take(words["next2"])
        words["left_head"] = self.head.take(words["left"])
        for name in _IN_VIEW:
            first, last = self._latest.take(words[name], axis=1)
            first2, last2 = self._earlier.take(words[name], axis=1)
            words |= {f"{name}_first": first, f"{name}_first2": first2}
            words |= {f"{name}_last": last, f"{name}_last2": last2}
        return words

    def numbers(self) -> dict[str, Ints]:
        """What else features can read, by its name in the templates."""
        left = self.left
        bucket = np.searchsorted(DISTANCE_BUCKETS, np.abs(self.right - left), "right")
        numbers = {
            "distance": bucket * 2 + (left > self.right),
            "previous_action": self.previous_action,
            "left_attached": self.is_attached(left),
        }
        for name, words in (("left", left), ("right", self.right), ("below", self.below)):
            counts = np.minimum(self._counts.take(words, axis=1), _MOST_DEPENDENTS)
            numbers[f"{name}_valency"] = counts[0] * (_MOST_DEPENDENTS + 1) + counts[1]
            numbers[f"{name}_tags_before"] = self._tags[0].take(words)
            numbers[f"{name}_tags_after"] = self._tags[1].take(words)
        return numbers
