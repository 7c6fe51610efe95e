"""Proposes rules: an edit that would mend some errors, specialised where it would do harm.

Conditions grow by FOIL's information gain (Quinlan 1990).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arcwise.models.rule_learning.facts import Facts, literal
from arcwise.models.rule_learning.moves import Chances, Move, chances, moves
from arcwise.models.rule_learning.parse import Parse
from arcwise.treebank.arrays import Floats, Ints, Mask, where

# How the words that a condition may speak of are reached. The last is the move's y.
_PLACES = ("", "<head> ", "<prev> ", "<next> ", "")
_MOST_TESTS = 3
_BEAM = 3
_HARM = 1.5
_TEST_COST = 2.0

# A rule less its condition: a move, the word's relation, and the relation that the move gives.
EditPattern = tuple[Move, str, str | None]


def merit(fixed: float, broke: float, tests: int) -> float:
    """Among so many conditions some fit by chance, so each test has to earn its place."""
    return fixed - _HARM * broke - _TEST_COST * tests


class Proposal(NamedTuple):
    merit: float
    tests: int
    move: Move
    old: str
    new: str | None
    condition: str
    mended: Ints  # the words x at which it is expected to help

    @property
    def edit(self) -> EditPattern:
        return self.move, self.old, self.new


class _Test(NamedTuple):
    """`fact` counts through the facts of each place in turn."""

    fact: int
    holds: bool


def proposals(parse: Parse, training: Mask, least: float) -> list[Proposal]:
    """For each move and pair of relations, the best rule of at least this merit; the best first."""
    facts = Facts(parse.checker)
    found = [
        proposal
        for move in moves(parse)
        for proposal in _of_move(parse, facts, chances(parse, move), training, least)
    ]
    return sorted(found, key=lambda proposal: -proposal.merit)


def _of_move(
    parse: Parse, facts: Facts, able: Chances, training: Mask, least: float
) -> Iterator[Proposal]:
    graph = parse.shard.graph
    move = able.move
    types = len(parse.gold.type_numbers) + 1
    old = np.where(training[able.word], parse.relation.codes[able.word].astype(np.intp), -1)
    helps = (old >= 0) & (able.wanted > 0) & (able.gain >= 0)
    hopes = np.bincount(old[helps] * types + able.wanted[helps], able.gain[helps] + 1)
    for seed in where(hopes >= max(least, 1)).tolist():
        code, wanted = divmod(seed, types)
        rows = where(old == code)
        effect = able.gain[rows] + (able.wanted[rows] == wanted)
        if max(effect.sum(), merit(effect[effect > 0].sum(), 0, 1)) < least:
            continue
        rows = rows[effect != 0]
        effect = effect[effect != 0]
        word = able.word[rows]
        target = able.target[rows]
        keeps = wanted == parse.type[word[0]]
        mended = rows[(effect > 0) & (able.wanted[rows] == wanted)]
        new = None if keeps else parse.gold_spelling(able.labelled[mended])
        if not (keeps or new):
            continue
        places = [word, graph.head[word], graph.prev[word], graph.next[word]]
        places += [target] * (move.verb == "attach")
        size = len(facts.formulas)
        known = np.hstack([facts.of_word[nodes] + size * n for n, nodes in enumerate(places)])
        value, tests, covered = _Grower(known, effect, size, least).best()
        if value >= least:
            name = parse.relation.vocabulary.values[code]
            at_word = [f"deprel={literal(name)}" if code else "!deprel=*"]
            at_target = list[str]()
            for test in sorted(tests):
                place, fact = divmod(test.fact, size)
                text = "!" * (not test.holds) + _PLACES[place] + facts.formulas[fact]
                (at_target if place == len(_PLACES) - 1 else at_word).append(text)
            condition = move.condition(at_word, at_target)
            yield Proposal(
                value, len(tests), move, name, new, condition, word[covered & (effect > 0)]
            )


class _Grower:
    """`known` has the facts about each chance to edit, and `effect` what the edit would gain."""

    def __init__(self, known: Ints, effect: Ints, size: int, least: float) -> None:
        self._known = known
        self._size = size
        self._least = least
        self._fixed = np.maximum(effect, 0)
        self._broke = np.maximum(-effect, 0)
        self._masks: dict[_Test, Mask] = {}

    def best(self) -> tuple[float, tuple[_Test, ...], Mask]:
        beam: list[tuple[_Test, ...]] = [()]
        best = beam[0]
        for _ in range(_MOST_TESTS):
            width = _BEAM if beam == [()] else 1
            longer = []
            for tests in beam:
                promising, finishing = self._refinements(
                    tests, max(self._least, self._merit(best)), width
                )
                longer += [(*tests, test) for test in promising]
                best = max([best, *((*tests, test) for test in finishing)], key=self._merit)
            beam = list({frozenset(tests): tests for tests in longer}.values())
        while True:
            shorter = (tuple(test for test in best if test != dropped) for dropped in best)
            simplest = max([*shorter, best], key=self._merit)
            if simplest == best:
                return self._merit(best), best, self._covered(best)
            best = simplest

    def _covered(self, tests: tuple[_Test, ...]) -> Mask:
        covered = np.ones(len(self._known), bool)
        for test in tests:
            if test not in self._masks:
                self._masks[test] = (self._known == test.fact).any(1) == test.holds
            covered &= self._masks[test]
        return covered

    def _merit(self, tests: tuple[_Test, ...]) -> float:
        covered = self._covered(tests)
        return merit(int(self._fixed @ covered), int(self._broke @ covered), len(tests))

    def _refinements(
        self, tests: tuple[_Test, ...], to_beat: float, width: int
    ) -> tuple[list[_Test], list[_Test]]:
        """The tests most worth growing further, and the best one to end with."""
        covered = self._covered(tests)
        fixed = self._counts(self._fixed * covered)
        broke = self._counts(self._broke * covered)
        all_fixed = int(self._fixed @ covered)
        all_broke = int(self._broke @ covered)
        possible = where(merit(fixed, 0, len(tests) + 1) >= to_beat)  # type: ignore[arg-type]
        possible = possible[(broke[possible] < all_broke) & (possible % self._size != 0)]
        if not len(possible):
            return [], []
        fixed = fixed[possible]
        broke = broke[possible]
        gain = fixed * np.log(fixed / (fixed + broke + 1) * (all_fixed + all_broke + 1) / all_fixed)
        chosen = [*np.argsort(-gain, kind="stable")[:width], np.argmax(fixed - _HARM * broke)]
        half = self._size * len(_PLACES)
        found = [_Test(int(number % half), bool(number < half)) for number in possible[chosen]]
        return found[:-1], found[-1:]

    def _counts(self, weights: Ints) -> Floats:
        """The weight at which each fact holds, and then that at which each does not."""
        cells = self._known.repeat(weights, 0)
        holding = np.bincount(cells.ravel(), minlength=self._size * len(_PLACES))
        counts: Floats = np.concatenate([holding, len(cells) - holding])
        return counts
