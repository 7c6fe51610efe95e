"""A whole request as a formula, each way of which is one of Grew's matchings."""

from collections.abc import Iterator

from arcwise.logic.language import syntax as s
from arcwise.logic.language.errors import Text
from arcwise.logic.language.grew import clauses as c
from arcwise.logic.language.grew import features
from arcwise.logic.language.grew.edges import Labels
from arcwise.logic.language.grew.features import any_of
from arcwise.logic.language.grew.items import Context, Item
from arcwise.logic.language.grew.reading import Reader
from arcwise.logic.language.grew.scope import Scope
from arcwise.logic.language.simplify import conjunction
from arcwise.treebank.universal import TAGS


class Translation:
    """A request as a formula.

    Args:
        text: The request.
        splits_deep: Whether `@` in a label starts its `deep` feature, as in SUD.
        trusts_data: Whether to leave out what only unusual data calls for, as `Scope` lists it.

    Attributes:
        formula: It holds at the first node of the pattern that is a word.
        fault: Holds at some node of any tree that the formula was wrong to trust.
        pattern: The item whose nodes and edges keys can name.
        cases: For each part of the formula, the nodes that are node 0 in it.
    """

    def __init__(self, text: Text, *, splits_deep: bool, trusts_data: bool) -> None:
        reader = Reader(text)
        self._request = reader.request()
        tags = {value for test in _tests(self._request) for value in test.values if value in TAGS}
        self.context = Context({str(tag) for tag in tags})
        self.pattern = Item(
            self._request.pattern, self.context, Scope(reader, splits_deep, trusts_data)
        )
        self._filters = [
            (Item(item.clauses, self.context, self.pattern), item.is_wanted)
            for item in self._request.filters
        ]

        scopes = list(self.pattern.cases())
        parts = {scope.at_0: part for scope in scopes if (part := self._case(scope))}
        self.cases = list(parts)
        self.formula = self._either(list(parts.values()))
        self.fault = any_of(self.context.faults)

    @property
    def names(self) -> tuple[str, ...]:
        """The formula's names for the pattern's nodes, in the order of the request."""
        return tuple(self.pattern.scope.nodes.values())

    def _case(self, scope: Scope) -> s.Formula | None:
        filters = [
            _as_wanted(item.as_filter(scope.at_0), is_wanted) for item, is_wanted in self._filters
        ]
        nesting = self.pattern.nesting(scope, [each for each in filters if each is not s.TRUE])
        if nesting is None:
            return None
        at_0 = [name for node, name in scope.nodes.items() if node in scope.at_0]
        return conjunction([nesting.at_first_word(), *map(_standing_for_nothing, at_0)])

    def _either(self, parts: list[s.Formula]) -> s.Formula:
        if len(parts) == 1:
            return parts[0]
        if parts:
            return s.Or(tuple(parts), parts[0].binds)
        # Keys may still name the nodes and edges.
        arcs = [s.NamedArc(arc, None, s.Attribute("")) for arc in self.pattern.arcs]
        return conjunction([s.FALSE, *map(_standing_for_nothing, self.names), *arcs])

    def expected(self) -> s.Formula:
        """Tests for the values and labels that the request spells out, to warn of absent ones."""
        parts: list[s.Formula] = []
        for clause in _clauses(self._request):
            if isinstance(clause, c.Edge):
                labels = Labels.passing(clause.tests, self.pattern.scope.splits_deep)
                if labels.basic and labels.basic.exact | labels.basic.families:
                    parts.append(s.Diamond(s.Arc(False, labels.basic), s.TRUE))
            elif isinstance(clause, c.Node):
                for test in (test for tests in clause.alternatives for test in tests):
                    if test.feature not in (
                        "textform",
                        "wordform",
                        "__RAW_MISC__",
                    ) and not _may_be_of_node_0(test):
                        value = features.of_word("", test.feature)
                        parts.append(features.passing(features.Value(value.term), test))
        return conjunction(parts)


def _as_wanted(filter: s.Formula, is_wanted: bool) -> s.Formula:
    match filter:
        case _ if is_wanted:
            return filter
        case s.Truth(value):
            return s.Truth(not value)
        case s.Not(s.Not(body)):
            return s.Not(body)
    return s.Not(filter)


def _standing_for_nothing(name: str) -> s.Formula:
    return s.Maybe(s.Bind(name, s.FALSE))


def _clauses(request: c.Request) -> Iterator[c.Clause]:
    yield from request.pattern
    for item in request.filters:
        yield from item.clauses


def _tests(request: c.Request) -> Iterator[c.Test]:
    for clause in _clauses(request):
        if isinstance(clause, c.Node):
            yield from (test for tests in clause.alternatives for test in tests)
        elif isinstance(clause, c.Constraint):
            yield clause.test


def _may_be_of_node_0(test: c.Test) -> bool:
    return features.NODE_0_FORM in test.values
