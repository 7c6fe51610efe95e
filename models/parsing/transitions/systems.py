"""The transition systems: which actions are allowed, what they do, and which one is right."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from arcwise.models.parsing.transitions.configurations import Configurations
from arcwise.treebank.arrays import Ints, Mask, where

# Every system has these actions. A left arc points from `right` to `left`.
SHIFT, LEFT_ARC, RIGHT_ARC = range(3)
REDUCE = SWAP = LEFT_ARC_2 = 3
RIGHT_ARC_2 = 4


class Goal(NamedTuple):
    """What an oracle knows of each word in the gold trees.

    Attributes:
        head: Its head, or `nowhere`.
        missing: How many dependents it still lacks: on its left in row 0, and its right in row 1.
        order: Its place in an order of the words in which no arcs cross.
        component: The top of the largest subtree around it that can be built with no swap.
    """

    head: Ints
    missing: Ints
    order: Ints
    component: Ints

    def is_due(self, words: Ints, heads: Ints) -> Mask:
        """Whether these are gold arcs, to words that have all their own dependents."""
        is_due: Mask = (self.head.take(words) == heads) & self.is_complete(words)
        return is_due

    def is_complete(self, words: Ints) -> Mask:
        is_complete: Mask = self.missing.take(words, axis=1).sum(axis=0) == 0
        return is_complete


class System(ABC):
    """Some allowed action is always left, and any run of them ends in one tree.

    Attributes:
        action_bits: The number of an action has so many bits.
    """

    action_bits = 2

    @abstractmethod
    def allowed(self, state: Configurations) -> Mask:
        """A row for each sentence, and a column for each action."""

    @abstractmethod
    def oracle(self, state: Configurations, goal: Goal) -> Ints:
        """The action that leads to the gold tree. If none does, it ends in a forbidden shift."""

    def apply(self, state: Configurations, actions: Ints) -> None:
        left = state.left
        right = state.right
        state.right = right.copy()
        shifting = where(actions == SHIFT)
        state.right[shifting] = state.after.take(right.take(shifting))
        linking = where(actions == LEFT_ARC)
        state.attach(left.take(linking), right.take(linking))
        state.remove(left.take(linking))
        self._apply_others(state, actions, left, right)
        state.previous_action = actions
        state.settle()

    @abstractmethod
    def _apply_others(self, state: Configurations, actions: Ints, left: Ints, right: Ints) -> None:
        """All but a shift and a left arc."""


class ArcEager(System):
    """Nivre (2003). A word that is left without a head at the end comes back into focus."""

    def allowed(self, state: Configurations) -> Mask:
        is_attached = state.is_attached(state.left)
        always = np.ones_like(is_attached)
        return np.stack([state.has_next, ~is_attached, always, is_attached], axis=1)

    def oracle(self, state: Configurations, goal: Goal) -> Ints:
        left = state.left
        right = state.right
        links_further_down = (goal.head.take(right) < left) | (goal.missing[0].take(right) > 0)
        return np.select(
            [
                goal.head.take(left) == right,
                goal.head.take(right) == left,
                state.is_attached(left) & goal.is_complete(left) & links_further_down,
            ],
            [LEFT_ARC, RIGHT_ARC, REDUCE],
            SHIFT,
        )

    def _apply_others(self, state: Configurations, actions: Ints, left: Ints, right: Ints) -> None:
        state.remove(left.compress(actions == REDUCE))
        linking = where(actions == RIGHT_ARC)
        state.attach(right.take(linking), left.take(linking))
        following = state.after.take(right.take(linking))
        state.right[linking] = np.where(following == state.nowhere, right.take(linking), following)
        # At the end of the sentence, the words that have a head leave the stack.
        while len(done := where(state.is_attached(state.right))):
            state.remove(state.right.take(done))
            state.right[done] = state.left.take(done)


class ArcStandard(System):
    """Nivre (2004). The systems that can draw crossing arcs add actions to it."""

    def allowed(self, state: Configurations) -> Mask:
        always = np.ones(len(state.right), bool)
        return np.stack([state.has_next, always, always], axis=1)

    def oracle(self, state: Configurations, goal: Goal) -> Ints:
        left = state.left
        is_due = [goal.is_due(left, state.right), goal.is_due(state.right, left)]
        return np.select(is_due, [LEFT_ARC, RIGHT_ARC], SHIFT)

    def _apply_others(self, state: Configurations, actions: Ints, left: Ints, right: Ints) -> None:
        self._attach_right(state, where(actions == RIGHT_ARC), left, right)

    def _attach_right(self, state: Configurations, chosen: Ints, heads: Ints, right: Ints) -> None:
        words = right.take(chosen)
        state.attach(words, heads.take(chosen))
        state.remove(words)
        state.right[chosen] = state.before.take(words)


class Swap(ArcStandard):
    """Nivre (2009), with the oracle of Nivre, Kuhlmann and Hall (2009), which swaps late."""

    def allowed(self, state: Configurations) -> Mask:
        return np.column_stack([super().allowed(state), state.left < state.right])

    def oracle(self, state: Configurations, goal: Goal) -> Ints:
        actions = super().oracle(state, goal)
        right = state.right
        is_out_of_order = goal.order.take(right) < goal.order.take(state.left)
        can_wait = goal.component.take(right) == goal.component.take(state.after.take(right))
        return np.where((actions == SHIFT) & is_out_of_order & ~can_wait, SWAP, actions)

    def _apply_others(self, state: Configurations, actions: Ints, left: Ints, right: Ints) -> None:
        super()._apply_others(state, actions, left, right)
        swapping = where(actions == SWAP)
        state.exchange(left.take(swapping), right.take(swapping))


class Link2(ArcStandard):
    """Attardi (2006): an arc may also pass over one word of the stack."""

    action_bits = 3

    def allowed(self, state: Configurations) -> Mask:
        has_below = state.below != state.nowhere
        return np.column_stack([super().allowed(state), has_below, has_below])

    def oracle(self, state: Configurations, goal: Goal) -> Ints:
        actions = super().oracle(state, goal)
        below = state.below
        is_open = (actions == SHIFT) & (below != state.nowhere)
        is_due = [goal.is_due(below, state.right), goal.is_due(state.right, below)]
        return np.where(is_open, np.select(is_due, [LEFT_ARC_2, RIGHT_ARC_2], SHIFT), actions)

    def _apply_others(self, state: Configurations, actions: Ints, left: Ints, right: Ints) -> None:
        super()._apply_others(state, actions, left, right)
        below = state.before.take(left)
        linking = where(actions == LEFT_ARC_2)
        state.attach(below.take(linking), right.take(linking))
        state.remove(below.take(linking))
        self._attach_right(state, where(actions == RIGHT_ARC_2), below, right)


SYSTEMS: dict[str, System] = {"arc-eager": ArcEager(), "swap": Swap(), "link2": Link2()}
