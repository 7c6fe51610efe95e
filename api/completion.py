"""What could be typed next in a formula or a statement, by the grammar and from the data."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import Atoms
from arcwise.logic.language.builder import FAILS
from arcwise.logic.language.errors import FormulaError, Text
from arcwise.logic.language.functions import FUNCTIONS
from arcwise.logic.language.inputs import start_symbol
from arcwise.logic.language.keywords import ATTRIBUTES, FACTS, GROUPS, HOPS, STEPS
from arcwise.logic.language.packs import pack_names
from arcwise.logic.language.parser import GROUP_STATEMENTS, STATEMENTS, parser, scanned
from arcwise.logic.language.printer import literal
from arcwise.logic.language.ruleset import Rules
from arcwise.query.inventory import ENHANCED_RELATIONS, Inventory, Ranked
from arcwise.treebank.universal import SUBTYPE_MARKS, TAGS

_MOST_SUGGESTIONS = 200
_LONGEST_WORD = 200
# The word being typed. Logical symbols end one, but letters of any script do not.
_PARTIAL = re.compile(r"(?:[^\s\x00-\x7f\u2190-\u27ff¬]|[\w.]|(?<=\w)[-:'](?=\w|$))*$")
_COMPARISONS = ("=", "!=", "==", "≠")

# A text that could be typed, and a note on what it is or how often it occurs.
Offer = tuple[str, str]


class Suggestion(NamedTuple):
    """It takes the place of the last `replaces` characters."""

    text: str
    note: str
    replaces: int


class Scope(NamedTuple):
    """What a formula may speak of."""

    inventory: Inventory
    rules: Rules
    columns: Collection[str] = ()
    names: Collection[str] = ()  # those that are bound to its left


def complete_input(text: str, scope: Scope) -> list[Suggestion]:
    """For the text before the cursor, which may be a formula or a statement."""
    if not re.fullmatch(r"\s*\w*", text):
        return complete_formula(text, start_symbol(text), scope)
    statements = ((word, "statement") for word in sorted({*STATEMENTS, *GROUP_STATEMENTS}))
    return complete_formula(text, "query", scope) + fitting(statements, text.lstrip())


def complete_formula(text: str, start: str, scope: Scope) -> list[Suggestion]:
    """`start` is what the grammar should take the text for: `query`, `keys` or `rules`."""
    if text.count('"') % 2:
        return _complete_quoted(text, start, scope)
    found = _PARTIAL.search(text[-_LONGEST_WORD:])
    partial = found[0] if found else ""
    tokens, expected = scanned(text.removesuffix(partial), start)
    if "KEY" in expected and ":" in partial:
        # `x:NO` is a name and then a formula.
        partial = partial.rpartition(":")[2]
        tokens, expected = scanned(text.removesuffix(partial), start)
    bound = [
        str(name)
        for name, sign in pairwise(tokens)
        if sign in (":", ".") and name.type in ("KEY", "NAME")
    ]
    scope = scope._replace(names=[*scope.names, *bound])
    return fitting(_offers(tokens, expected, partial, scope), partial)


def fitting(offers: Iterable[Offer], partial: str) -> list[Suggestion]:
    """The offers that begin with what was typed. Those that differ from it in case come last."""
    folded = partial.casefold()
    fits = (offer for offer in offers if offer[0].lstrip('"').casefold().startswith(folded))
    notes: dict[str, str] = {}
    for text, note in islice(fits, _MOST_SUGGESTIONS):
        notes.setdefault(text, note)
    texts = sorted(notes, key=lambda text: not text.startswith(partial))
    return [Suggestion(text, notes[text], len(partial)) for text in texts]


def _complete_quoted(text: str, start: str, scope: Scope) -> list[Suggestion]:
    """Inside an open quote. A suggestion brings its own quotes, so it replaces this one too."""
    before, _, typed = text.rpartition('"')
    tokens, _ = scanned(before, start)
    key = _compared_key(tokens)
    if key is None:
        return []
    suggestions = fitting(_with_counts(scope.inventory.values(key), typed), typed)
    return [suggestion._replace(replaces=len(typed) + 1) for suggestion in suggestions]


def _offers(
    tokens: list[Token], expected: Collection[str], partial: str, scope: Scope
) -> Iterator[Offer]:
    """`expected` has the terminals that the grammar would take after the tokens."""
    # Only where a formula can begin would the grammar take `somewhere`.
    begins_formula = "SOMEWHERE" in expected
    if "." in partial and ("KEY" in expected or "DOTTED" in expected):
        yield from _attributes(partial, scope)
    elif "VALUE" in expected:
        yield from _values(tokens, partial, scope)
    elif "RELATION" in expected:
        yield from _paths(partial, scope)
    elif "PATTERN" in expected:
        checks = (name for name in scope.rules.defined if name.startswith(FAILS))
        yield from ((name.removeprefix(FAILS), "check") for name in checks)
    elif "TITLE" in expected:
        if tokens[-1] == "use":
            yield from ((name, "pack") for name in pack_names())
    elif begins_formula:
        yield from _formulas(scope)
    elif "KEY" in expected or "NAME" in expected:
        yield from ((name, "name") for name in scope.names)
        if "NUMBER" in expected or tokens[-1] in ("set", "unset"):
            yield from _attributes("", scope)
    if partial or not begins_formula:
        yield from _keywords(expected)


def _values(tokens: list[Token], partial: str, scope: Scope) -> Iterator[Offer]:
    if key := _compared_key(tokens):
        yield from _values_and_family(scope.inventory.values(key), partial)
    yield from ((f"{name}.", "name") for name in scope.names)
    yield from [("head.", "word"), ("self.", "word")]


def _paths(partial: str, scope: Scope) -> Iterator[Offer]:
    if partial.startswith(ENHANCED_RELATIONS):
        relations = scope.inventory.values(ENHANCED_RELATIONS)
        typed = partial.removeprefix(ENHANCED_RELATIONS)
        for text, note in _values_and_family(relations, typed):
            yield ENHANCED_RELATIONS + text, note
    else:
        yield from _values_and_family(scope.inventory.values("deprel"), partial)
    for name, meaning in (scope.rules.defined | STEPS).items():
        if isinstance(meaning, s.Path) and name.isascii():
            yield name, "path"


def _formulas(scope: Scope) -> Iterator[Offer]:
    yield from ((name, "name") for name in scope.names)
    yield from (offer for offer in _with_counts(scope.inventory.values("upos")) if offer[0] in TAGS)
    for name, meaning in scope.rules.defined.items():
        # A name with a space stands for a check, and is reached through `fails( )`.
        if isinstance(meaning, s.Formula) and " " not in name:
            yield name, "defined"
        elif isinstance(meaning, s.Macro):
            yield f"{name}(" if meaning.parameters else name, "defined"
    yield from _attributes("", scope)
    yield from ((word, "") for word in (*FACTS, "count(", "somewhere", "everywhere"))
    yield from ((f"{name}(", function.usage) for name, function in FUNCTIONS.items())
    yield "maybe(", "makes names optional"


def _keywords(expected: Collection[str]) -> Iterator[Offer]:
    patterns = (terminal.pattern for terminal in parser().terminals if terminal.name in expected)
    words = (pattern.value for pattern in patterns if pattern.type == "str")
    return ((word, "keyword") for word in sorted(words) if word.isalpha())


def _attributes(partial: str, scope: Scope) -> Iterator[Offer]:
    """Each has what was typed up to the last dot in front of it."""
    owner = partial[: partial.rfind(".") + 1]
    group = owner.removesuffix(".").rpartition(".")[2]
    if group in ("misc", "sent", "feats"):
        offers = list(_with_counts(scope.inventory.keys(group)))
        if group == "sent":
            offers += [("id", ""), ("length", "")]
    else:
        columns = (key for key in (*ATTRIBUTES, *sorted(scope.columns)) if "." not in key)
        features = scope.inventory.keys("feats")
        offers = [(key, "attribute") for key in columns]
        offers += [(name, f"{count:,}") for name, count in features if name[:1].isupper()]
        offers += [(f"{key}.", "") for key in (*HOPS, *GROUPS)]
    return ((owner + text, note) for text, note in offers)


def _with_counts(ranked: Ranked, partial: str = "") -> Iterator[Offer]:
    # Sifting first spares quoting every lemma of a large treebank.
    folded = partial.casefold()
    for value, count in ranked:
        if value.casefold().startswith(folded):
            yield literal(value), f"{count:,}"


def _values_and_family(ranked: Ranked, partial: str) -> Iterator[Offer]:
    """After a colon, `nmod:*` is offered too, if the data has subtypes of `nmod`."""
    yield from _with_counts(ranked, partial)
    if not partial.endswith(":"):
        return
    family = partial.removesuffix(":")
    prefixes = tuple(family + mark for mark in SUBTYPE_MARKS)
    of_subtypes = sum(count for value, count in ranked if value.startswith(prefixes))
    if of_subtypes:
        total = of_subtypes + dict(ranked).get(family, 0)
        yield f"{family}:*", f"{total:,}"


def _compared_key(tokens: list[Token]) -> str | None:
    """The attribute whose value is being typed."""
    if tokens and tokens[-1] == "as":
        return "deprel"
    compared = [
        left for left, sign in pairwise(tokens) if sign in _COMPARISONS or sign.type == "IN"
    ]
    if not compared or compared[-1].type != "KEY":
        return None
    written = compared[-1]
    # Whatever stands before the first dot may be taken for a name: the key is the same.
    names = frozenset([written.partition(".")[0]])
    try:
        return Atoms(Text(written)).attribute(written, names).key
    except FormulaError:
        return None
