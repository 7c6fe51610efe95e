"""Formulas as text that parses back to them."""

import re

import numpy as np

from arcwise.logic.language import syntax as s
from arcwise.logic.language.functions import ROOT, is_numeric
from arcwise.logic.language.keywords import FACTS, STEPS
from arcwise.logic.language.recursion import recursive

# These say how tightly the operators of formulas bind, from the loosest.
_IFF_STRENGTH = 0
_IMPLIES_STRENGTH = 1
_OR_STRENGTH = 2
_AND_STRENGTH = 3
PREFIX_STRENGTH = 4
# These say the same for paths. A step or a repetition has PREFIX_STRENGTH.
_EITHER_STRENGTH = 0
_BOTH_STRENGTH = 1
_CHAIN_STRENGTH = 2
_CONVERSE_STRENGTH = 3
# These say the same for values.
_ELSE_STRENGTH = 0
_SUM_STRENGTH = 1
_PRODUCT_STRENGTH = 2

_INFIXES: dict[type, tuple[str, int]] = {
    s.Or: (" | ", _OR_STRENGTH),
    s.And: (" & ", _AND_STRENGTH),
    s.Either: (" | ", _EITHER_STRENGTH),
    s.Both: (" & ", _BOTH_STRENGTH),
    s.Chain: (" ; ", _CHAIN_STRENGTH),
}
# Going backwards lets the first of several words with one meaning win.
_WORDS: dict[s.Node, str] = {
    meaning: word for word, meaning in reversed([*FACTS.items(), *STEPS.items()])
}
# A key needs no quotes if it is words with dots between, of which a feature may have a layer.
_BARE_PART = r"(?:[A-Z]\w*\[\w+\]|\w+)"
_BARE_KEY = re.compile(rf"{_BARE_PART}(?:\.{_BARE_PART})*")


def literal(value: str) -> str:
    """A value as a formula has to spell it: bare if it can be, and otherwise in quotes."""
    if re.fullmatch(r"\w+(?:[-:']\w+)*", value):
        return value
    return quoted(value)


