"""Proposes rules: an edit that would fix some errors, with a condition against its harm."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.models.rule_learning.conditions import ConditionSearch, Tests, merit
from arcwise.models.rule_learning.facts import Facts, rule_text
from arcwise.models.rule_learning.moves import Effects, Move, effects_of, moves
from arcwise.models.rule_learning.scored_parse import ScoredParse
from arcwise.treebank.arrays import Ints, Mask, where

# How a formula at x reaches each place that a test may ask about. After these comes y.
_PLACE_PREFIXES = ("", "<head> ", "<prev> ", "<next> ")
_TARGET_PLACE = len(_PLACE_PREFIXES)


class EditPattern(NamedTuple):
    """A rule less its tests.

    Attributes:
        old_relation: The relation of the words that it edits.
        new_relation: The relation that it gives, or None if that is the old one.
    """

    move: Move
    old_relation: str
    new_relation: str | None


class Proposal(NamedTuple):
    """A rule that has yet to be run.

    Attributes:
        merit: The merit that it is expected to have.
        fixes: The words x at which it is expected to help.
    """

    edit: EditPattern
    condition: str
    test_count: int
    merit: float
    fixes: Ints


def proposals(parse: ScoredParse, training: Mask, least_merit: float) -> list[Proposal]:
    """For each move and pair of relations, the best rule of at least this merit; the best first."""
    search = _ProposalSearch(parse, training, least_merit)
    found = [proposal for move in moves(parse) for proposal in search.of_move(move)]
    return sorted(found, key=lambda proposal: -proposal.merit)


class _ProposalSearch:
    """The search in one state of the parse, which sees the gold of only the `training` words."""

    def __init__(self, parse: ScoredParse, training: Mask, least_merit: float) -> None:
        self._parse = parse
        self._training = training
        self._least_merit = least_merit
        self._facts = Facts(parse.checker)

    def of_move(self, move: Move) -> Iterator[Proposal]:
        effects = effects_of(self._parse, move)
        codes = self._parse.relation.codes[effects.word].astype(np.intp)
        old_codes = np.where(self._training[effects.word], codes, -1)
        for old_code, new_type in self._promising_pairs(effects, old_codes):
            proposal = self._proposal(effects, where(old_codes == old_code), old_code, new_type)
            if proposal is not None:
                yield proposal

    def _promising_pairs(self, effects: Effects, old_codes: Ints) -> list[tuple[int, int]]:
        """The old relations and new types with which a perfect condition would fix enough.

        `old_codes` has the relation of each word that the move can edit, or -1 if it is held out.
        """
        type_count = len(self._parse.gold.type_numbers) + 1
        helps = (old_codes >= 0) & (effects.wanted_type > 0) & (effects.gain >= 0)
        pairs = old_codes[helps] * type_count + effects.wanted_type[helps]
        upper_bounds = np.bincount(pairs, weights=effects.gain[helps] + 1)
        promising = where(upper_bounds >= max(self._least_merit, 1))
        return [divmod(pair, type_count) for pair in promising.tolist()]

    def _proposal(
        self, effects: Effects, rows: Ints, old_code: int, new_type: int
    ) -> Proposal | None:
        """The best rule that gives this type, at those rows of `effects` that have one relation."""
        parse = self._parse
        gains = effects.gain[rows] + (effects.wanted_type[rows] == new_type)
        merit_without_test = gains.sum()
        merit_with_perfect_test = merit(gains[gains > 0].sum(), broke=0, tests=1)
        if max(merit_without_test, merit_with_perfect_test) < self._least_merit:
            return None
        has_effect = gains != 0
        rows = rows[has_effect]
        gains = gains[has_effect]
        words = effects.word[rows]

        new_relation = None
        if new_type != parse.type[words[0]]:
            fixed_rows = rows[(gains > 0) & (effects.wanted_type[rows] == new_type)]
            new_relation = parse.commonest_gold_relation(effects.labelled[fixed_rows])
            if not new_relation:
                return None

        graph = parse.shard.graph
        places = [words, graph.head[words], graph.prev[words], graph.next[words]]
        # For the other moves y is the head, which is a place already.
        if effects.move.verb == "attach":
            places.append(effects.target[rows])
        best = ConditionSearch(self._facts, places, gains, self._least_merit).best()
        if best.merit < self._least_merit:
            return None
        old_relation = parse.relation.vocabulary.values[old_code]
        return Proposal(
            edit=EditPattern(effects.move, old_relation, new_relation),
            condition=self._condition_text(effects.move, old_code, best.tests),
            test_count=len(best.tests),
            merit=best.merit,
            fixes=words[best.covered & (gains > 0)],
        )

    def _condition_text(self, move: Move, old_code: int, tests: Tests) -> str:
        if old_code == 0:
            at_word = ["!deprel=*"]
        else:
            at_word = [f"deprel={rule_text(self._parse.relation.vocabulary.values[old_code])}"]
        at_target = []
        for test in sorted(tests):
            negation = "" if test.holds else "!"
            formula = self._facts.formulas[test.fact]
            if test.place == _TARGET_PLACE:
                at_target.append(negation + formula)
            else:
                at_word.append(negation + _PLACE_PREFIXES[test.place] + formula)
        return move.condition(at_word, at_target)
