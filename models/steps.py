"""Where the steps of a feature function lead, from all of a shard's words at once."""

import numpy as np

from arcwise.models.integer_keys import pair_keys
from arcwise.models.templates import (
    BETWEEN,
    CHILDREN,
    FOLLOWING,
    GRANDPARENT,
    HEAD,
    LEFT_SIBLING,
    MARKER,
    PRECEDING,
    RIGHT_SIBLING,
)
from arcwise.treebank.arrays import (
    Ints,
    Mask,
    offsets,
    ranks_in_runs,
    run_starts,
    spread,
    stable_order,
    where,
)
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard

_MARKER_TAGS = frozenset(("ADP", "SCONJ", "PART"))
_PUNCTUATION_TAGS = frozenset(("PUNCT",))
# Of the words that a step to several reaches, only so many are read.
_MOST_WORDS = 32


class Steps:
    """A shard's trees, as the labeller walks them. A step to no word leads to `graph.nowhere`.

    Args:
        shard: The words.
        head: Each node's head, or `nowhere`. There must be no cycle.

    Attributes:
        child_counts: How many children each node has.
    """

    def __init__(self, shard: Shard, head: Ints) -> None:
        self._graph = shard.graph
        self._attributes = shard.attributes
        self._head = head
        attached = where(self._head != self._graph.nowhere)
        heads = self._head.take(attached)
        # Siblings stand together here, in word order.
        self._children = attached.take(stable_order(heads))
        self.child_counts: Ints = np.bincount(heads, minlength=self._graph.size)
        self._children_start = offsets(self.child_counts)
        self._targets: dict[tuple[str, ...], Ints] = {(): self._graph.rows}

    def target(self, steps: tuple[str, ...]) -> Ints:
        """For each node, the one that these steps lead to."""
        if steps not in self._targets:
            if len(steps) == 1:
                self._targets[steps] = self._one_step(steps[0])
            else:
                before_last = self.target(steps[:-1])
                self._targets[steps] = self.target(steps[-1:]).take(before_last)
        return self._targets[steps]

    def all_targets(self, step: str, words: Ints, heads: Ints) -> tuple[Ints, Ints]:
        """For a step to several words: the place of each word with each word that it reaches.

        The words are taken to have these heads.
        """
        if step == BETWEEN:
            sizes = np.where(heads == self._graph.nowhere, 0, np.abs(heads - words) - 1)
            return spread(np.minimum(words, heads) + 1, np.minimum(sizes, _MOST_WORDS))
        parents = words if step == CHILDREN else heads
        sizes = np.minimum(self.child_counts[parents], _MOST_WORDS)
        word, places = spread(self._children_start[parents], sizes)
        reached = self._children.take(places)
        # A word is not its own sibling.
        is_other = reached != words.take(word)
        return word[is_other], reached[is_other]

    def step_with_heads(self, step: str, words: Ints, heads: Ints) -> Ints:
        """Where the step would lead from each of these words, if it alone had this head."""
        if step == HEAD:
            return heads
        if step == GRANDPARENT:
            return self._head.take(heads)
        if step not in (LEFT_SIBLING, RIGHT_SIBLING):
            return self.target((step,)).take(words)
        children, keys = self._sorted_children
        wanted = pair_keys(heads, words)
        if step == LEFT_SIBLING:
            sibling = children.take(np.searchsorted(keys, wanted) - 1)
        else:
            sibling = children.take(np.searchsorted(keys, wanted, "right"))
        return np.where(self._head.take(sibling) == heads, sibling, self._graph.nowhere)

    @lazy
    def _sorted_children(self) -> tuple[Ints, Ints]:
        """The children, and the key of each one's head and itself."""
        # A place before the first child or after the last finds the `nowhere` at the end.
        children = np.append(self._children, self._graph.nowhere)
        return children, pair_keys(self._head.take(children), children)

    def topological_generations(self) -> list[Ints]:
        """The words in groups, such that a word's head and left sibling are in earlier groups."""
        graph = self._graph
        # The nth child comes n generations after its head.
        generation = np.zeros(graph.size, np.intp)
        generation[self._children] = ranks_in_runs(self._head.take(self._children)) + 1
        # Pointer jumping adds these up along each path to the root, doubling its reach each time.
        ancestor = self._head
        while ancestor.min() < graph.nowhere:
            generation = generation + generation.take(ancestor)
            ancestor = ancestor.take(ancestor)
        generation = generation[: graph.word_count]
        bounds = offsets(np.bincount(generation))
        return np.split(stable_order(generation), bounds[1:-1])

    def _one_step(self, step: str) -> Ints:
        if step == HEAD:
            return self._head
        if step == GRANDPARENT:
            return self._head.take(self._head)
        if step == PRECEDING:
            return self._graph.prev
        if step == FOLLOWING:
            return self._graph.next
        if step == LEFT_SIBLING:
            left, right = self._adjacent_siblings()
            return self._leading(right, left)
        if step == RIGHT_SIBLING:
            left, right = self._adjacent_siblings()
            return self._leading(left, right)
        upos = self._attributes.text("upos")
        if step == MARKER:
            return self._first_child(upos.having(upos.vocabulary.accepting(_MARKER_TAGS)))
        return self._first_child(upos.having(~upos.vocabulary.accepting(_PUNCTUATION_TAGS)))

    def _adjacent_siblings(self) -> tuple[Ints, Ints]:
        """The left and the right word of each pair of siblings with none between them."""
        places = where(~run_starts(self._head.take(self._children)))
        return self._children.take(places - 1), self._children.take(places)

    def _first_child(self, is_eligible: Mask) -> Ints:
        children = self._children[is_eligible.take(self._children)]
        first = children[run_starts(self._head.take(children))]
        return self._leading(self._head.take(first), first)

    def _leading(self, sources: Ints, targets: Ints) -> Ints:
        """The step from each source to its target, and from other nodes to nowhere."""
        step = np.full(self._graph.size, self._graph.nowhere)
        step[sources] = targets
        return step
