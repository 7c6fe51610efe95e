"""Follows a system's oracle through gold trees, to give the actions that a classifier learns."""

from collections.abc import Iterator

import numpy as np

from arcwise.models.parsing.transitions.configurations import Configurations
from arcwise.models.parsing.transitions.systems import ArcStandard, Goal, System
from arcwise.models.trees import sentences_without_tree
from arcwise.treebank.arrays import Ints, Mask, marked, where
from arcwise.treebank.reading.tokens import NO_HEAD
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import with_trees


def derivations(
    system: System, gold: Shard, tag_bits: Ints
) -> Iterator[tuple[Configurations, Ints]]:
    """Each step's configurations and right actions. The former change as soon as it goes on.

    Sentences that are no trees are passed over. Where the system cannot build a tree, its crossing
    arcs are lifted to higher heads.
    """
    graph = gold.graph
    is_tree = ~marked(sentences_without_tree(gold.attributes.geometry), graph.sentence_count)
    is_in_tree = is_tree.take(graph.sentence[: graph.word_count])
    gold = with_trees(gold, np.where(is_in_tree, gold.structure.head, NO_HEAD))
    reached = _reached_heads(system, gold, tag_bits)
    is_unreachable = marked(graph.sentence[reached != gold.graph.head], graph.sentence_count + 1)
    gold = _lifted(gold, is_unreachable.take(graph.sentence))

    state = Configurations(gold.graph, tag_bits)
    state.keep(is_tree.take(graph.sentence.take(state.right)))
    yield from _steps(system, state, _goal(gold, tag_bits))


def _steps(
    system: System, state: Configurations, goal: Goal
) -> Iterator[tuple[Configurations, Ints]]:
    while len(state.right):
        actions = system.oracle(state, goal)
        is_allowed = system.allowed(state)[np.arange(len(actions)), actions]
        state.keep(is_allowed)
        actions = actions.compress(is_allowed)
        yield state, actions
        words = np.concatenate([state.below, state.left, state.right])
        loose = words.compress(~state.is_attached(words))
        system.apply(state, actions)
        attached = loose.compress(state.is_attached(loose))
        heads = state.head.take(attached)
        goal.missing[(attached > heads).astype(np.intp), heads] -= 1


def _reached_heads(system: System, gold: Shard, tag_bits: Ints, goal: Goal | None = None) -> Ints:
    """The heads that the oracle gives before it ends or gets stuck."""
    state = Configurations(gold.graph, tag_bits)
    for _ in _steps(system, state, goal or _goal(gold, tag_bits)):
        pass
    return state.head


def _goal(gold: Shard, tag_bits: Ints) -> Goal:
    graph = gold.graph
    attached = where(graph.head != graph.nowhere)
    heads = graph.head.take(attached)
    missing = np.zeros((2, graph.size), np.intp)
    np.add.at(missing, ((attached > heads).astype(np.intp), heads), 1)
    order = gold.attributes.geometry.projective_order

    unswapped = Goal(graph.head, missing.copy(), order, graph.rows)
    parent = _reached_heads(ArcStandard(), gold, tag_bits, unswapped)
    component = np.where(parent == graph.nowhere, graph.rows, parent)
    while ((higher := component.take(component)) != component).any():
        component = higher
    return Goal(graph.head, missing, order, component)


def _lifted(gold: Shard, may_change: Mask) -> Shard:
    """The same, but these words' arcs move up the tree until they are projective."""
    while len(words := where(gold.attributes.geometry.nonprojective & may_change)):
        head = gold.structure.head.copy()
        head[words] = head.take(head.take(words))
        gold = with_trees(gold, head)
    return gold
