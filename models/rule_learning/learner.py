"""Error-driven learning of an ordered list of repairs (Brill 1995)."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from arcwise.models.rule_learning.facts import literal
from arcwise.models.rule_learning.parse import Parse
from arcwise.models.rule_learning.search import EditPattern, Proposal, merit, proposals
from arcwise.treebank.arrays import Ints, Mask, where

_EXAMPLE_WORDS = 4


class LearnedRule(NamedTuple):
    """`fixed` and `broke` are words, as LAS judges them."""

    name: str
    summary: str
    condition: str
    actions: str
    fixed: int = 0
    broke: int = 0
    example: str = ""

    def __str__(self) -> str:
        return (
            f"# Fixed {self.fixed:,} and broke {self.broke:,}. {self.example}\n"
            f"repair {self.name} {self.summary}\n"
            f"  when {self.condition}\n"
            f"  do   {self.actions}\n"
        )


class RuleLearner:
    """Sees the gold of only the `training` words, but repairs all."""

    def __init__(self, parse: Parse, training: Mask, barred: Collection[EditPattern] = ()) -> None:
        self.parse = parse
        self._training = training
        self._barred = barred
        self.held_out_gains = Counter[EditPattern]()
        self.rules: list[LearnedRule] = []
        self._refused: set[tuple[str, str | None]] = set()

    def learn(self, least: float) -> None:
        """Adds rules until none of this merit is left."""
        while self._round(least):
            pass

    def _round(self, least: float) -> bool:
        start = self.parse
        count = len(self.rules)
        for proposal in proposals(start, self._training, least):
            words = proposal.mended
            key = (proposal.condition, proposal.new)
            if key in self._refused or proposal.edit in self._barred:
                continue
            taken = (self.parse.head[words] != start.head[words]) | (
                self.parse.type[words] != start.type[words]
            )
            # One that an earlier rule has overtaken is better grown afresh in the next round.
            if np.count_nonzero(taken) > len(words) / 5:
                continue
            rule = _rule(proposal, len(self.rules) + 1)
            after = self.parse.repaired(str(rule))
            change = after.right.astype(np.intp) - self.parse.right
            fixed, broke = (where(self._training & (change == sign)) for sign in (1, -1))
            if merit(len(fixed), len(broke), proposal.tests) >= least:
                example = _example(self.parse, after, fixed)
                self.rules.append(
                    rule._replace(fixed=len(fixed), broke=len(broke), example=example)
                )
                self.held_out_gains[proposal.edit] += int(change[~self._training].sum())
                self.parse = after
            else:
                self._refused.add(key)
        return len(self.rules) > count


def _rule(proposal: Proposal, number: int) -> LearnedRule:
    move = proposal.move
    old = proposal.old
    new = proposal.new
    summary = {
        "relabel": f"Relabel {old}",
        "attach": f"Attach {old} to {move.goal}",
        "promote": f"Promote {old} over {move.goal}",
        "replace": f"Promote {old} over {move.goal}",
    }[move.verb]
    if new:
        summary += f" as {new}" if move.verb in ("relabel", "attach") else f"; that becomes {new}"
    name = "-".join([*re.findall("[A-Za-z0-9]+", f"{move.verb} {old}"), str(number)])
    return LearnedRule(name, literal(summary), proposal.condition, move.actions(new))


def _example(before: Parse, after: Parse, fixed: Ints) -> str:
    """The mended word of the shortest sentence."""
    graph = before.shard.graph
    attributes = before.shard.attributes
    word = int(fixed[graph.sentence_lengths[graph.sentence[fixed]].argmin()])

    def quoted(start: int, stop: int) -> str:
        return repr(" ".join(attributes.text("form").take(np.arange(start, stop)).texts())[:80])

    def arcs() -> Iterator[str]:
        for parse in (before, after):
            head = int(parse.head[word])
            (relation,) = parse.relation.take(np.array([word])).texts()
            yield repr(relation)[1:-1] + (f" of {quoted(head, head + 1)}" if head >= 0 else "")

    (sent_id,) = attributes.sentence_ids.take(graph.sentence[word : word + 1]).texts()
    context = quoted(
        max(int(graph.first_word[word]), word - _EXAMPLE_WORDS),
        min(int(graph.sentence_stop[word]), word + _EXAMPLE_WORDS + 1),
    )
    old, new = arcs()
    return f"In {sent_id[:80]!r}, {context}:\n# {quoted(word, word + 1)} was {old}, now {new}."
