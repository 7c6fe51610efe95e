"""The statements that were typed in the shell, and the rules that they add up to."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from lark import Token

from arcwise.logic.language.atoms import unquoted
from arcwise.logic.language.errors import FormulaError, Text
from arcwise.logic.language.packs import is_shipped, pack_names
from arcwise.logic.language.parser import parse_tree, span
from arcwise.logic.language.printer import quoted
from arcwise.logic.language.rules import TYPED_RULES, Repair, Rule
from arcwise.logic.language.ruleset import Rules
from arcwise.logic.language.terms import sole_operand
from arcwise.treebank.file_names import portable_path

_NAMED_STATEMENT = re.compile(r"(?:\s|#.*)*(let|path|check|repair|group)\s+([\w.-]+)")


class Addition(NamedTuple):
    """What one more statement gives."""

    statements: "Statements"
    name: str | None  # what it defines, if it has a name
    rules: list[Rule]  # those that it brings, by itself or by `use`
    repairs: list[Repair]  # those that it asks to run at once


class Statements:
    """Never changes: adding a statement gives a new one of these.

    Attributes:
        base: What the statements build on.
        texts: Each statement, by what it defines.
        rules: The base and all the statements.
    """

    def __init__(self, base: Rules, texts: Mapping[str, str] | None = None) -> None:
        self.base = base
        self.texts = dict(texts or {})
        self.rules = base
        self._rules_of: dict[str, list[Rule]] = {}
        self._schedule_of: dict[str, list[Repair]] = {}
        for key, text in self.texts.items():
            known = self.rules.by_name
            scheduled = len(self.rules.schedule)
            self.rules = self.rules.extended(text)
            self._schedule_of[key] = self.rules.schedule[scheduled:]
            by_name = self.rules.by_name
            self._rules_of[key] = [rule for name, rule in by_name.items() if name not in known]

    def adding(self, text: str) -> Addition:
        """A statement takes the place of an earlier one with its name."""
        text = text.strip()
        key = text
        name = None
        if named := _NAMED_STATEMENT.match(text):
            keyword, name = named.groups()
            # A definition and a rule may share a name.
            key = f"definition {name}" if keyword in ("let", "path") else f"rule {name}"
        elif _only_runs_groups(text):
            # Typed a second time, it runs a second time, and so it does in a saved file.
            key = f"run {len(self.texts)}"
        texts = self.texts | {key: text}
        try:
            statements = Statements(self.base, texts)
        except FormulaError:
            # It may use what was defined after the statement that it replaces, so it goes last.
            texts[key] = texts.pop(key)
            statements = Statements(self.base, texts)
        # The repairs that a `use` brings in wait to be asked for.
        repairs = [
            repair
            for repair in statements._schedule_of[key]
            if (repair.run_from or repair.file) == TYPED_RULES
        ]
        return Addition(statements, name, statements._rules_of[key], repairs)

    def as_rule_file(self, uses: Iterable[str], folder: str) -> str:
        """The text of a rule file in this folder: a `use` for each pack or file, then the rest."""
        use_lines = map(_use_line, uses)
        return "\n\n".join(_moved(text, folder) for text in [*use_lines, *self.texts.values()])


def _only_runs_groups(text: str) -> bool:
    kinds = {tree.data for tree in parse_tree(Text(text), "rules").iter_subtrees()}
    return "run" in kinds and kinds.isdisjoint(("repair", "check", "group"))


def _use_line(source: str) -> str:
    if source in pack_names() or is_shipped(source):
        return f"use {os.path.basename(source).removesuffix('.rules')}"
    return f"use {quoted(source)}"


def _moved(statement: str, folder: str) -> str:
    """The shell finds files from the current folder, but a rule file finds them from its own."""
    for token in sorted(_file_names(statement), key=span, reverse=True):
        path = portable_path(os.path.expanduser(unquoted(token)), folder or ".")
        start, end = span(token)
        statement = statement[:start] + quoted(path) + statement[end:]
    return statement


def _file_names(statement: str) -> Iterator[Token]:
    for tree in parse_tree(Text(statement), "rules").iter_subtrees():
        parts = list[Any](tree.children)
        if tree.data in ("use", "from_file"):
            name = parts[-1]
        elif tree.data in ("call", "text_call") and parts[0] == "lookup" and len(parts) > 2:
            name = sole_operand(parts[2]) or parts[2]
        else:
            continue
        if isinstance(name, Token) and name.type == "STRING":
            yield name
