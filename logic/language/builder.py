"""Parse trees to formulas: resolves each word, and holds names to their scopes."""

import re
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import Atoms, require_columns, unquoted, values_of
from arcwise.logic.language.errors import Text
from arcwise.logic.language.keywords import ATTRIBUTES, FACTS, KEYWORDS, RESERVED, STEPS
from arcwise.logic.language.parser import TOO_DEEP, Parsed, parse_tree, span
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.simplify import conjuncts, memoised
from arcwise.treebank import limits
from arcwise.treebank.attributes import NUMBERS
from arcwise.treebank.column import nfc
from arcwise.treebank.formats import CONLLU
from arcwise.treebank.spelling import did_you_mean
from arcwise.treebank.universal import RELATIONS, TAGS

Definitions = Mapping[str, s.Formula | s.Path]

# Among definitions, one of these and a check's name stand for the words that break it, and for
# those that would if it assumed nothing. No user's name has a space.
FAILS = "fails "
WOULD_FAIL = "would_fail "
_OPERATORS = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">="}
_DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?")


class Key(NamedTuple):
    """Something to show or to group by, and how the user wrote it."""

    label: str
    value: s.Node


def parse_formula(
    text: str,
    columns: Collection[str] = (),
    defined: Definitions | None = None,
    names: Iterable[str] = (),
) -> s.Formula:
    """Raises FormulaError for a mistake.

    Args:
        text: The formula.
        columns: The columns that the data has, since it may name those of CoNLL-U Plus.
        defined: The definitions that it may use.
        names: The names that are bound to its left.
    """
    builder = Builder(Text(text), defined or {})
    tree: Any = parse_tree(builder.text, "query")
    formula = builder.formula(tree.children[0], frozenset(names))
    require_columns(builder.extra_columns, columns)
    return formula


def parse_keys(
    text: str,
    names: Iterable[str],
    columns: Collection[str] = (),
    defined: Definitions | None = None,
) -> list[Key]:
    builder = Builder(Text(text), defined or {})
    trees: list[Any] = parse_tree(builder.text, "keys").children
    keys = [Key(text[slice(*span(tree))], builder.key(tree, frozenset(names))) for tree in trees]
    require_columns(builder.extra_columns, columns)
    return keys


