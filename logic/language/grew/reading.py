"""Parses the text of a request into its clauses."""

import os
import re
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedInput

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import Atoms, fault_in, unquoted
from arcwise.logic.language.errors import FormulaError, Text, UnfinishedError
from arcwise.logic.language.grew import clauses as c
from arcwise.logic.language.grew.regexes import BackReference, from_ocaml
from arcwise.logic.language.parser import Parsed, cached_parser, require_utf8, unexpected
from arcwise.treebank.column import nfc

_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")
_USUAL_SPELLINGS = {"≤": "<=", "≥": ">="}
_REWRITING = re.compile(r"commands|rule|package|strat")


@cache
def _parser() -> Lark:
    return cached_parser(os.path.join("grew", "requests.lark"), ["request", "keys"])


def parse(text: Text, start: str) -> Parsed:
    """Parses a `request` or `keys`. Raises FormulaError for a mistake."""
    require_utf8(text)
    try:
        return _parser().parse(text.content, start)
    except UnexpectedInput as error:
        place, word = unexpected(error, text.content)
    if not word:
        raise UnfinishedError("the request ends too soon", text, place, place)
    cause = f"unexpected {word!r} in a request"
    if _REWRITING.fullmatch(word):
        cause = f"`{word}` is for Grew's rewriting, which is not translated; write a repair"
    raise text.error(cause, place, place + len(word))


class Reader(Atoms):
    """Turns the parse trees of one text into clauses."""

    def request(self) -> c.Request:
        pattern: list[c.Clause] = []
        filters = []
        items: list[Any] = parse(self.text, "request").children
        if not items:
            # An empty file is more likely a slip than a wish to count the sentences.
            raise self.text.error("the request is empty; for every sentence, write pattern { }", 0)
        for item in items:
            if item.data == "global_item":
                pattern += map(self._global_clause, item.children)
                continue
            kind, clauses = item.children
            if kind == "pattern":
                pattern += self.clauses(clauses)
            else:
                filters.append(c.Filter(self.clauses(clauses), is_wanted=kind == "with"))
        return c.Request(tuple(pattern), tuple(filters))

    def clauses(self, tree: Any) -> tuple[c.Clause, ...]:
        return tuple(map(self._clause, tree.children))

    def _clause(self, tree: Any) -> c.Clause:
        match tree.data, tree.children:
            case "node", [name, *structures]:
                tests = (tuple(map(self._test, structure.children)) for structure in structures)
                return c.Node(str(name), tuple(tests))
            case "edge", [*name, source, arrow, target]:
                if source == target == c.WILDCARD or (name and c.WILDCARD in (source, target)):
                    raise self.error(
                        "an edge with * needs a node at its other end, and no name", tree
                    )
                return c.Edge(str(name[0]) if name else None, source, target, self._label(arrow))
            case "relation", [left, sign, right]:
                return c.Relation(left, str(sign), right)
            case "measured", [distance, sign, number]:
                measure, left, right = distance.children
                return c.Distance(measure, left, right, _operator(sign), self.number(number))
        return self._constraint(tree.children)

    def _constraint(self, parts: list[Any]) -> c.Constraint | c.Comparison:
        if len(parts) < 3:
            field = field_of(parts[-1])
            operator = c.ABSENT if len(parts) == 2 else c.PRESENT
            return c.Constraint(field, c.Test(field.feature, operator, (), field.token))
        left, sign, right = parts
        field = field_of(left)
        is_field = isinstance(right, Token)
        if is_field and not _NUMBER.fullmatch(right):
            return c.Comparison(field, _operator(sign), field_of(right))
        values = [right] if is_field else right.children
        return c.Constraint(field, self._value_test(field.feature, sign, values, field.token))

    def _global_clause(self, tree: Any) -> c.Constraint:
        word, *rest = tree.children
        if not rest:
            owner = c.GLOBAL if word.startswith("is_") else c.META
            return c.Constraint(c.Field(owner, word, word), c.Test(word, c.PRESENT, (), word))
        sign, values = rest
        test = self._value_test(word, sign, values.children, word)
        return c.Constraint(c.Field(c.META, word, word), test)

    def _label(self, arrow: Any) -> tuple[c.Test, ...]:
        if arrow.data == "arrow":
            return ()
        if arrow.data == "featured_arrow":
            return tuple(map(self._test, arrow.children))
        *caret, values = arrow.children
        for value in values.children:
            if value.type == "PERL_REGEX":
                raise self.error('Grew matches no label by /…/; write re"…"', value)
        sign = "<>" if caret else "="
        return (self._value_test("label", sign, values.children, values.children[0]),)

    def _test(self, tree: Any) -> c.Test:
        match tree.children:
            case [feature]:
                return c.Test(nfc(feature), c.PRESENT, (), feature)
            case [_, feature]:
                return c.Test(nfc(feature), c.ABSENT, (), feature)
        feature, sign, values = tree.children
        return self._value_test(feature, sign, values.children, feature)

    def _value_test(self, feature: str, sign: str, values: list[Token], token: Token) -> c.Test:
        if values[0].type != "STAR":
            return c.Test(nfc(feature), _operator(sign), tuple(map(self._value, values)), token)
        if sign != "=":
            raise self.error(f"* goes only after =; for an absent feature, write !{feature}", token)
        return c.Test(nfc(feature), c.PRESENT, (), token)

    def _value(self, token: Token) -> str | s.Pattern:
        if token.type == "PERL_REGEX":
            return self.pattern(token)
        if token.type == "OCAML_REGEX":
            return self._ocaml_pattern(token)
        if _NUMBER.fullmatch(token):
            # Grew reads a bare number as one, so that 01 is 1.
            return f"{float(token):.15g}"
        return unquoted(token)

    def _ocaml_pattern(self, token: Token) -> s.Pattern:
        try:
            pattern = s.Pattern(from_ocaml(nfc(token[len('re"') : -1])))
        except BackReference:
            raise self.refusal("a back-reference in a regular expression", token) from None
        if fault := fault_in(pattern):
            raise self.error(f"bad regular expression: {fault}", token)
        return pattern

    def number(self, token: Token) -> float:
        if not _NUMBER.fullmatch(token):
            raise self.error("expected a number", token)
        return float(token)

    def refusal(self, what: str, token: Token) -> FormulaError:
        """The error for a part of Grew's language that has no translation."""
        return self.error(f"{what} cannot be translated", token)


def field_of(token: Token) -> c.Field:
    owner, _, feature = nfc(token).partition(".")
    return c.Field(owner, feature, token)


def _operator(sign: str) -> str:
    return _USUAL_SPELLINGS.get(sign, str(sign))
