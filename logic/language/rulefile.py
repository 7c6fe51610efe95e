"""Builds the definitions and rules of one rule file."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from typing import Any

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.actions import ActionBuilder
from arcwise.logic.language.atoms import unquoted
from arcwise.logic.language.builder import FAILS, WOULD_FAIL, Builder, Key
from arcwise.logic.language.errors import FormulaError, Mention, Text
from arcwise.logic.language.keywords import RESERVED, STEPS
from arcwise.logic.language.parser import Parsed, parse_tree, span
from arcwise.logic.language.rules import TYPED_RULES, Check, Message, Repair, Rule
from arcwise.treebank.column import nfc

_IN_A_MESSAGE = "in a message: "
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|\{")


class RuleFile(ActionBuilder):
    """Builds one text's rules.

    Args:
        text: The rule file.
        defined: Its definitions so far. The new ones are added to it.
        use: Is called for each `use` line, and adds that file's definitions to `defined`.
        inherited: Further definitions, which the text may replace with its own.
    """

    def __init__(
        self,
        text: Text,
        defined: dict[str, s.Formula | s.Path],
        use: Callable[["RuleFile", Token], None],
        inherited: dict[str, s.Formula | s.Path],
    ) -> None:
        super().__init__(text, ChainMap(defined, inherited))
        self._definitions = defined
        self._use = use
        self.fixed: list[Token] = []
        self._lines = text.content.split("\n")

    def rules(self) -> Iterator[tuple[Rule, Token]]:
        """Each rule and its name's token, in order."""
        return self._statements(parse_tree(self.text, "rules").children, ())

    def _statements(
        self, statements: list[Any], assumed: tuple[s.Formula, ...], repeats: tuple[str, ...] = ()
    ) -> Iterator[tuple[Rule, Token]]:
        for statement in statements:
            first, *rest = statement.children or [None]
            self.ever_bound.clear()
            match statement.data:
                case "use":
                    self._use(self, first)
                case "let":
                    self._define(first, s.Defined(nfc(first), self.formula(rest[0], s.NO_NAMES)))
                case "define_path":
                    self._define(first, self.path(rest[0], s.NO_NAMES))
                case "assuming":
                    condition = s.Defined("", self.formula(first, s.NO_NAMES))
                    yield from self._statements(rest, (*assumed, condition), repeats)
                case "repeat":
                    place = f"{self.text.file or id(self)}:{span(statement)[0]}"
                    yield from self._statements(statement.children, assumed, (*repeats, place))
                case "repair":
                    yield self._repair(statement, assumed, repeats), first
                case "check":
                    check = self._check(statement, assumed)
                    yield check, first
                    self._define_failures(check)

    def _define_failures(self, check: Check) -> None:
        """Lets later formulas ask where the check fails."""
        if check.failure and check.violation:
            name = check.name
            self._definitions[FAILS + name] = s.Defined(f"fails({name})", check.failure)
            self._definitions[WOULD_FAIL + name] = s.Defined(f"would_fail({name})", check.violation)

    def _define(self, token: Token, meaning: s.Formula | s.Path) -> None:
        name = nfc(token)
        if name in RESERVED or name in STEPS or not re.fullmatch(r"[^.:\[]+", name):
            raise self.error(f"{name} cannot be defined; choose another name", token)
        if self._definitions.setdefault(name, meaning) is not meaning:
            raise self.error(f"{name} is already defined, here or in a file that this uses", token)

    def _heading(self, statement: Parsed) -> dict[str, Any]:
        name, summary = list[Any](statement.children)[:2]
        line = statement.meta.line
        notes = list[str]()
        while (above := line - 2 - len(notes)) >= 0 and self._lines[above].lstrip().startswith("#"):
            notes.insert(0, self._lines[above].lstrip()[1:].strip())
        source = self.text.content[slice(*span(statement))]
        indent = statement.meta.column - 1
        return {
            "name": nfc(name),
            "summary": unquoted(summary),
            "notes": " ".join(notes),
            "source": re.sub(rf"\n[ \t]{{0,{indent}}}", "\n", source),
            "file": self.text.file or TYPED_RULES,
            "line": line,
        }

    def _check(self, statement: Parsed, assumed: tuple[s.Formula, ...]) -> Check:
        settings: dict[str, Any] = {"assumed": s.And(assumed) if assumed else s.TRUE}
        for part in list[Any](statement.children)[2:]:
            words = part.children
            if part.data == "condition":
                settings["violation"] = self._violation(words)
            elif part.data == "provided":
                settings["corpus_has"] = self.formula(words[0], s.NO_NAMES)
            elif words[0] == "per":
                settings["per"] = str(words[1])
            elif words[0] == "first":
                settings["first_by"] = self.attribute(words[2], s.NO_NAMES).key if words[1:] else ""
            elif words[0] == "nodes":
                settings["empty_nodes"] = True
            else:
                settings["severity"] = str(words[0])
        names = frozenset(settings["violation"].binds if settings["violation"] else ())
        message = self._template(list[Any](statement.children)[1], names)
        return Check(**self._heading(statement), message=message, **settings)

    def _repair(
        self, statement: Parsed, assumed: tuple[s.Formula, ...], repeats: tuple[str, ...]
    ) -> Repair:
        parts = list[Any](statement.children)[2:]
        fixes = parts.pop(0).children if parts[0].data == "fixes" else []
        self.fixed += fixes
        empty_nodes = parts[0].data == "nodes" and bool(parts.pop(0))
        condition = self.formula(parts[0], s.NO_NAMES)
        return Repair(
            **self._heading(statement),
            condition=s.And((*assumed, condition)) if assumed else condition,
            actions=self.actions(parts[1:], frozenset(condition.binds)),
            fixes=tuple(map(nfc, fixes)),
            repeats=repeats,
            empty_nodes=empty_nodes,
        )

    def _violation(self, parts: list[Any]) -> s.Formula | None:
        if not parts:
            return None
        scope = self.formula(parts[0], s.NO_NAMES)
        if not parts[1:]:
            return scope
        return s.And((scope, s.Not(self.formula(parts[1], frozenset(scope.binds)))))

    def _template(self, token: Token, names: s.Names) -> Message:
        """A message, with a key in each pair of braces."""
        text = unquoted(token)
        parts = list[str | Key]()
        at = 0
        for found in _PLACEHOLDER.finditer(text):
            parts.append(text[at : found.start()])
            at = found.end()
            start = span(token)[0] + 2 + found.start()
            if found[0] == "{":
                raise self.text.error("this brace is never closed; write {{ for a brace", start - 1)
            parts.append(
                found[0][0] if found[1] is None else self._placeholder(found[1], names, start)
            )
        return (*parts, text[at:])

    def _placeholder(self, written: str, names: s.Names, start: int) -> Key:
        def relocated(error: FormulaError) -> FormulaError:
            return self.text.error(
                _IN_A_MESSAGE + error.cause, start + error.start, start + error.end
            )

        inner = Builder(Text(written), self.defined)
        try:
            first, *more = list[Any](parse_tree(inner.text, "keys").children)
            if more:
                raise inner.error("a pair of braces holds one key", more[0])
            key = Key(written, inner.key(first, names))
        except FormulaError as error:
            raise relocated(error) from None
        for column, (name, _, first, end, _) in inner.extra_columns.items():
            self.extra_columns[column] = Mention(
                name, self.text, start + first, start + end, _IN_A_MESSAGE
            )
        self.files += inner.files
        return key
