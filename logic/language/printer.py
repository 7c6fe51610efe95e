"""Formulas as text that parses back to them."""

import re

from arcwise.logic.language import syntax as s
from arcwise.logic.language.keywords import FACTS, STEPS
from arcwise.logic.language.recursion import recursive

_WORDS: dict[s.Node, str] = {
    meaning: word for word, meaning in reversed([*FACTS.items(), *STEPS.items()])
}
_JOINED: dict[type, tuple[str, int]] = {s.Or: (" | ", 2), s.And: (" & ", 3)}
_JOINED |= {s.Either: (" | ", 0), s.Both: (" & ", 1), s.Chain: (" ; ", 2)}
PREFIX_STRENGTH = 4


def literal(value: str) -> str:
    if re.fullmatch(r"\w+(?:[-:']\w+)*", value):
        return value
    return quoted(value)


def quoted(value: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'


@recursive
def printed(node: s.Node, context: int = 0) -> str:
    """In brackets if it binds more loosely than its context."""
    text, strength = _spelt(node)
    return f"({text})" if strength < context else text


def _spelt(node: s.Node) -> tuple[str, int]:
    if node in _WORDS:
        return _WORDS[node], PREFIX_STRENGTH
    match node:
        case s.Defined(title, body):
            return (title, PREFIX_STRENGTH) if title else _spelt(body)
        case s.And(parts) | s.Or(parts) | s.Either(parts) | s.Both(parts) | s.Chain(parts):
            sign, strength = _JOINED[type(node)]
            return sign.join(printed(part, strength + 1) for part in parts), strength
        case s.Implies(condition, consequence):
            return f"{printed(condition, 2)} -> {printed(consequence, 1)}", 1
        case s.Iff(left, right):
            return f"{printed(left, 1)} <-> {printed(right, 0)}", 0
        case s.Converse(path):
            return f"^{printed(path, 3)}", 3
    return _tight(node), PREFIX_STRENGTH


def _tight(node: s.Node) -> str:
    match node:
        case s.Not(body):
            return f"!{printed(body, PREFIX_STRENGTH)}"
        case s.Diamond(s.ANYWHERE, body) | s.Box(s.ANYWHERE, body):
            return (
                f"{'some' if isinstance(node, s.Diamond) else 'every'}where "
                f"{printed(body, PREFIX_STRENGTH)}"
            )
        case s.Diamond(path, body):
            return f"<{printed(path)}>" + f" {printed(body, PREFIX_STRENGTH)}" * (
                body is not s.TRUE
            )
        case s.Box(path, body):
            return f"[{printed(path)}] {printed(body, PREFIX_STRENGTH)}"
        case s.Polyadic(parts):
            bodies = f"({', '.join(printed(part.body) for part in parts)})"
            return f"<{', '.join(printed(part.path) for part in parts)}>" + bodies * any(
                p.body is not s.TRUE for p in parts
            )
        case s.Bind(name, body):
            return f"{name}:*" if body is s.TRUE else f"{name}: {printed(body, PREFIX_STRENGTH)}"
        case s.At(name, body):
            return f"@{name} {printed(body, PREFIX_STRENGTH)}"
        case s.Name(name):
            return name
        case s.Test(condition):
            return f"?({printed(condition)})"
        case s.Arc(enhanced, s.Values() as relations):
            (name,) = _values(relations)
            return "E:" * enhanced + (f'"{name}"' if "E:" * enhanced + name in STEPS else name)
        case s.Repeat(path, least, most):
            bounds = {(0, None): "*", (1, None): "+"}.get((least, most))  # type: ignore[arg-type]
            return printed(path, PREFIX_STRENGTH) + (
                bounds or f"{{{least},{'' if most is None else most}}}"
            )
    return _atom(node)


def _atom(node: s.Node) -> str:
    match node:
        case s.Present(attribute):
            return f"{printed(attribute)}=*"
        case s.OneOf(attribute, s.Values(file=file)) if file:
            return f'{printed(attribute)} in file("{file}")'
        case s.OneOf(attribute, wanted) | s.NoneOf(attribute, wanted):
            values = _values(wanted)
            sign = "=" if isinstance(node, s.OneOf) else "!="
            if len(values) > 1 and sign == "=":
                return f"{printed(attribute)} in {{{', '.join(values)}}}"
            return (
                printed(attribute)
                + sign
                + (literal(",".join(sorted(wanted.exact))) if values[1:] else values[0])
            )
        case s.Regex(attribute, pattern, ignore_case):
            return printed(attribute) + "~/" + pattern.replace("/", r"\/") + "/" + "i" * ignore_case
        case s.Agree(left, right, equal):
            other = printed(right) if right.name or right.hops else f"self.{printed(right)}"
            return f"{printed(left)} {'=' if equal else '!='} {other}"
        case s.Compare(left, operator, right):
            return f"{printed(left)} {operator} {printed(right)}"
        case s.Attribute(key, name, hops):
            key = re.sub(r"(^|\.)feats\.(?=[A-Z])", r"\1", key)
            key = re.sub(r"(?<=\.)[^.]*[^\w.\[\]].*", lambda odd: f'"{odd[0]}"', key)
            return ".".join([*filter(None, [name]), *hops, key])
        case s.Number(value):
            return f"{value:.15g}"
        case s.Count(path, body):
            return f"count({printed(path)}{f', {printed(body)}' * (body is not s.TRUE)})"
        case s.Sum(added, subtracted):
            return " - ".join([" + ".join(map(printed, added)), *map(printed, subtracted)]).strip()
    raise AssertionError(node)


def _values(values: s.Values) -> list[str]:
    return [
        *map(literal, sorted(values.exact)),
        *(f"{family}:*" for family in sorted(values.families)),
    ]
