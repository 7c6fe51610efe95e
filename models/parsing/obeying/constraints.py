"""The checks of a rule file, as constraints on the trees that a parser may give."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.check.failures import applies_in
from arcwise.check.waivers import waived_sentences, waivers
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Points
from arcwise.logic.language import syntax as s
from arcwise.logic.language.dependence import reads_enhanced_graph, reads_tree
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.rules import Check
from arcwise.logic.language.simplify import conjunction, simplify
from arcwise.query.denominators import describes_sentence
from arcwise.treebank.arrays import Floats, Ints, Mask, marked, sorted_distinct, where
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import Worlds

BROKEN_RULE = "broken-rule"
# A check may name other values, such as `_`, which could not be written as a relation.
_RELATION = re.compile(r"(?!_$)[^\s|]+")
# This is a power of two, so that equal efforts add up to equal numbers in any order.
_WEIGHT_OF_EFFORT = 2.0**-30


def about_arcs(checks: Iterable[Check]) -> list[Check]:
    """The checks that other heads and relations could satisfy."""
    return [check for check in checks if _is_about_arcs(check)]


def awaits_corpus(check: Check) -> bool:
    """Whether it has an `if corpus has` that the words alone can settle.

    One about the trees may be met by the very trees that are being chosen, so it counts as met.
    """
    return check.corpus_has is not None and not reads_tree(simplify(check.corpus_has))


def applying_in(checks: Iterable[Check], shard: Shard) -> set[str]:
    """The names of those whose `if corpus has` the shard meets."""
    checker = Checker(shard)
    return {check.name for check in checks if applies_in(check, checker)}


def _is_about_arcs(check: Check) -> bool:
    if check.violation is None:
        return False
    # To spoil an assumption about the whole sentence would only hide the finding.
    assumed = (part for part in _assumptions(check.assumed) if not describes_sentence(part))
    parts = [simplify(part) for part in (check.violation, *assumed)]
    return any(map(reads_tree, parts)) and not any(map(reads_enhanced_graph, parts))


def _assumptions(assumed: s.Formula) -> list[s.Formula]:
    """The parts of a conjunction, however it is nested or named."""
    if isinstance(assumed, s.Defined) and not assumed.body.binds:
        return _assumptions(assumed.body)
    if isinstance(assumed, s.And):
        return [each for part in assumed.parts for each in _assumptions(part)]
    return [assumed]


def _effort(check: Check) -> s.Term:
    """It lets a search see that two subjects are better than three, though both are wrong."""
    assert check.violation is not None
    terms = _signed_counts(simplify(check.violation), holds=True)
    added = tuple(term for term, is_harmful in terms if is_harmful)
    subtracted = tuple(term for term, is_harmful in terms if not is_harmful)
    return s.Sum(added, subtracted) if terms else s.Number(0)


@recursive
def _signed_counts(formula: s.Formula, *, holds: bool) -> list[tuple[s.Term, bool]]:
    """The numbers of words that bear on the formula, and whether more of them make it `holds`."""
    match formula:
        case _ if formula.free or not reads_tree(formula) or describes_sentence(formula):
            return []
        case s.Not(body):
            return _signed_counts(body, holds=not holds)
        case s.Bind(_, body) | s.Defined(_, body):
            return _signed_counts(body, holds=holds)
        case s.And(parts) | s.Or(parts):
            return [each for part in parts for each in _signed_counts(part, holds=holds)]
        case s.Diamond(path, body) if holds:
            return [(s.Count(path, body), True)]
        case s.Compare(s.Count() as count, ">" | ">=" | "<" | "<=" as operator, _):
            return [(count, operator.startswith(">") == holds)]
        case s.Compare(s.Count() as count, "=" | "!=", s.Number() as wanted):
            distance = s.Call("abs", (s.Sum((count,), (wanted,)),))
            return [(distance, (formula.operator == "!=") == holds)]
    return [(s.Call("if", (formula, s.Number(1), s.Number(0))), holds)]


class Constraint(NamedTuple):
    """A check, as it applies to one shard.

    Attributes:
        failure: A simplified formula that holds at the words that break it.
        effort: A term that falls as a word comes closer to obeying.
        is_waived: For each sentence, whether a comment exempts it.
    """

    check: Check
    failure: s.Formula
    effort: s.Term
    is_waived: Mask

    def assuming(self, trees: Checker) -> "Constraint":
        """The same, with what it assumes of whole sentences settled by one tree for each.

        A check of one arc is then seen to be one, even if it stands in `assuming is_tree`.
        """
        assert self.check.violation is not None
        assumed = _assumptions(self.check.assumed)
        of_words = [part for part in assumed if not describes_sentence(part)]
        of_sentences = conjunction(part for part in assumed if describes_sentence(part))
        holds = trees.truth(simplify(of_sentences)).take(trees.graph.sentence_start[:-1])
        failure = simplify(s.And((*of_words, self.check.violation)))
        return self._replace(failure=failure, is_waived=self.is_waived | ~holds)

    def broken(self, checker: Checker) -> Mask:
        """The nodes at which it fails, in some worlds of that shard."""
        truth = checker.truth(self.failure)
        if not self.is_waived.any():
            return truth
        worlds = checker.shard
        assert isinstance(worlds, Worlds)
        is_waived = np.append(self.is_waived.take(worlds.first_sentences), False)
        broken: Mask = truth & ~is_waived.take(worlds.graph.sentence)
        return broken


class Constraints:
    """Some checks that are about arcs, for one shard.

    Attributes:
        errors: Those that a tree must not break.
        warnings: The others.
    """

    def __init__(self, checks: Sequence[Check], shard: Shard) -> None:
        self._shard = shard
        self.errors: list[Constraint] = []
        self.warnings: list[Constraint] = []
        found = waivers(shard) if checks else []
        for check in checks:
            assert check.failure is not None
            is_waived = marked(waived_sentences(found, [check.name]), shard.graph.sentence_count)
            kind = self.errors if check.severity == "error" else self.warnings
            kind.append(Constraint(check, simplify(check.failure), _effort(check), is_waived))

    @property
    def named_relations(self) -> list[str]:
        """Each that a check names, in order."""
        nodes = (node for each in (*self.errors, *self.warnings) for node in each.failure.walk())
        tests = (
            node for node in nodes if isinstance(node, s.OneOf) and node.attribute.key == "deprel"
        )
        names = (
            name for test in tests for name in sorted(test.wanted.exact | test.wanted.families)
        )
        return list(dict.fromkeys(name for name in names if _RELATION.fullmatch(name)))

    def findings(self, worlds: Worlds) -> Ints:
        """For each sentence, how many times a word breaks one of the errors."""
        return np.rint(self.violations(worlds)).astype(np.intp)

    def violations(self, worlds: Worlds) -> Floats:
        """`findings`, but for a small fraction that grows with the effort of mending each."""
        graph = worlds.graph
        checker = Checker(worlds)
        counts = np.zeros(graph.sentence_count)
        for constraint, words in self.broken(checker):
            efforts = checker.numbers(constraint.effort, Points(words, {}))
            weights = 1 + efforts * _WEIGHT_OF_EFFORT
            counts += np.bincount(graph.sentence.take(words), weights, len(counts))
        return counts

    def broken(self, checker: Checker) -> Iterator[tuple[Constraint, Ints]]:
        """Each of the errors that is broken, and the words that break it."""
        for constraint in self.errors:
            if len(words := where(constraint.broken(checker))):
                yield constraint, words

    def report(self, trees: Worlds) -> list[Diagnostic]:
        """A warning for each pair of a sentence and an error that it breaks, in order."""
        found = []
        for constraint, words in self.broken(Checker(trees)):
            sentences = sorted_distinct(trees.graph.sentence.take(words))
            ids = self._shard.attributes.sentence_ids.take(sentences).texts()
            origins = self._shard.origins.of(sentences)
            for sentence, sent_id, origin in zip(sentences.tolist(), ids, origins, strict=True):
                place = f"{origin.file}:{origin.line}: sentence {sent_id}"
                found.append(
                    (sentence, f"{place} could not be made to obey {constraint.check.name}")
                )
        return [Diagnostic(BROKEN_RULE, message) for _, message in sorted(found)]
