"""Builds paths from their parse trees."""

from typing import TYPE_CHECKING, Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import unquoted, values_of
from arcwise.logic.language.keywords import FACTS, STEPS
from arcwise.logic.language.parser import TOO_DEEP, Parsed
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.simplify import memoised
from arcwise.treebank import limits
from arcwise.treebank.column import nfc
from arcwise.treebank.universal import RELATIONS

if TYPE_CHECKING:
    from arcwise.logic.language.builder import Builder

_COMBINED = {"either": s.Either, "both": s.Both, "chain": s.Chain}
# An endless repetition counts as so many rounds, so that nesting them meets the limit on steps.
_ENDLESS_ROUNDS = 4
# A bound with this many digits is far past that limit, so no more of them are read.
_BOUND_DIGITS = 10


@recursive
def build_path(builder: "Builder", tree: Parsed, scope: s.Names) -> s.Path:
    """The path that a tree stands for, given the names in scope. Raises if it is too large."""
    path = _path(builder, tree, scope)
    if path.depth > limits.FORMULA_DEPTH:
        raise builder.error(TOO_DEEP, tree)
    if _step_count(path) > limits.PATH_STEPS:
        cause = f"this path has more steps than the limit of {limits.PATH_STEPS:,}"
        raise builder.error(cause, tree)
    return path


def _path(builder: "Builder", tree: Parsed, scope: s.Names) -> s.Path:
    parts: list[Any] = tree.children
    match tree.data:
        case "named_step":
            return _named_step(builder, parts[0])
        case "test":
            return s.Test(builder.formula(parts[0], scope))
        case "either" | "both" | "chain":
            paths = tuple(build_path(builder, part, scope) for part in parts)
            if len(paths) == 1:
                return paths[0]
            return _COMBINED[tree.data](paths)
        case "backwards":
            return s.Converse(build_path(builder, parts[0], scope))
        case "star":
            return s.Repeat(build_path(builder, parts[0], scope), least=0, most=None)
        case "plus":
            return s.Repeat(build_path(builder, parts[0], scope), least=1, most=None)
        case "bounded":
            return _bounded(builder, build_path(builder, parts[0], scope), parts[1])
    raise AssertionError(tree.data)


def _bounded(builder: "Builder", path: s.Path, bounds: Token) -> s.Repeat:
    """The path repeated as `{2}`, `{2,}`, `{,4}` or `{2,4}` says."""
    low, comma, high = bounds[1:-1].replace(" ", "").partition(",")
    if not low and not high:
        raise builder.error("give the number of steps, as in {2}, {2,} or {2,4}", bounds)
    least = int(low[:_BOUND_DIGITS] or 0)
    if not comma:
        return s.Repeat(path, least, least)
    if not high:
        return s.Repeat(path, least, None)
    most = int(high[:_BOUND_DIGITS])
    if most < least:
        raise builder.error("the larger number comes second", bounds)
    return s.Repeat(path, least, most)


def _named_step(builder: "Builder", token: Token) -> s.Path:
    """A built-in step, a defined path, or else an arc with this relation."""
    meaning = STEPS.get(token) or builder.defined.get(nfc(token))
    if isinstance(meaning, s.Path):
        return meaning
    # `root` is a relation as well as a formula.
    if meaning or (token in FACTS and token != "root"):
        cause = f"{token} is a formula, not a path; did you mean <child> {token}?"
        raise builder.error(cause, token)
    relation = token.removeprefix("E:")
    if not unquoted(relation):
        raise builder.error("a relation cannot be empty", token)
    defined_paths = [name for name, node in builder.defined.items() if isinstance(node, s.Path)]
    builder.doubt(relation, token, [*RELATIONS, *STEPS, *defined_paths])
    return s.Arc(enhanced=token.startswith("E:"), relations=values_of([relation]))


@memoised
def _step_count(path: s.Path) -> int:
    """How many steps the path has, with its repetitions written out."""
    inner = sum(_step_count(part) for part in path.children if isinstance(part, s.Path))
    steps = max(inner, 1)
    if not isinstance(path, s.Repeat):
        return steps
    most = _ENDLESS_ROUNDS if path.most is None else path.most
    return steps * max(path.least, most, 1)
