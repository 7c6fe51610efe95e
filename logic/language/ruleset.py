"""A set of rules, gathered from rule files and shipped packs."""

import os
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from fnmatch import fnmatchcase
from typing import Self

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import unquoted
from arcwise.logic.language.builder import require_columns
from arcwise.logic.language.errors import FormulaError, Text
from arcwise.logic.language.packs import PACKS, pack_file, pack_names, rule_file, shipped_checks
from arcwise.logic.language.rulefile import RuleFile
from arcwise.logic.language.rules import Check, Repair, Rule
from arcwise.treebank.column import nfc
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean


class Rules:
    """`Rules("ud", "house.rules")` loads packs and files; `Rules.parse(text)` takes the text."""

    def __init__(self, *sources: str | os.PathLike[str]) -> None:
        self.by_name: dict[str, Rule] = {}
        self.defined: dict[str, s.Formula | s.Path] = {}
        self.extra_columns: dict[str, FormulaError] = {}
        self.switched_off: frozenset[str] = frozenset()
        # The definitions that each file offers, and None while it is being read.
        self._files: dict[str, dict[str, s.Formula | s.Path] | None] = {}
        self.warnings: list[str] = []
        self._fixed: list[tuple[str, FormulaError]] = []
        for source in sources:
            self.defined |= self._load(rule_file(os.fspath(source)))
        self._require_fixed()

    @classmethod
    def of(cls, source: "RuleSource") -> "Rules":
        if isinstance(source, Rules):
            return source
        return cls(source) if isinstance(source, str | os.PathLike) else cls(*source)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls().extended(text)

    def extended(self, text: str) -> Self:
        """These rules and those of the text, which sees all of their definitions."""
        rules = copy(self)
        for name, value in vars(self).items():
            setattr(rules, name, copy(value))
        rules._read(Text(text.removeprefix("\ufeff")), rules.defined)
        rules._require_fixed()
        return rules

    def __repr__(self) -> str:
        return f"<Rules: {len(self.active)} rules, {len(self.defined)} definitions>"

    @property
    def active(self) -> list[Rule]:
        return [rule for rule in self.by_name.values() if rule.name not in self.switched_off]

    @property
    def checks(self) -> list[Check]:
        return [rule for rule in self.active if isinstance(rule, Check)]

    @property
    def repairs(self) -> list[Repair]:
        return [rule for rule in self.active if isinstance(rule, Repair)]

    def only(
        self, select: Iterable[str] = (), ignore: Iterable[str] = (), also: Iterable[str] = ()
    ) -> Self:
        """The rules whose names match `select`, or all, less `ignore`. `leaf-*` matches many.

        The rules named in `also` stay on unless they are ignored.
        """
        known = {*self.by_name, *also}

        def matching(patterns: Iterable[str]) -> set[str]:
            names: set[str] = set()
            for pattern in [patterns] if isinstance(patterns, str) else patterns:
                found = {name for name in known if fnmatchcase(name, pattern)}
                if not found:
                    raise ArcwiseError(f"no rule is called {pattern}{did_you_mean(pattern, known)}")
                names |= found
            return names

        rules = copy(self)
        selected = matching(select)
        unselected = self.by_name.keys() - selected - set(also) if selected else set()
        rules.switched_off = self.switched_off | unselected | matching(ignore)
        return rules

    def require_some(self, kind: str) -> None:
        """Running no `check`, or no `repair`, must not pass for success."""
        if not (self.checks if kind == "check" else self.repairs):
            why = (
                "every one is left out by select or ignore"
                if self.switched_off
                else "these rules have none"
            )
            raise ArcwiseError(f"there is no {kind} to run: {why}")

    def require(self, columns: Collection[str]) -> None:
        """Raise for an attribute that is neither built in nor one of these columns."""
        require_columns(self.extra_columns, columns)

    def _require_fixed(self) -> None:
        """A repair may fix a check of these rules, or of a pack that is loaded only to check."""
        for name, place in self._fixed:
            if not isinstance(self.by_name.get(name), Check) and name not in shipped_checks():
                cause = (
                    "no check is called "
                    f"{name}{did_you_mean(name, {*self.by_name, *shipped_checks()})}"
                )
                raise place.text.error(cause, place.start, place.end)

    def _load(self, path: str) -> dict[str, s.Formula | s.Path]:
        real = os.path.realpath(path)
        if real not in self._files:
            self._files[real] = None
            self._files[real] = self._read(Text(read_text(path), path), {})
        return self._files[real] or {}

    def _read(
        self, text: Text, defined: dict[str, s.Formula | s.Path]
    ) -> dict[str, s.Formula | s.Path]:
        def use(file: RuleFile, token: Token) -> None:
            path = file.file_path(token) if token.type == "STRING" else pack_file(token)
            if not os.path.isfile(path):
                hint = did_you_mean(token, pack_names()) or f'; for a file, write use "{token}"'
                cause = f"no file {path}" if token.type == "STRING" else f"no pack {token}{hint}"
                raise file.error(f"there is {cause}", token)
            if self._files.get(os.path.realpath(path), {}) is None:
                raise file.error(f"{unquoted(token)} uses this file in its turn", token)
            for name, meaning in self._load(path).items():
                if defined.setdefault(name, meaning) is not meaning:
                    raise file.error(f"{name} is defined both there and before this line", token)

        file = RuleFile(text, defined, use)
        for rule, token in file.rules():
            if earlier := self.by_name.get(rule.name):
                place = f"{os.path.basename(earlier.file)}:{earlier.line}"
                raise file.error(f"there is already a rule {rule.name}, at {place}", token)
            if (
                isinstance(rule, Check)
                and rule.violation is None
                and os.path.dirname(rule.file) != PACKS
            ):
                raise file.error("only a shipped pack can have a builtin check", token)
            self.by_name[rule.name] = rule
        self._fixed += [(nfc(token), file.error("", token)) for token in file.fixed]
        self.warnings += map(str, file.near_misses())
        self.extra_columns |= file.extra_columns
        return defined


RuleSource = Rules | str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