def quoted(value: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'


@recursive
def printed(node: s.Node, context: int = 0) -> str:
    """A formula, a path or a term as text.

    Args:
        node: What to print.
        context: The strength that its place asks for. If it binds more loosely, it gets brackets.
    """
    text, strength = _spelt(node)
    return f"({text})" if strength < context else text


def _spelt(node: s.Node) -> tuple[str, int]:
    """The node's text, and the strength of its outermost operator."""
    if node in _WORDS:
        return _WORDS[node], PREFIX_STRENGTH
    match node:
        case s.Defined("", body):
            return _spelt(body)
        case s.Defined(title):
            return title, PREFIX_STRENGTH
        case s.And(parts) | s.Or(parts) | s.Either(parts) | s.Both(parts) | s.Chain(parts):
            sign, strength = _INFIXES[type(node)]
            return sign.join(printed(part, strength + 1) for part in parts), strength
        case s.Implies(left, right):
            return _right_associative(left, "->", right, _IMPLIES_STRENGTH)
        case s.Iff(left, right):
            return _right_associative(left, "<->", right, _IFF_STRENGTH)
        case s.Converse(path):
            return f"^{printed(path, _CONVERSE_STRENGTH)}", _CONVERSE_STRENGTH
        case s.Path():
            return _step(node), PREFIX_STRENGTH
        case s.Term():
            return _term(node)
    return _prefixed(node), PREFIX_STRENGTH


def _right_associative(left: s.Node, sign: str, right: s.Node, strength: int) -> tuple[str, int]:
    return f"{printed(left, strength + 1)} {sign} {printed(right, strength)}", strength


def _prefixed(node: s.Node) -> str:
    """A formula with no infix operator at the top."""
    match node:
        case s.Not(body):
            return f"!{printed(body, PREFIX_STRENGTH)}"
        case s.Diamond(s.ANYWHERE, body):
            return f"somewhere {printed(body, PREFIX_STRENGTH)}"
        case s.Box(s.ANYWHERE, body):
            return f"everywhere {printed(body, PREFIX_STRENGTH)}"
        case s.Diamond(path, s.TRUE):
            return f"<{printed(path)}>"
        case s.Diamond(path, body):
            return f"<{printed(path)}> {printed(body, PREFIX_STRENGTH)}"
        case s.Box(path, body):
            return f"[{printed(path)}] {printed(body, PREFIX_STRENGTH)}"
        case s.Polyadic(parts):
            return _polyadic(parts)
        case s.Bind(name, s.TRUE):
            return f"{name}:*"
        case s.Bind(name, body):
            return f"{name}: {printed(body, PREFIX_STRENGTH)}"
        case s.At(name, body):
            return f"@{name} {printed(body, PREFIX_STRENGTH)}"
        case s.Name(name):
            # By itself, such a name could be the tag.
            return f"id = {name}.id" if name in FACTS else name
        case s.Maybe(body):
            return f"maybe({printed(body)})"
        case s.NamedArc(name, head, dependent):
            ends = f"{printed(head) if head else ROOT.text}, {printed(dependent)}"
            return f"{name.removeprefix(s.ARC_MARK)}: arc({ends})"
    return _comparison(node)


def _polyadic(parts: tuple[s.Diamond, ...]) -> str:
    paths = ", ".join(printed(part.path) for part in parts)
    if all(part.body is s.TRUE for part in parts):
        return f"<{paths}>"
    bodies = ", ".join(printed(part.body) for part in parts)
    return f"<{paths}>({bodies})"


def _comparison(node: s.Node) -> str:
    match node:
        case s.Present(attribute):
            return f"{printed(attribute)}=*"
        case s.OneOf(attribute, wanted):
            return _one_of(attribute, wanted)
        case s.NoneOf(attribute, wanted):
            return _none_of(attribute, wanted)
        case s.Regex(attribute, pattern, ignore_case):
            return f"{printed(attribute)}~{_argument(s.Pattern(pattern, ignore_case))}"
        case s.Agree(left, right, equal):
            sign = "=" if equal else "!="
            return f"{printed(left)} {sign} {_after_equals(right)}"
        case s.Compare(left, operator, right) if operator in ("=", "!="):
            return f"{printed(left)} {operator} {_after_equals(right, is_numeric(left))}"
        case s.Compare(left, operator, right):
            return f"{printed(left)} {operator} {printed(right)}"
        case s.ValueTest(value, operator, other):
            return _value_test(value, operator, other)
    raise AssertionError(node)


def _value_test(value: s.Term, operator: str, other: s.Node) -> str:
    match other:
        case s.Pattern():
            return f"{printed(value)}~{_argument(other)}"
        case s.Values():
            return _one_of(value, other) if operator == "=" else _none_of(value, other)
        case s.Term():
            return f"{printed(value)} {operator} {_after_equals(other)}"
    return f"{printed(value)}=*"


def _after_equals(term: s.Term, is_number_expected: bool = False) -> str:
    """There a lone attribute would be read as a text, and a layered feature not at all."""
    text = printed(term)
    is_lone = isinstance(term, s.Attribute) and not (term.name or term.hops or is_number_expected)
    if is_lone or re.match(r"\w+\[", text):
        return f"self.{text}"
    return text


def _one_of(attribute: s.Term, wanted: s.Values) -> str:
    if wanted.file:
        return f"{printed(attribute)} in file({quoted(wanted.file)})"
    values = _values(wanted, is_numeric(attribute))
    if len(values) > 1:
        return f"{printed(attribute)} in {{{', '.join(values)}}}"
    return f"{printed(attribute)}={values[0]}"


def _none_of(attribute: s.Term, wanted: s.Values) -> str:
    values = _values(wanted, is_numeric(attribute))
    if len(values) > 1:  # Only a feature's set, such as "Acc,Dat", gives `!=` several values.
        members = ",".join(sorted(wanted.exact))
        return f"{printed(attribute)}!={literal(members)}"
    return f"{printed(attribute)}!={values[0]}"


def _values(values: s.Values, are_numbers: bool = False) -> list[str]:
    # Without quotes, the value of `id` or its like would be compared as a number.
    spelt = quoted if are_numbers else literal
    exact = [spelt(value) for value in sorted(values.exact)]
    families = [f"{family}:*" for family in sorted(values.families)]
    return exact + families


def _step(path: s.Path) -> str:
    """A path with no infix or prefix operator at the top."""
    match path:
        case s.Test(condition):
            return f"?({printed(condition)})"
        case s.Arc(enhanced, s.Values() as relations):
            prefix = "E:" if enhanced else ""
            (relation,) = _values(relations)
            if relation in relations.exact and not _can_be_bare(prefix, relation):
                return prefix + quoted(relation)
            return prefix + relation
        case s.Repeat(inner, least, most):
            return printed(inner, PREFIX_STRENGTH) + _bounds(least, most)
    raise AssertionError(path)


def _can_be_bare(prefix: str, relation: str) -> bool:
    """Whether the relation, without quotes, would be read as itself after the prefix."""
    spelling = prefix + relation
    is_keyword = spelling in STEPS or (spelling in FACTS and spelling != "root")
    looks_enhanced = not prefix and relation.startswith("E:")
    return not (is_keyword or looks_enhanced or "'" in relation)


def _bounds(least: int, most: int | None) -> str:
    if most is not None:
        return f"{{{least},{most}}}"
    if least == 0:
        return "*"
    if least == 1:
        return "+"
    return f"{{{least},}}"


def _term(term: s.Term) -> tuple[str, int]:
    match term:
        case s.Call("else", choices):
            return " else ".join(printed(part, _SUM_STRENGTH) for part in choices), _ELSE_STRENGTH
        case s.Call("*" | "/" as sign, (left, right)):
            factors = printed(left, _PRODUCT_STRENGTH), printed(right, PREFIX_STRENGTH)
            return f" {sign} ".join(factors), _PRODUCT_STRENGTH
        case s.Sum(added, subtracted):
            plus = " + ".join(printed(part, _PRODUCT_STRENGTH) for part in added)
            minus = [printed(part, _PRODUCT_STRENGTH) for part in subtracted]
            return " - ".join([plus, *minus]).strip(), _SUM_STRENGTH
        case s.Joined(parts) | s.Added(parts):
            return " + ".join(printed(part, _PRODUCT_STRENGTH) for part in parts), _SUM_STRENGTH
        case s.Number(value):
            # The grammar has no exponents.
            strength = _SUM_STRENGTH if value < 0 else PREFIX_STRENGTH
            return np.format_float_positional(value, trim="-"), strength
    return _operand(term), PREFIX_STRENGTH


def _operand(term: s.Term) -> str:
    match term:
        case s.Attribute(key, name, hops):
            parts = [name, *hops, _key(key)]
            return ".".join(filter(None, parts)) or "self"
        case s.ArcLabel(name, shows_layer):
            return f"{name.removeprefix(s.ARC_MARK)}.{'label' if shows_layer else 'deprel'}"
        case s.Literal(text):
            return quoted(text)
        case s.Count(path, body) | s.Listing(path, body):
            function = "count" if isinstance(term, s.Count) else "words"
            arguments = [path] if body is s.TRUE else [path, body]
            return f"{function}({', '.join(map(printed, arguments))})"
        case s.Call("label" | "arcs" as function, (s.Literal(root), dependent)):
            return f"{function}({root}, {printed(dependent)})"
        case s.Call(function, given):
            return f"{function}({', '.join(map(_argument, given))})"
    raise AssertionError(term)


def _argument(node: s.Node) -> str:
    match node:
        case s.Pattern(pattern, ignore_case):
            escaped = pattern.replace("/", r"\/")
            return f"/{escaped}/i" if ignore_case else f"/{escaped}/"
        case s.Table(file, _, column):
            return quoted(file) if column is None else f"{quoted(file)}, {column}"
    return printed(node)


def _key(key: str) -> str:
    token = "token." if key.startswith("token.") else ""
    group, dot, name = key.removeprefix(token).partition(".")
    if not dot:
        return key
    if not _BARE_KEY.fullmatch(name):
        return f"{token}{group}.{quoted(name)}"
    # A capital letter is enough to mark a feature: `Case` is `feats.Case`.
    if group == "feats" and re.fullmatch(r"[A-Z][^.]*", name) and name not in FACTS:
        return token + name
    return key
