"""Finds the conjunction of tests that best tells where an edit helps from where it harms.

Conditions grow by FOIL's information gain (Quinlan 1990), in a beam search.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from arcwise.models.rule_learning.facts import Facts
from arcwise.treebank.arrays import Ints, Mask, where

_MOST_TESTS = 3
# So many first tests are tried. Each then grows greedily.
_BEAM_WIDTH = 3
_BROKEN_WORD_COST = 1.5
_TEST_COST = 2.0

_Count = TypeVar("_Count", float, Ints)


def merit(fixed: _Count, broke: float, tests: int) -> _Count:
    """A rule's worth. Among so many conditions some fit by chance, so each test has a cost."""
    return fixed - _BROKEN_WORD_COST * broke - _TEST_COST * tests


class Test(NamedTuple):
    """That a fact holds, or that it does not, of the word in one of the places."""

    place: int
    fact: int
    holds: bool


Tests = tuple[Test, ...]


class Condition(NamedTuple):
    """A conjunction of tests. `covered` says which of the examples pass them all."""

    tests: Tests
    merit: float
    covered: Mask


class ConditionSearch:
    """The search for one edit's condition. An example is a word at which the edit has an effect.

    Args:
        facts: What holds at each node.
        places: The nodes that a test may ask about, such as the word itself and its head. Each
            place has a node for each example.
        gains: By how many the right words grow when each example is edited.
        least_merit: A condition that cannot reach this merit is not grown further.
    """

    def __init__(
        self, facts: Facts, places: Sequence[Ints], gains: Ints, least_merit: float
    ) -> None:
        self._fact_count = len(facts.formulas)
        # A feature is a fact in a place. Features count through the facts of each place in turn.
        self._feature_count = self._fact_count * len(places)
        self._features = np.hstack(
            [facts.of_word[nodes] + self._fact_count * place for place, nodes in enumerate(places)]
        )
        self._fixed = np.maximum(gains, 0)
        self._broke = np.maximum(-gains, 0)
        self._least_merit = least_merit
        self._passing: dict[Test, Mask] = {}

    def best(self) -> Condition:
        """The condition of most merit that the search finds. It may have no test."""
        tests = self._pruned(self._grown())
        return Condition(tests, self._merit(tests), self._covered(tests))

    def _grown(self) -> Tests:
        best: Tests = ()
        beam = [best]
        for length in range(_MOST_TESTS):
            width = _BEAM_WIDTH if length == 0 else 1
            # The same tests in another order are the same condition.
            longer: dict[frozenset[Test], Tests] = {}
            for tests in beam:
                to_beat = max(self._least_merit, self._merit(best))
                promising, final = self._next_tests(tests, to_beat, width)
                for test in promising:
                    longer[frozenset((*tests, test))] = (*tests, test)
                if final is not None:
                    best = max(best, (*tests, final), key=self._merit)
            beam = list(longer.values())
        return best

    def _pruned(self, tests: Tests) -> Tests:
        """Drops one test at a time, for as long as that costs no merit."""
        while True:
            shorter = [tuple(test for test in tests if test != dropped) for dropped in tests]
            best = max([*shorter, tests], key=self._merit)
            if best == tests:
                return tests
            tests = best

    def _covered(self, tests: Tests) -> Mask:
        covered = np.ones(len(self._features), bool)
        for test in tests:
            if test not in self._passing:
                feature = test.place * self._fact_count + test.fact
                self._passing[test] = (self._features == feature).any(axis=1) == test.holds
            covered &= self._passing[test]
        return covered

    def _merit(self, tests: Tests) -> float:
        covered = self._covered(tests)
        return merit(float(self._fixed @ covered), float(self._broke @ covered), len(tests))

    def _next_tests(
        self, tests: Tests, to_beat: float, width: int
    ) -> tuple[list[Test], Test | None]:
        """The `width` tests with the most information gain, and the best one to end with."""
        covered = self._covered(tests)
        fixed_now = int(self._fixed @ covered)
        broke_now = int(self._broke @ covered)
        fixed = self._totals_by_test(self._fixed * covered)
        broke = self._totals_by_test(self._broke * covered)

        # A test has to leave enough to fix, and to spare some broken word. Fact 0 is padding.
        numbers = where(merit(fixed, 0, len(tests) + 1) >= to_beat)
        numbers = numbers[(broke[numbers] < broke_now) & (numbers % self._fact_count != 0)]
        if not len(numbers):
            return [], None
        fixed = fixed[numbers]
        broke = broke[numbers]

        # This is the precision with the test over that without it, both smoothed by 1.
        precision_ratio = fixed / (fixed + broke + 1) * (fixed_now + broke_now + 1) / fixed_now
        information_gain = fixed * np.log(precision_ratio)
        promising = numbers[np.argsort(-information_gain, kind="stable")[:width]]
        final = numbers[np.argmax(fixed - _BROKEN_WORD_COST * broke)]
        return [self._test(number) for number in promising.tolist()], self._test(int(final))

    def _totals_by_test(self, counts: Ints) -> Ints:
        """For each test, the sum of the counts of the examples that pass it.

        The tests that a feature holds come first, and then their negations.
        """
        features = self._features.repeat(counts, axis=0)
        holding = np.bincount(features.ravel(), minlength=self._feature_count)
        return np.concatenate([holding, len(features) - holding])

    def _test(self, number: int) -> Test:
        """The test that stands at this place in the result of `_totals_by_test`."""
        place, fact = divmod(number % self._feature_count, self._fact_count)
        return Test(place, fact, holds=number < self._feature_count)
