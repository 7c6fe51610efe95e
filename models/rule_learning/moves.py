"""The edits that a learned rule can make, and what each would do to each word.

Every path leads to one word at most, and every edit goes one way: up, down, or to a fixed word.
So a learned rule settles on any text.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from arcwise.models.rule_learning.facts import cached_query, is_writable, rule_text
from arcwise.models.rule_learning.scored_parse import ScoredParse
from arcwise.treebank.arrays import Ints, where

# A move to the nearest word with some tag is tried for so many tags.
_MOST_HEAD_TAGS = 12
# In a broken tree, a word that moves by steps could go round a cycle for ever.
_ROOTED = "depth=*"


class Move(NamedTuple):
    """An edit to the word x, which involves the word y.

    Attributes:
        verb: `relabel` x; `attach` x to y; `promote` x over its head y; or `replace` y with x,
            which is to promote x and give it y's other dependents too.
        goal: How a rule's summary speaks of y.
        path: The way from x to y.
        guard: A formula that must hold of y, if any.
        linear: Whether the path goes by word order alone, so that no edit changes where it leads.
    """

    verb: Literal["relabel", "attach", "promote", "replace"]
    goal: str
    path: str
    guard: str = ""
    linear: bool = False

    @property
    def promotes(self) -> bool:
        """Whether x rises over y. Then the rule's new relation is that of y, and not that of x."""
        return self.verb in ("promote", "replace")

    @property
    def may_descend(self) -> bool:
        """Whether y can be x or below it, where attaching would make a cycle."""
        return "prev" in self.path or "next" in self.path

    def condition(self, at_word: list[str], at_target: list[str]) -> str:
        """A rule's `when`, with these formulas holding of x and those of y."""
        if self.verb == "relabel":
            return "x: " + " & ".join(at_word)
        target_tests = list(at_target)
        if self.guard:
            target_tests.insert(0, self.guard)
        if self.may_descend:
            target_tests.append("!<head*> x")
        return "x: " + " & ".join([*at_word, f"<{self.path}> y: {_conjunction(target_tests)}"])

    def actions(self, relation: str | None) -> str:
        """A rule's `do`. With no relation, the word keeps its own."""
        if self.verb == "relabel":
            return f"set x.deprel = {rule_text(relation or '')}"
        as_relation = f" as {rule_text(relation)}" if relation else ""
        if self.verb == "attach":
            return f"attach x to y{as_relation}"
        if self.verb == "promote":
            return f"promote x{as_relation}"
        return f"move child of y to x, promote x{as_relation}"


def _conjunction(tests: list[str]) -> str:
    """The tests as one formula that can follow a name."""
    joined = " & ".join(tests) or "*"
    return f"({joined})" if " & " in joined else joined


def moves(parse: ScoredParse) -> Iterator[Move]:
    """All the moves that are worth trying on this parse."""
    yield Move("relabel", "", "head")
    yield Move("attach", "its grandparent", "head ; head", _ROOTED)
    yield Move("attach", "the top word", "head+", "root")
    for side, other_side, step in (("before", "after", "prev"), ("after", "before", "next")):
        is_nearest = f"{_ROOTED} & !<(sibling & {other_side}) ; {other_side}> x"
        yield Move("attach", f"the sibling just {side} it", f"sibling & {side}", is_nearest)
        yield Move("attach", f"the word just {side} it", step, linear=True)
        yield Move("attach", f"the head of the word {side} it", f"{step} ; head")
        yield Move("promote", f"the head {side} it", f"head & {side}")
        yield Move("replace", f"the head {side} it, with its dependents", f"head & {side}")
    for tag in _missed_head_tags(parse):
        has_tag = f"upos={rule_text(tag)}"
        for side, step in (("before", "prev"), ("after", "next"), ("above", "head")):
            goal = f"the nearest {tag} {side} it"
            path = f"({step} ; ?(!{has_tag}))* ; {step}"
            yield Move("attach", goal, path, has_tag, linear=step != "head")


def _missed_head_tags(parse: ScoredParse) -> list[str]:
    """The commonest tags of the heads that the parser missed."""
    gold_head = parse.gold.head
    missed = gold_head[(gold_head >= 0) & (gold_head != parse.head)]
    codes, vocabulary = parse.shard.attributes.text("upos").take(missed)
    counts = np.bincount(codes, minlength=1)
    # Code 0 is the absence of a tag.
    counts[0] = 0
    commonest = np.argsort(-counts, kind="stable")[:_MOST_HEAD_TAGS].tolist()
    tags = [vocabulary.values[code] for code in commonest if counts[code]]
    return [tag for tag in tags if is_writable(tag)]


class Effects(NamedTuple):
    """What a move would do, with a row for each word that it can edit.

    Attributes:
        word: The word x.
        target: Its y.
        labelled: The one of them that gets the rule's new relation.
        wanted_type: The type of relation that would make `labelled` right, or 0 if none would.
        gain: By how many the right words would grow, if `labelled` ended up wrong.
    """

    move: Move
    word: Ints
    target: Ints
    labelled: Ints
    wanted_type: Ints
    gain: Ints


def effects_of(parse: ScoredParse, move: Move) -> Effects:
    """Foresees each edit on its own, without running the repair engine."""
    word, target = _words_and_targets(parse, move)
    gold = parse.gold
    was_right = parse.right.astype(np.intp)
    if not move.promotes:
        can_be_right = gold.head[word] == target
        if move.verb == "attach":
            # Where the head stays, a plain relabelling says it better.
            can_be_right &= (target != parse.head[word]) | parse.right[word]
        wanted_type = np.where(can_be_right, gold.type[word], 0)
        return Effects(move, word, target, word, wanted_type, gain=-was_right[word])

    # The promoted word takes over its head's arc.
    gets_right_head = gold.head[word] == parse.head[target]
    gets_right_type = gold.type[word] == parse.type[target]
    becomes_right = gets_right_head & gets_right_type
    gain = becomes_right - was_right[word] - was_right[target]
    if move.verb == "replace":
        gain += _gain_among_siblings(parse, word, target)
    wanted_type = np.where(gold.head[target] == word, gold.type[target], 0)
    return Effects(move, word, target, target, wanted_type, gain)


def _gain_among_siblings(parse: ScoredParse, word: Ints, head: Ints) -> Ints:
    """By how many the right words would grow, if each word's siblings came to hang from it."""
    gold = parse.gold
    size = len(parse.head)
    has_only_wrong_head = where((gold.head >= 0) & ~parse.right & (parse.type == gold.type))
    gold_heads = gold.head[has_only_wrong_head]
    is_sibling = parse.head[gold_heads] == parse.head[has_only_wrong_head]
    fixed = np.bincount(gold_heads[is_sibling], minlength=size)[word]
    right_children = np.bincount(parse.head[parse.right & (parse.head >= 0)], minlength=size)
    broken = right_children[head] - parse.right[word]
    gain: Ints = fixed - broken
    return gain


def _words_and_targets(parse: ScoredParse, move: Move) -> tuple[Ints, Ints]:
    """Each x that the move can edit, and its y."""
    known = parse.linear_targets if move.linear else parse.targets
    if move not in known:
        formula = cached_query(f"x:* & <{move.path}> y: ({move.guard or '*'})").core
        words = parse.checker.graph.rows[: len(parse.head)]
        ways = parse.checker.all_ways(formula, words, frozenset(["y"]))
        known[move] = ways.point, ways.names["y"]
    word, target = known[move]
    if move.may_descend:
        is_outside = ~parse.checker.geometry.dominates(word, target)
        return word[is_outside], target[is_outside]
    return word, target
