"""Parse trees to formulas: resolves each word, and holds names to their scopes.

The parts of formulas are built in `paths.py`, `comparisons.py`, `terms.py`, `calls.py` and
`atoms.py`.
"""

from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple, TypeVar

from lark import Token, Tree

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import Atoms, require_columns
from arcwise.logic.language.calls import build_call, build_named_arc
from arcwise.logic.language.comparisons import build_comparison
from arcwise.logic.language.errors import Text
from arcwise.logic.language.functions import FUNCTIONS, is_numeric
from arcwise.logic.language.keywords import ATTRIBUTES, FACTS, KEYWORDS, STEPS
from arcwise.logic.language.macros import expanded
from arcwise.logic.language.parser import TOO_DEEP, Parsed, parse_tree, span
from arcwise.logic.language.paths import build_path
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.simplify import conjuncts, kept_within
from arcwise.logic.language.terms import build_key, build_value_or_formula, sole_operand
from arcwise.treebank import limits
from arcwise.treebank.column import nfc
from arcwise.treebank.spelling import did_you_mean

Part = TypeVar("Part", bound=s.Formula)
Definitions = Mapping[str, s.Formula | s.Path | s.Macro]

# Among definitions, one of these and a check's name stand for the words that break it, and for
# those that would if it assumed nothing. No user's name has a space.
FAILS = "fails "
WOULD_FAIL = "would_fail "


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
    """The formula that a text stands for. Raises FormulaError for a mistake.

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
    """The keys of a list with commas. The arguments are those of `parse_formula`."""
    builder = Builder(Text(text), defined or {})
    scope = frozenset(names)
    trees: list[Any] = parse_tree(builder.text, "keys").children
    for tree in trees:
        start, end = span(tree)
        if text[start:end] in scope and text.startswith("#", end):
            raise builder.error("# starts a comment; for word order, write order(v, o)", tree)
    keys = [Key(builder.written(tree), build_key(builder, tree, scope)) for tree in trees]
    require_columns(builder.extra_columns, columns)
    return keys


class Builder(Atoms):
    """Builds the formulas of one text. A `scope` holds the names that are bound to the left.

    Attributes:
        defined: The definitions that the text may use.
        expanding: The definitions with parameters whose text this is, outermost first.
        expansion_sizes: The length of each such text so far, for the limit on them all.
    """

    functions = (*FUNCTIONS, "count", "words", "maybe", "arc", "fails", "would_fail", "file")

    def __init__(self, text: Text, defined: Definitions) -> None:
        super().__init__(text)
        self.defined = defined
        self.expanding: tuple[str, ...] = ()
        self.expansion_sizes: list[int] = []

    def for_expansion(self, name: str, text: Text) -> "Builder":
        """A builder for the text that a use of this definition stands for."""
        inner = Builder(text, self.defined)
        inner.expanding = (*self.expanding, name)
        inner.expansion_sizes = self.expansion_sizes
        inner.expansion_sizes.append(len(text.content))
        return inner

    @recursive
    def refuse_defined_value(self, token: Token) -> None:
        """Where a bare word is a text, the name of a defined value could be meant either way."""
        meaning = self.defined.get(nfc(token))
        if isinstance(meaning, s.Macro) and not meaning.parameters:
            cause = f'write ({token}) for the value that `let` defines, or "{token}" for the text'
            raise self.error(cause, token)

    def called(self, use: Parsed | Token, scope: s.Names) -> s.Node:
        """The value or formula that a function, or a definition with parameters, gives."""
        if isinstance(use, Token) or use.data == "expansion":
            return expanded(self, use, scope)
        parts: list[Any] = use.children
        if parts[0] == "arc":
            raise self.error("give the arc a name, as in e: arc(x, y)", use)
        if parts[0] != "maybe":
            return build_call(self, use, scope)
        if len(parts) != 2 or not (body := self.formula(parts[1], scope)).binds:
            raise self.error("maybe takes one formula with a name, as in maybe(<obj> o:*)", use)
        return s.Maybe(body)

    @recursive
    def formula(self, tree: Parsed, scope: s.Names) -> s.Formula:
        """The formula that a tree stands for. Raises if it is too deep."""
        formula = self._formula(tree, scope)
        if formula.depth > limits.FORMULA_DEPTH:
            raise self.error(TOO_DEEP, tree)
        return formula

    def _formula(self, tree: Parsed, scope: s.Names) -> s.Formula:
        """Each case is a rule of `grammar.lark`."""
        parts: list[Any] = tree.children
        match tree.data:
            case "brackets":
                return self.formula(parts[0], scope)
            case "true" | "false":
                return FACTS[tree.data]
            case "negation":
                return s.Not(self.formula(parts[0], scope))
            case "conjunction":
                return self._conjunction(parts, scope)
            case "disjunction":
                return self._disjunction(parts, scope)
            case "implies":
                condition = self.formula(parts[0], scope)
                return s.Implies(condition, self.formula(parts[-1], scope.union(condition.binds)))
            case "iff":
                return s.Iff(self.formula(parts[0], scope), self.formula(parts[1], scope))
            case "modal":
                return self._modal(parts, scope)
            case "box":
                return s.Box(build_path(self, parts[0], scope), self.formula(parts[1], scope))
            case "somewhere":
                return s.Diamond(s.ANYWHERE, self.formula(parts[0], scope))
            case "everywhere":
                return s.Box(s.ANYWHERE, self.formula(parts[0], scope))
            case "bind":
                return self._binding(self.new_name(parts[0], scope), parts[1], scope)
            case "at":
                return s.At(self.bound_name(parts[0], scope), self.formula(parts[1], scope))
            case "bare":
                return self._bare(tree, scope)
            case "fails":
                return self._failures(FAILS, parts)
            case "would_fail":
                return self._failures(WOULD_FAIL, parts)
        return build_comparison(self, tree, scope)

    def _conjunction(self, trees: list[Parsed], scope: s.Names) -> s.And:
        parts: list[s.Formula] = []
        for tree in trees:
            part = self.formula(tree, scope)
            parts = [*self._before_rebinding(parts, part, tree), *conjuncts(part)]
            scope = scope.union(part.binds)
        return s.And(tuple(parts))

    def _before_rebinding(self, earlier: list[Part], later: s.Formula, tree: Parsed) -> list[Part]:
        """A name that is bound again after a `|` stays within that `|`."""
        again = {name for part in earlier for name in part.binds}.intersection(later.binds)
        if not again:
            return earlier
        if any(part.free & again for part in earlier):
            raise self.error(f"the name {min(again)} is already bound; choose another", tree)
        return [kept_within(part, again) for part in earlier]

    def _disjunction(self, trees: list[Parsed], scope: s.Names) -> s.Or:
        shared_before = set(self.shared)
        parts = []
        for tree in trees:
            self.shared = set(shared_before)
            parts.append(self.formula(tree, scope))
        names = tuple(name for name in parts[0].binds if all(name in part.binds for part in parts))
        self.shared = shared_before.union(names)
        return s.Or(tuple(parts), names)

    def _binding(self, name: str, body: Parsed, scope: s.Names) -> s.Formula:
        only = sole_operand(body)
        if isinstance(only, Tree) and only.children[0] == "arc":
            return build_named_arc(self, name, only, scope)
        return s.Bind(name, self.formula(body, scope | {name}))

    def _modal(self, parts: list[Any], scope: s.Names) -> s.Formula:
        """`<path> body` or `<a, b>(f, g)`, where the bodies may be left out."""
        paths = parts[0].children
        bodies = self._bodies(parts[1], len(paths)) if len(parts) > 1 else []
        diamonds: list[s.Diamond] = []
        for index, tree in enumerate(paths):
            path = build_path(self, tree, scope)
            body = self.formula(bodies[index], scope) if bodies else s.TRUE
            diamonds = [*self._before_rebinding(diamonds, body, tree), s.Diamond(path, body)]
            scope = scope.union(body.binds)
        if len(diamonds) == 1:
            return diamonds[0]
        return s.Polyadic(tuple(diamonds))

    def _bodies(self, tree: Parsed, path_count: int) -> list[Any]:
        """The trees of what follows a diamond. Raises unless there is one for each path."""
        bodies: list[Any] = tree.children if tree.data == "bodies" else [tree]
        if len(bodies) == path_count:
            return bodies
        if path_count == 1:
            raise self.error("one path takes one formula", tree)
        cause = f"{path_count} paths need as many formulas, in brackets: <a, b>(NOUN, VERB)"
        raise self.error(cause, tree)

    def _bare(self, tree: Parsed, scope: s.Names) -> s.Formula:
        """A word or a call by itself: a name, a built-in fact or a definition."""
        token = sole_operand(tree)
        if isinstance(token, Tree) or token is None or token.type != "KEY":
            meaning = build_value_or_formula(self, tree, scope)
            if isinstance(meaning, s.Formula):
                return meaning
            if is_numeric(meaning):
                raise self.error("a number is not true or false; compare it, as in id > 1", tree)
            raise self.error("a value is not true or false; compare it, as in lemma=be", tree)
        return self._bare_word(token, scope)

    def _bare_word(self, token: Token, scope: s.Names) -> s.Formula:
        word = nfc(token)
        if word in scope and word in FACTS:
            cause = f"{word} is both a tag and a name here; write upos={word}, or id = {word}.id"
            raise self.error(cause, token)
        if word in scope and not (word in self.shared and word in self.defined):
            return s.Name(word)
        if word in FACTS:
            return FACTS[word]
        meaning = self.defined.get(word) or STEPS.get(word)
        if isinstance(meaning, s.Formula):
            return meaning
        if isinstance(meaning, s.Macro) and meaning.parameters:
            raise self.error(f"write {word}({', '.join(meaning.parameters)})", token)
        if word in ATTRIBUTES or "." in word or isinstance(meaning, s.Macro):
            raise self.error(f"{word} needs a value: {word}=..., or {word}=* for any", token)
        if meaning:
            raise self.error(f"{word} is a path; did you mean <{word}>?", token)
        if word.islower():
            hint = f"; for a relation write <{word}> or deprel={word}, for a word lemma={word}"
        else:
            hint = f"; write {word}=* for a feature, or Case in {{Nom, Acc}} for values"
        raise self.unbound(word, token, [*scope, *FACTS, *self.defined, *KEYWORDS], hint)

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