class Builder(Atoms):
    def __init__(self, text: Text, defined: Definitions) -> None:
        super().__init__(text)
        self.defined = defined

    @recursive
    def formula(self, tree: Parsed, scope: s.Names) -> s.Formula:
        formula = self._formula(tree, tree.children, scope)
        if formula.depth > limits.FORMULA_DEPTH:
            raise self.error(TOO_DEEP, tree)
        return formula

    def _formula(self, tree: Parsed, parts: list[Any], scope: s.Names) -> s.Formula:
        match tree.data:
            case "brackets":
                return self.formula(parts[0], scope)
            case "true" | "false":
                return FACTS[tree.data]
            case "negation":
                return s.Not(self.formula(parts[0], scope))
            case "conjunction":
                flat: list[s.Formula] = []
                for part in parts:
                    flat += conjuncts(conjunct := self.formula(part, scope))
                    scope = scope.union(conjunct.binds)
                return s.And(tuple(flat))
            case "disjunction":
                return s.Or(tuple(self.formula(part, scope) for part in parts))
            case "implies":
                condition = self.formula(parts[0], scope)
                return s.Implies(condition, self.formula(parts[-1], scope.union(condition.binds)))
            case "iff":
                return s.Iff(self.formula(parts[0], scope), self.formula(parts[1], scope))
            case "modal":
                return self._modal(parts[0].children, parts[1] if parts[1:] else None, scope)
            case "box":
                return s.Box(self.path(parts[0], scope), self.formula(parts[1], scope))
            case "somewhere":
                return s.Diamond(s.ANYWHERE, self.formula(parts[0], scope))
            case "everywhere":
                return s.Box(s.ANYWHERE, self.formula(parts[0], scope))
            case "bind":
                name = self.new_name(parts[0], scope)
                return s.Bind(name, self.formula(parts[1], scope | {name}))
            case "at":
                return s.At(self.bound_name(parts[0], scope), self.formula(parts[1], scope))
            case "bare":
                return self._bare(parts[0], scope)
            case "fails":
                return self._failures(FAILS, parts)
            case "would_fail":
                return self._failures(WOULD_FAIL, parts)
            case "listing":
                raise self.error("words( ) can only be shown; to test, use count( ) or < >", tree)
            case "comparison":
                operator = str(parts[1].children[0])
                left = self.term(parts[0], scope)
                right = self.term(parts[2], scope)
                return s.Compare(left, _OPERATORS.get(operator, operator), right)
            case "equation":
                return self._equation(
                    self.term(parts[0], scope), parts[1].children[0], parts[2], scope
                )
        attribute = self.term(parts[0], scope)
        if not isinstance(attribute, s.Attribute):
            raise self.error("only an attribute can stand here, such as lemma", parts[0])
        if tree.data == "regex":
            return self.regex(attribute, parts[1])
        if tree.data == "from_file":
            return s.OneOf(attribute, self.word_list(parts[1]))
        return s.OneOf(attribute, self.values(attribute.key, parts[1:]))

    def _failures(self, prefix: str, patterns: list[Token]) -> s.Formula:
        """Holds where any of the checks with these names fails."""
        checks = {
            name.removeprefix(prefix): meaning
            for name, meaning in self.defined.items()
            if name.startswith(prefix) and isinstance(meaning, s.Formula)
        }
        failures = []
        for pattern in patterns:
            names = [name for name in checks if fnmatchcase(name, nfc(pattern))]
            if not names:
                hint = did_you_mean(pattern, checks)
                raise self.error(f"no check with a formula is called {pattern}{hint}", pattern)
            failures += [checks[name] for name in names]
        return s.Or(tuple(failures))

    def new_name(self, token: Token, scope: s.Names) -> str:
        name = nfc(token)
        if name in scope:
            raise self.error(f"the name {name} is already bound; choose another", token)
        if name in RESERVED or re.search(r"[.:\[]|^[0-9]", name):
            hint = f"; for a test, write {name}=..." if name in ATTRIBUTES else "; choose another"
            raise self.error(f"{name} cannot name a word{hint}", token)
        self.ever_bound.add(name)
        return name

    def bound_name(self, token: Token, scope: s.Names) -> str:
        if nfc(token) not in scope:
            raise self.unbound(nfc(token), token, [*scope])
        return nfc(token)

    def _modal(self, paths: list[Any], body: Any, scope: s.Names) -> s.Formula:
        bodies = body.children if body and body.data == "bodies" else [body] if body else []
        if bodies and len(bodies) != len(paths):
            cause = f"{len(paths)} paths need as many formulas, in brackets: <a, b>(NOUN, VERB)"
            raise self.error(cause if paths[1:] else "one path takes one formula", body)
        parts = []
        for index, path in enumerate(paths):
            route = self.path(path, scope)
            parts.append(s.Diamond(route, self.formula(bodies[index], scope) if bodies else s.TRUE))
            scope = scope.union(parts[-1].binds)
        return s.Polyadic(tuple(parts)) if parts[1:] else parts[0]

    def _bare(self, tree: Parsed, scope: s.Names) -> s.Formula:
        token = tree.children[0]
        if tree.children[1:] or not isinstance(token, Token) or token.type != "KEY":
            raise self.error("a number is not true or false; compare it, as in id > 1", tree)
        word = nfc(token)
        if word in scope:
            return s.Name(word)
        if word in FACTS:
            return FACTS[word]
        meaning = self.defined.get(word) or STEPS.get(word)
        if isinstance(meaning, s.Formula):
            return meaning
        if word in ATTRIBUTES or "." in word:
            raise self.error(f"{word} needs a value: {word}=..., or {word}=* for any", token)
        if meaning:
            raise self.error(f"{word} is a path; did you mean <{word}>?", token)
        hint = f"; for a relation write <{word}> or deprel={word}, for a word lemma={word}"
        known = [*scope, *FACTS, *self.defined, *KEYWORDS]
        raise self.unbound(
            word,
            token,
            known,
            hint
            if word.islower()
            else f"; write {word}=* for a feature, or Case in {{Nom, Acc}} for values",
        )

    def _equation(self, left: s.Term, sign: str, value: Parsed, scope: s.Names) -> s.Formula:
        operator = _OPERATORS.get(sign, str(sign))
        parts: list[Any] = value.children
        if isinstance(left, s.Attribute) and value.data == "anything":
            if operator == "!=":
                raise self.error("!=* holds nowhere; for an absent attribute, write !Case=*", value)
            return s.Present(left)
        if value.data == "anything":
            raise self.error("expected a number", value)
        token = parts[0] if len(parts) == 1 and isinstance(parts[0], Token) else None
        if isinstance(left, s.Attribute) and token is not None:
            if token.type == "DOTTED" and not _DECIMAL.fullmatch(token):
                right = self.attribute(token, scope)
                if left.key not in NUMBERS or right.key not in NUMBERS:
                    return s.Agree(left, right, operator == "=")
            elif left.key not in NUMBERS or token.type == "STRING":
                wanted = self.values(left.key, [token])
                return s.OneOf(left, wanted) if operator == "=" else s.NoneOf(left, wanted)
        written = self.text.content[slice(*span(value))]
        if isinstance(left, s.Attribute) and left.key in CONLLU and left.key not in NUMBERS:
            # Not arithmetic, but a value such as -LRB- or Ncsfn+Pr1s.
            raise self.error(f'{left.key} is text; put this value in quotes: "{written}"', value)
        return s.Compare(left, operator, self.term(value, scope))

    def term(self, tree: Parsed, scope: s.Names) -> s.Term:
        signed: dict[str, list[s.Term]] = {"+": [], "-": []}
        sign = "+"
        for part in tree.children:
            if isinstance(part, Token) and part.type == "MINUS":
                sign = "-"
            elif not isinstance(part, Token) and part.data == "sign":
                sign = str(part.children[0])
            else:
                signed[sign].append(self._operand(part, scope))
        if len(signed["+"]) == 1 and not signed["-"]:
            return signed["+"][0]
        return s.Sum(tuple(signed["+"]), tuple(signed["-"]))

    def reached(self, tree: Parsed, scope: s.Names) -> tuple[s.Path, s.Formula]:
        path, *body = list[Any](tree.children)
        return self.path(path, scope), self.formula(body[0], scope) if body else s.TRUE

    def _operand(self, part: Parsed | Token, scope: s.Names) -> s.Term:
        if not isinstance(part, Token):
            return s.Count(*self.reached(part, scope))
        if _DECIMAL.fullmatch(part):
            return s.Number(float(part))
        if part in scope:
            raise self.error(
                f"{part} is a word; use one of its attributes, such as {part}.id", part
            )
        if part.type == "STRING" or (part.type == "VALUE" and not part.isidentifier()):
            raise self.error("expected a number; put spaces around a minus sign", part)
        if part in TAGS:
            raise self.error(
                f"{part} is a formula; did you mean <head> {part} or <child> {part}?",
                part,
            )
        return self.attribute(part, scope)

    def key(self, tree: Parsed, scope: s.Names) -> s.Node:
        if tree.data == "listing":
            return s.Listing(*self.reached(tree, scope))
        if tree.data == "bare":
            word = nfc(self.text.content[slice(*span(tree))])
            if word in scope:
                return s.Attribute("form", word)
            if word not in FACTS and word not in self.defined:
                return self.term(list[Any](tree.children)[0], scope)
        formula = self.formula(tree, scope)
        if isinstance(formula, s.Regex) and tree.data == "regex" and formula.has_group:
            return s.Capture(formula)
        return formula

    @recursive
    def path(self, tree: Parsed, scope: s.Names) -> s.Path:
        path = self._path(tree, scope)
        if path.depth > limits.FORMULA_DEPTH:
            raise self.error(TOO_DEEP, tree)
        if _steps(path) > limits.PATH_STEPS:
            raise self.error(
                f"this path has more steps than the limit of {limits.PATH_STEPS:,}", tree
            )
        return path

    def _path(self, tree: Parsed, scope: s.Names) -> s.Path:
        parts: list[Any] = tree.children
        if tree.data == "named_step":
            return self._step(parts[0])
        if tree.data == "test":
            return s.Test(self.formula(parts[0], scope))
        if joined := {"either": s.Either, "both": s.Both, "chain": s.Chain}.get(tree.data):
            paths = tuple(self.path(part, scope) for part in parts)
            return joined(paths) if paths[1:] else paths[0]
        inner = self.path(parts[0], scope)
        if tree.data == "backwards":
            return s.Converse(inner)
        if tree.data != "bounded":
            return s.Repeat(inner, int(tree.data == "plus"), None)
        low, comma, high = parts[1][1:-1].replace(" ", "").partition(",")
        if not low + high:
            raise self.error("give the number of steps, as in {2}, {2,} or {2,4}", parts[1])
        least = int(low[:10] or 0)
        most = int(high[:10]) if high else None
        repeat = s.Repeat(inner, least, most if comma else least)
        if most is not None and most < least:
            raise self.error("the larger number comes second", parts[1])
        return repeat

    def _step(self, token: Token) -> s.Path:
        meaning = STEPS.get(token) or self.defined.get(nfc(token))
        if isinstance(meaning, s.Path):
            return meaning
        if meaning or token in FACTS.keys() - {"root"}:
            raise self.error(
                f"{token} is a formula, not a path; did you mean <child> {token}?", token
            )
        relation = token.removeprefix("E:")
        if not unquoted(relation):
            raise self.error("a relation cannot be empty", token)
        paths = [name for name, meaning in self.defined.items() if isinstance(meaning, s.Path)]
        self.doubt(relation, token, [*RELATIONS, *STEPS, *paths])
        return s.Arc(relation != token, values_of([relation]))


@memoised
def _steps(path: s.Path) -> int:
    """With repetitions written out. An endless one counts as a few, so that nesting them tells."""
    times = (
        max(path.least, 4 if path.most is None else path.most, 1)
        if isinstance(path, s.Repeat)
        else 1
    )
    return times * max(1, sum(_steps(part) for part in path.children if isinstance(part, s.Path)))
