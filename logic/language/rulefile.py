"""Builds the definitions and rules of one rule file."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.actions import ActionBuilder
from arcwise.logic.language.atoms import string_content, unquoted
from arcwise.logic.language.builder import FAILS, WOULD_FAIL, Builder, Key
from arcwise.logic.language.errors import FormulaError, Text
from arcwise.logic.language.keywords import RESERVED, STEPS
from arcwise.logic.language.parser import Parsed, parse_tree
from arcwise.logic.language.paths import build_path
from arcwise.logic.language.rules import TYPED_RULES, Check, Group, Message, Repair, Rule
from arcwise.logic.language.simplify import kept_within
from arcwise.logic.language.terms import build_key, build_value_or_formula, sole_operand
from arcwise.treebank import limits
from arcwise.treebank.column import nfc
from arcwise.treebank.spelling import did_you_mean

_IN_A_MESSAGE = "in a message: "
# This finds a doubled brace, a key in braces (which may hold braces itself), or a stray brace.
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|\{")

# Each `repeat` and each `run` takes the next number, so that no two blocks are taken for one.
_places = count()


class _Blocks(NamedTuple):
    """The blocks around a statement, outermost first.

    Attributes:
        schedule: The list to which the repairs that run here are added.
        assumed: The conditions of the `assuming` blocks.
        repeats: The places of the `repeat` blocks.
        group: The name of the group, if it is in one.
    """

    schedule: list[Repair]
    assumed: tuple[s.Formula, ...] = ()
    repeats: tuple[str, ...] = ()
    group: str = ""

    def add(self, repair: Repair) -> Repair:
        """Lets the repair run here, and returns it as it does so."""
        condition = repair.condition
        if self.assumed:
            condition = s.And((*self.assumed, condition))
        placed = replace(repair, condition=condition, repeats=(*self.repeats, *repair.repeats))
        self.schedule.append(placed)
        return placed


class RuleFile(ActionBuilder):
    """Builds one text's rules.

    Args:
        text: The rule file.
        defined: Its definitions so far. The new ones are added to it.
        use: Is called for each `use` line, and adds that file's definitions to `defined`.
        inherited: Further definitions, which the text may replace with its own.
        groups: The groups that it can run. The caller adds the text's own as they come.

    Attributes:
        fixed: The names of the checks that its repairs say they fix.
    """

    def __init__(
        self,
        text: Text,
        defined: dict[str, s.Formula | s.Path | s.Macro],
        use: Callable[["RuleFile", Token], None],
        inherited: dict[str, s.Formula | s.Path | s.Macro],
        groups: Mapping[str, Group],
    ) -> None:
        super().__init__(text, ChainMap(defined, inherited))
        self._definitions = defined
        self._use = use
        self._groups = groups
        self.fixed: list[Token] = []
        self._lines = text.content.split("\n")

    def rules(self, schedule: list[Repair]) -> Iterator[tuple[Rule, Token]]:
        """Each rule or group, and its name's token. Repairs join the schedule where they run."""
        return self._statements(parse_tree(self.text, "rules").children, _Blocks(schedule))

    def _statements(self, statements: list[Any], blocks: _Blocks) -> Iterator[tuple[Rule, Token]]:
        """The rules of a file or a block."""
        for statement in statements:
            parts = statement.children
            self.ever_bound.clear()
            self.shared.clear()
            if blocks.group and statement.data in ("use", "check", "group"):
                cause = f"a group holds repairs; put this `{statement.data}` outside it"
                raise self.error(cause, parts[0])
            match statement.data:
                case "use":
                    self._use(self, parts[0])
                case "let":
                    name, body = parts
                    self._define(name, self._meaning(nfc(name), body))
                case "let_with_parameters":
                    name, *parameters, body = parts
                    self._define(name, self._macro(name, parameters, body))
                case "define_path":
                    name, body = parts
                    self._define(name, build_path(self, body, s.NO_NAMES))
                case "assuming":
                    condition = s.Defined("", self.formula(parts[0], s.NO_NAMES))
                    inner = blocks._replace(assumed=(*blocks.assumed, condition))
                    yield from self._statements(parts[1:], inner)
                case "repeat":
                    inner = blocks._replace(repeats=(*blocks.repeats, str(next(_places))))
                    yield from self._statements(parts, inner)
                case "group":
                    yield from self._group(statement, blocks)
                case "run":
                    self._run(parts[0], blocks)
                case "repair":
                    yield blocks.add(self._repair(statement, blocks.group)), parts[0]
                case "check":
                    check = self._check(statement, blocks.assumed)
                    yield check, parts[0]
                    self._define_failures(check)

    def _group(self, statement: Parsed, blocks: _Blocks) -> Iterator[tuple[Rule, Token]]:
        """The repairs that are written in the group, and then the group itself."""
        parts: list[Any] = statement.children
        name, *statements = parts
        if blocks.repeats:
            raise self.error("define the group outside `repeat`, and `run` it inside", name)
        repairs: list[Repair] = []
        yield from self._statements(statements, _Blocks(repairs, blocks.assumed, group=nfc(name)))
        yield Group(**self._heading(statement), repairs=tuple(repairs)), name

    def _run(self, name: Token, blocks: _Blocks) -> None:
        group = self._groups.get(nfc(name))
        if group is None:
            hint = did_you_mean(name, self._groups) or "; define a group before you run it"
            raise self.error(f"no group is called {name}{hint}", name)
        if len(blocks.schedule) + len(group.repairs) > limits.SCHEDULED_REPAIRS:
            cause = f"this would run more than the limit of {limits.SCHEDULED_REPAIRS:,} repairs"
            raise self.error(cause, name)
        place = next(_places)
        for repair in group.repairs:
            repeats = tuple(f"{place}:{block}" for block in repair.repeats)
            blocks.add(replace(repair, repeats=repeats, run_from=self.text.file or TYPED_RULES))

    def _meaning(self, name: str, body: Parsed) -> s.Formula | s.Macro:
        """A `let` of a formula, or of a value that is worked out."""
        if isinstance(sole_operand(body), Token):
            return s.Defined(name, self.formula(body, s.NO_NAMES))
        meaning = build_value_or_formula(self, body, s.NO_NAMES)
        if isinstance(meaning, s.Formula):
            return s.Defined(name, meaning)
        return s.Macro((), self.written(body), self.text.file)

    def _macro(self, name: Token, parameters: list[Token], body: Parsed) -> s.Macro:
        if name in self.functions:
            raise self.error(f"{name} is a function already; choose another name", name)
        names = s.NO_NAMES
        for parameter in parameters:
            names |= {self.new_name(parameter, names)}
        return s.Macro(tuple(map(nfc, parameters)), nfc(self.written(body)), self.text.file)

    def _define_failures(self, check: Check) -> None:
        """Lets later formulas ask where the check fails."""
        if check.failure and check.violation:
            name = check.name
            self._definitions[FAILS + name] = s.Defined(f"fails({name})", check.failure)
            self._definitions[WOULD_FAIL + name] = s.Defined(f"would_fail({name})", check.violation)

    def _define(self, token: Token, meaning: s.Formula | s.Path | s.Macro) -> None:
        name = nfc(token)
        if name in RESERVED or name in STEPS or not re.fullmatch(r"[^.:\[]+", name):
            raise self.error(f"{name} cannot be defined; choose another name", token)
        if self._definitions.setdefault(name, meaning) is not meaning:
            raise self.error(f"{name} is already defined, here or in a file that this uses", token)

    def _heading(self, statement: Parsed) -> dict[str, Any]:
        """The fields that every rule has."""
        parts: list[Any] = statement.children
        indent = statement.meta.column - 1
        return {
            "name": nfc(parts[0]),
            "summary": "" if statement.data == "group" else unquoted(parts[1]),
            "notes": self._comment_above(statement.meta.line),
            "source": re.sub(rf"\n[ \t]{{0,{indent}}}", "\n", self.written(statement)),
            "file": self.text.file or TYPED_RULES,
            "line": statement.meta.line,
        }

    def _comment_above(self, line: int) -> str:
        """The comment lines just above a line, which counts from 1, as one text."""
        notes = []
        for index in reversed(range(line - 1)):
            text = self._lines[index].strip()
            if not text.startswith("#"):
                break
            notes.append(text[1:].strip())
        return " ".join(reversed(notes))

    def _check(self, statement: Parsed, assumed: tuple[s.Formula, ...]) -> Check:
        parts: list[Any] = statement.children
        settings: dict[str, Any] = {}
        violation = None
        for part in parts[2:]:
            if part.data == "option":
                settings |= self._option(part.children)
            elif part.data == "condition":
                violation = self._violation(part.children)
            else:
                settings["corpus_has"] = self.formula(part.children[0], s.NO_NAMES)
        names = frozenset(violation.binds) if violation else s.NO_NAMES
        return Check(
            **self._heading(statement),
            message=self._message(parts[1], names),
            violation=violation,
            assumed=s.And(assumed) if assumed else s.TRUE,
            **settings,
        )

    def _option(self, words: list[Token]) -> dict[str, Any]:
        """The field of a check that an option sets, and its value."""
        match [str(word) for word in words]:
            case ["per", unit]:
                return {"per": unit}
            case ["first"]:
                return {"first_by": ""}
            case ["first", "by", _]:
                return {"first_by": self.attribute(words[2], s.NO_NAMES).key}
            case ["nodes"]:
                return {"empty_nodes": True}
        return {"severity": str(words[0])}

    def _violation(self, parts: list[Any]) -> s.Formula | None:
        """Where a check is broken: `builtin` has no formula, `never` one, and `every` two."""
        if not parts:
            return None
        subject = self.formula(parts[0], s.NO_NAMES)
        if len(parts) == 1:
            return subject
        requirement = self.formula(parts[1], frozenset(subject.binds))
        return s.And((subject, s.Not(requirement)))

    def _repair(self, statement: Parsed, group: str) -> Repair:
        parts: list[Any] = statement.children[2:]
        fixes = []
        if parts[0].data == "fixes":
            fixes = parts.pop(0).children
            self.fixed += fixes
        empty_nodes = parts[0].data == "nodes"
        if empty_nodes:
            del parts[0]
        each_way = parts[0].data == "each_way"
        if each_way:
            del parts[0]
        condition = self.formula(parts[0], s.NO_NAMES)
        actions = self.actions(parts[1:], frozenset(condition.binds))
        condition = kept_within(condition, {action.new_name for action in actions})
        return Repair(
            **self._heading(statement),
            condition=condition,
            actions=actions,
            fixes=tuple(map(nfc, fixes)),
            empty_nodes=empty_nodes,
            each_way=each_way,
            group=group,
        )

    def _message(self, token: Token, names: s.Names) -> Message:
        """A message, with a key in each pair of braces."""
        text, places = string_content(token)
        parts: list[str | Key] = []
        copied_to = 0
        for found in _PLACEHOLDER.finditer(text):
            parts.append(nfc(text[copied_to : found.start()]))
            copied_to = found.end()
            brace = places[found.start()]
            if found[0] == "{":
                raise self.text.error("this brace is never closed; write {{ for a brace", brace)
            if found[0] in ("{{", "}}"):
                parts.append(found[0][0])
            else:
                parts.append(self._placeholder(found[1], names, places[found.start(1) :]))
        return (*parts, nfc(text[copied_to:]))

    def _placeholder(self, written: str, names: s.Names, places: list[int]) -> Key:
        """The key in a pair of braces, which is parsed as a text of its own.

        Args:
            written: What stands between the braces.
            names: The names that the check binds.
            places: Where each of its characters is in the rule file, for errors to point at.
        """
        inner = Builder(Text(written), self.defined)
        try:
            trees: list[Any] = parse_tree(inner.text, "keys").children
            if len(trees) > 1:
                raise inner.error("a pair of braces holds one key", trees[1])
            key = Key(nfc(written), build_key(inner, trees[0], names))
        except FormulaError as error:
            cause = _IN_A_MESSAGE + error.cause
            raise self.text.error(cause, places[error.start], places[error.end]) from None
        self.absorb(inner, places.__getitem__, _IN_A_MESSAGE)
        return key
