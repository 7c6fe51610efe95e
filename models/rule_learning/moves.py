"""The edits that a learned rule can make, and what each would do to each word.

Every path leads to one word at most, and every edit goes one way: up, down, or to a fixed word.
So a learned rule settles on any text.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.models.rule_learning.facts import is_writable, literal, query
from arcwise.models.rule_learning.parse import Parse
from arcwise.treebank.arrays import Ints, where

_KINDS = 12
# In a broken tree, a word that moves by steps could go round a cycle for ever.
_ROOTED = "depth=*"


class Move(NamedTuple):
    """`path` leads from the word x to the word y, of which `guard` holds.

    A `linear` path goes by word order alone, so edits never change where it leads.
    """

    verb: str
    goal: str
    path: str
    guard: str = ""
    linear: bool = False

    @property
    def may_descend(self) -> bool:
        """Whether y can be x or below it, where attaching would make a cycle."""
        return "prev" in self.path or "next" in self.path

    def condition(self, at_word: list[str], at_target: list[str]) -> str:
        tests = [*filter(None, [self.guard]), *at_target, *["!<head*> x"] * self.may_descend]
        if self.verb != "relabel":
            at_word = [*at_word, f"<{self.path}> y: {_bracketed(tests)}"]
        return "x: " + " & ".join(at_word)

    def actions(self, relation: str | None) -> str:
        """With no relation, the word keeps its own."""
        named = f" as {literal(relation)}" if relation else ""
        return {
            "relabel": f"set x.deprel = {literal(relation or '')}",
            "attach": f"attach x to y{named}",
            "promote": f"promote x{named}",
            "replace": f"move child of y to x, promote x{named}",
        }[self.verb]


class Chances(NamedTuple):
    """A row for each word that a move can edit.

    The edit gives a relation to the word `labelled`, which is then right if that relation is of
    the type `wanted`. Apart from that, the edit changes the number of right words by `gain`.
    """

    move: Move
    word: Ints
    target: Ints
    labelled: Ints
    wanted: Ints
    gain: Ints


def _bracketed(tests: list[str]) -> str:
    joined = " & ".join(tests) or "*"
    return f"({joined})" if " & " in joined else joined


def moves(parse: Parse) -> Iterator[Move]:
    yield Move("relabel", "", "head")
    yield Move("attach", "its grandparent", "head ; head", _ROOTED)
    yield Move("attach", "the top word", "head+", "root")
    for side, back, step in (("before", "after", "prev"), ("after", "before", "next")):
        nearest = f"{_ROOTED} & !<(sibling & {back}) ; {back}> x"
        yield Move("attach", f"the sibling just {side} it", f"sibling & {side}", nearest)
        yield Move("attach", f"the word just {side} it", step, linear=True)
        yield Move("attach", f"the head of the word {side} it", f"{step} ; head")
        yield Move("promote", f"the head {side} it", f"head & {side}")
        yield Move("replace", f"the head {side} it, with its dependents", f"head & {side}")
    for tag in _head_tags(parse):
        kind = f"upos={literal(tag)}"
        for side, step in (("before", "prev"), ("after", "next"), ("above", "head")):
            path = f"({step} ; ?(!{kind}))* ; {step}"
            yield Move("attach", f"the nearest {tag} {side} it", path, kind, step != "head")


def _head_tags(parse: Parse) -> list[str]:
    """The commonest tags of the heads that the parser missed."""
    wanted = parse.gold.head
    codes, tags = parse.shard.attributes.text("upos").take(
        wanted[(wanted >= 0) & (wanted != parse.head)]
    )
    counts = np.bincount(codes, minlength=1)[1:]
    common = (
        np.argsort(-counts, kind="stable")[: min(_KINDS, np.count_nonzero(counts))] + 1
    ).tolist()
    return [tags.values[code] for code in common if is_writable(tags.values[code])]


def _ends(parse: Parse, move: Move) -> tuple[Ints, Ints]:
    """Each x and its y."""
    known = parse.linear_ends if move.linear else parse.ends
    if move not in known:
        formula = query(f"x:* & <{move.path}> y: ({move.guard or '*'})").core
        words = parse.checker.graph.rows[: len(parse.head)]
        found, named = parse.checker.all_ways(formula, words, frozenset("y"))
        known[move] = found, named["y"]
    word, target = known[move]
    if move.may_descend:
        outside = ~parse.checker.geometry.dominates(word, target)
        return word[outside], target[outside]
    return word, target


def chances(parse: Parse, move: Move) -> Chances:
    word, target = _ends(parse, move)
    gold_head = parse.gold.head
    lost = parse.right.astype(np.intp)
    if move.verb in ("relabel", "attach"):
        wanted = parse.gold_type[word] * (gold_head[word] == target)
        if move.verb == "attach":  # where the head stays, a plain relabelling says it better
            wanted *= (target != parse.head[word]) | parse.right[word]
        return Chances(move, word, target, word, wanted, -lost[word])

    rises = (gold_head[word] == parse.head[target]) & (parse.gold_type[word] == parse.type[target])
    gain = rises - lost[word] - lost[target]
    if move.verb == "replace":
        size = len(lost)
        kept = np.bincount(parse.head[parse.right & (parse.head >= 0)], minlength=size)
        waiting = where((gold_head >= 0) & ~parse.right & (parse.type == parse.gold_type))
        waiting = waiting[parse.head[gold_head[waiting]] == parse.head[waiting]]
        gain += np.bincount(gold_head[waiting], minlength=size)[word] - kept[target] + lost[word]
    wanted = parse.gold_type[target] * (gold_head[target] == word)
    return Chances(move, word, target, target, wanted, gain)
