"""What could be typed next: a pure function of the text before the cursor."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from glob import escape, glob
from itertools import islice, pairwise
from typing import NamedTuple

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import Atoms
from arcwise.logic.language.builder import FAILS
from arcwise.logic.language.errors import FormulaError, Text
from arcwise.logic.language.keywords import ATTRIBUTES, FACTS, GROUPS, HOPS, STEPS
from arcwise.logic.language.packs import pack_names
from arcwise.logic.language.parser import STATEMENTS, parser, scanned
from arcwise.logic.language.printer import literal
from arcwise.logic.language.ruleset import Rules
from arcwise.query.inventory import Inventory, Ranked
from arcwise.shell.repl import commands  # noqa: F401 (it fills the register)
from arcwise.shell.repl.registry import COMMANDS
from arcwise.shell.repl.session import start_symbol
from arcwise.treebank.universal import TAGS

_MOST = 200
_PARTIAL = re.compile(r"(?:[^\s\x00-\x7f\u2190-\u27ff¬]|[\w.]|(?<=\w)[-:'](?=\w|$))*$")


class Suggestion(NamedTuple):
    """It takes the place of the last `replaces` characters."""

    text: str
    note: str
    replaces: int


class Scope(NamedTuple):
    inventory: Inventory
    rules: Rules
    columns: Collection[str] = ()
    names: Collection[str] = ()  # those of the last result


Offers = Iterable[tuple[str, str]]


def complete(text: str, scope: Scope) -> list[Suggestion]:
    if re.fullmatch(r"\s*\.\w*", text):
        return _fitting(
            ((name, command.summary) for name, command in COMMANDS.items()), text.lstrip()
        )
    if dotted := re.match(r"\s*(\.\w+)!?\s+(.*)", text, re.DOTALL):
        takes = COMMANDS[dotted[1]].takes if dotted[1] in COMMANDS else ""
        rest = dotted[2]
        last = re.split(r"\s", rest)[-1]
        if takes in ("formula", "keys"):
            rest = re.sub(r"^\S*\s*", "", rest) if dotted[1] == ".explain" else rest
            return _in_formula(rest, "keys" if takes == "keys" else "query", scope)
        if takes == "command":
            return _fitting(
                ((name[1:], command.summary) for name, command in COMMANDS.items()), last
            )
        if dotted[1] == ".draw" and last and last == rest and not last.isdecimal():
            return _fitting(
                ((sent_id, "") for sent_id, _ in scope.inventory.values("sent.id")), last
            )
        rules = [
            *((name, "pack") for name in pack_names()),
            *((name, "rule") for name in scope.rules.by_name),
        ]
        return _fitting([*rules * (takes == "rules"), *_files(last)], last) if takes else []
    if in_quotes := re.search(r'(?:\buse\s+|\bfile\s*\(\s*)"([^"]*)$', text):
        return _fitting(_files(in_quotes[1]), in_quotes[1])
    if text.lstrip().startswith("&"):
        return _in_formula(text.lstrip()[1:], "query", scope)
    is_first_word = re.fullmatch(r"\s*\w*", text)
    statements = (
        _fitting(((word, "statement") for word in sorted(STATEMENTS)), text.lstrip())
        if is_first_word
        else []
    )
    return (
        _in_formula(
            text, "query" if is_first_word else start_symbol(text), scope._replace(names=())
        )
        + statements
    )


def _fitting(offers: Offers, partial: str) -> list[Suggestion]:
    """Those that start as typed come before those that differ in case."""
    folded = partial.casefold()
    fits = islice(
        (offer for offer in offers if offer[0].lstrip('"').casefold().startswith(folded)), _MOST
    )
    unique: dict[str, str] = {}
    for text, note in fits:
        unique.setdefault(text, note)
    ordered = sorted(unique.items(), key=lambda offer: not offer[0].startswith(partial))
    return [Suggestion(text, note, len(partial)) for text, note in ordered]


def _files(partial: str) -> Offers:
    home = os.path.expanduser(partial)
    for path in sorted(glob(f"{escape(home)}*")):
        yield partial + path[len(home) :] + os.sep * os.path.isdir(path), ""


def _counted(ranked: Ranked, partial: str = "", prefix: str = "") -> Offers:
    # Sifting first spares quoting every lemma of a large treebank.
    folded = (
        partial.casefold().removeprefix(prefix.casefold()) if partial.startswith(prefix) else ""
    )
    return (
        (prefix + literal(value), f"{count:,}")
        for value, count in ranked
        if value.casefold().startswith(folded)
    )


def _in_formula(text: str, start: str, scope: Scope) -> list[Suggestion]:
    if text.count('"') % 2:
        before, _, typed = text.rpartition('"')
        key = _compared_key(scanned(before, start)[0])
        offers = _fitting(_counted(scope.inventory.values(key), typed) if key else (), typed)
        return [offer._replace(replaces=len(typed) + 1) for offer in offers]
    found = _PARTIAL.search(text[-200:])
    partial = found[0] if found else ""
    tokens, expected = scanned(text[: len(text) - len(partial)], start)
    if "KEY" in expected and ":" in partial:  # `x:NO` is a name and then a formula.
        partial = partial.rpartition(":")[2]
        tokens, expected = scanned(text[: len(text) - len(partial)], start)
    binders = (str(a) for a, b in pairwise(tokens) if b in (":", ".") and a.type in ("KEY", "NAME"))
    return _fitting(
        _offers(tokens, expected, partial, scope._replace(names=[*scope.names, *binders])), partial
    )


def _offers(
    tokens: list[Token], expected: Collection[str], partial: str, scope: Scope
) -> Iterator[tuple[str, str]]:
    inventory = scope.inventory
    defined = scope.rules.defined
    names = [(name, "name") for name in scope.names]
    if "." in partial and {"KEY", "DOTTED"}.intersection(expected):
        yield from _attributes(partial, scope)
    elif "VALUE" in expected:
        if key := _compared_key(tokens):
            yield from _counted(inventory.values(key), partial)
        yield from (
            (f"{name}.", note) for name, note in [*names, ("head", "word"), ("self", "word")]
        )
    elif "RELATION" in expected:
        prefix = "E:" if partial.startswith("E:") else ""
        yield from _counted(inventory.values(prefix or "deprel"), partial, prefix)
        yield from (
            (name, "path")
            for name, meaning in (defined | STEPS).items()
            if isinstance(meaning, s.Path) and name.isascii()
        )
    elif "PATTERN" in expected:
        yield from (
            (name.removeprefix(FAILS), "check") for name in defined if name.startswith(FAILS)
        )
    elif "TITLE" in expected:
        yield from ((name, "pack") for name in pack_names() if tokens[-1] == "use")
    elif "SOMEWHERE" in expected:
        yield from names
        yield from (
            (tag, count) for tag, count in _counted(inventory.values("upos")) if tag in TAGS
        )
        yield from (
            (name, "defined")
            for name, meaning in defined.items()
            if isinstance(meaning, s.Formula) and " " not in name
        )
        yield from _attributes("", scope)
        yield from ((word, "") for word in (*FACTS, "count(", "somewhere", "everywhere"))
    elif {"KEY", "NAME"}.intersection(expected):
        yield from [
            *names,
            *(
                _attributes("", scope)
                if "NUMBER" in expected or tokens[-1] in ("set", "unset")
                else ()
            ),
        ]
    if "SOMEWHERE" not in expected or partial:
        spelt = (
            t.pattern.value
            for t in parser().terminals
            if t.name in expected and t.pattern.type == "str"
        )
        yield from ((word, "keyword") for word in sorted(spelt) if word.isalpha())


def _attributes(partial: str, scope: Scope) -> Offers:
    owner = partial[: partial.rfind(".") + 1]
    group = owner.removesuffix(".").rpartition(".")[2]
    if group in ("misc", "sent", "feats"):
        yield from ((owner + key, note) for key, note in _counted(scope.inventory.keys(group)))
        yield from ((owner + key, "") for key in ("id", "length") if group == "sent")
        return
    yield from (
        (owner + key, "attribute")
        for key in (*ATTRIBUTES, *sorted(scope.columns))
        if "." not in key
    )
    yield from (
        (owner + key, f"{count:,}")
        for key, count in scope.inventory.keys("feats")
        if key[:1].isupper()
    )
    yield from ((f"{owner}{key}.", "") for key in (*HOPS, *GROUPS))


def _compared_key(tokens: list[Token]) -> str | None:
    """The attribute whose value is being typed."""
    if tokens and tokens[-1] == "as":
        return "deprel"
    signs = [
        index
        for index, token in enumerate(tokens)
        if token in ("=", "!=", "==", "≠") or token.type == "IN"
    ]
    if not signs or tokens[signs[-1] - 1].type != "KEY":
        return None
    try:
        written = tokens[signs[-1] - 1]
        return Atoms(Text(written)).attribute(written, frozenset([written.partition(".")[0]])).key
    except FormulaError:
        return None
