"""Error-driven learning of an ordered list of repairs (Brill 1995)."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from arcwise.models.rule_learning.conditions import merit
from arcwise.models.rule_learning.facts import rule_text
from arcwise.models.rule_learning.scored_parse import ScoredParse
from arcwise.models.rule_learning.search import EditPattern, Proposal, proposals
from arcwise.treebank.arrays import Ints, Mask, where
from arcwise.treebank.shard import Shard

# A proposal is stale once other rules have changed more than one in so many of its words.
_STALE_ONE_IN = 5
# An example shows so many words on either side, and cuts each quotation to so many characters.
_EXAMPLE_WORDS = 4
_QUOTED_CHARACTERS = 80


class LearnedRule(NamedTuple):
    """One repair. `str()` gives it as it stands in a rule file.

    Attributes:
        fixed: How many words it made right, as LAS judges them.
        broke: How many it made wrong.
        example: A comment's text about one of the fixed words.
    """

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
    """Learns from the gold of only the `training` words, but repairs all of them.

    Attributes:
        rules: Those learned so far, in order. None makes one of the `barred` edits.
        parse: The parse as those rules have left it.
        held_out_gains: For each edit, how many more of the other words its rules made right.
    """

    def __init__(
        self, parse: ScoredParse, training: Mask, barred: Collection[EditPattern] = ()
    ) -> None:
        self.rules: list[LearnedRule] = []
        self.parse = parse
        self.held_out_gains = Counter[EditPattern]()
        self._training = training
        self._barred = barred
        # The condition and new relation of each rule that fell short when it was run.
        self._rejected: set[tuple[str, str | None]] = set()

    def learn(self, least_merit: float) -> None:
        """Adds rules until none of this merit is left."""
        while self._round(least_merit):
            pass

    def _round(self, least_merit: float) -> bool:
        """Tries all the proposals of one search, and says whether any became a rule."""
        searched = self.parse
        has_learned = False
        for proposal in proposals(searched, self._training, least_merit):
            key = proposal.condition, proposal.edit.new_relation
            if key in self._rejected or proposal.edit in self._barred:
                continue
            # A stale proposal is better grown afresh in the next round.
            if _is_stale(proposal, searched, self.parse):
                continue
            if self._try(proposal, least_merit):
                has_learned = True
            else:
                self._rejected.add(key)
        return has_learned

    def _try(self, proposal: Proposal, least_merit: float) -> bool:
        """Runs the proposed rule, and keeps it if it really has the merit."""
        rule = _rule(proposal, len(self.rules) + 1)
        after = self.parse.repaired(str(rule))
        change = after.right.astype(np.intp) - self.parse.right
        fixed = where(self._training & (change == 1))
        broken = where(self._training & (change == -1))
        if merit(len(fixed), len(broken), proposal.test_count) < least_merit:
            return False
        example = _example(self.parse, after, fixed)
        self.rules.append(rule._replace(fixed=len(fixed), broke=len(broken), example=example))
        self.held_out_gains[proposal.edit] += int(change[~self._training].sum())
        self.parse = after
        return True


def _is_stale(proposal: Proposal, searched: ScoredParse, now: ScoredParse) -> bool:
    words = proposal.fixes
    is_moved = now.head[words] != searched.head[words]
    is_relabelled = now.type[words] != searched.type[words]
    return int(np.count_nonzero(is_moved | is_relabelled)) * _STALE_ONE_IN > len(words)


def _rule(proposal: Proposal, number: int) -> LearnedRule:
    """The proposal with a name and a summary, but no counts yet."""
    edit = proposal.edit
    name_parts = re.findall("[A-Za-z0-9]+", f"{edit.move.verb} {edit.old_relation} {number}")
    return LearnedRule(
        name="-".join(name_parts),
        summary=rule_text(_summary(edit)),
        condition=proposal.condition,
        actions=edit.move.actions(edit.new_relation),
    )


def _summary(edit: EditPattern) -> str:
    move, old, new = edit
    if move.promotes:
        summary = f"Promote {old} over {move.goal}"
        return f"{summary}; that becomes {new}" if new else summary
    summary = f"Relabel {old}" if move.verb == "relabel" else f"Attach {old} to {move.goal}"
    return f"{summary} as {new}" if new else summary


def _example(before: ScoredParse, after: ScoredParse, fixed: Ints) -> str:
    """Says what became of the fixed word that has the shortest sentence."""
    shard = before.shard
    graph = shard.graph
    sentence_lengths = graph.sentence_lengths[graph.sentence[fixed]]
    word = int(fixed[sentence_lengths.argmin()])
    (sent_id,) = shard.attributes.sentence_ids.take(graph.sentence[[word]]).texts()
    start = max(int(graph.first_word[word]), word - _EXAMPLE_WORDS)
    stop = min(int(graph.sentence_stop[word]), word + _EXAMPLE_WORDS + 1)
    context = _quoted_forms(shard, start, stop)
    form = _quoted_forms(shard, word, word + 1)
    old = _described_arc(shard, before, word)
    new = _described_arc(shard, after, word)
    return f"In {sent_id[:_QUOTED_CHARACTERS]!r}, {context}:\n# {form} was {old}, now {new}."


def _described_arc(shard: Shard, parse: ScoredParse, word: int) -> str:
    """The word's relation and head in the parse. The shard gives the head's form."""
    (relation,) = parse.relation.take(np.array([word])).texts()
    # This escapes what cannot be printed, but leaves out the quotation marks.
    escaped = repr(relation)[1:-1]
    head = int(parse.head[word])
    if head < 0:
        return escaped
    return f"{escaped} of {_quoted_forms(shard, head, head + 1)}"


def _quoted_forms(shard: Shard, start: int, stop: int) -> str:
    forms = shard.attributes.text("form").take(np.arange(start, stop)).texts()
    return repr(" ".join(forms)[:_QUOTED_CHARACTERS])
