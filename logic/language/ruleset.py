"""A set of rules, gathered from rule files and shipped packs."""

import os
from collections.abc import Iterable, Sequence
from copy import copy
from fnmatch import fnmatchcase
from typing import Self

from lark import Token

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import unquoted
from arcwise.logic.language.errors import Mention, Text
from arcwise.logic.language.packs import (
    is_shipped,
    pack_file,
    pack_names,
    rule_file,
    shipped_checks,
)
from arcwise.logic.language.parser import span
from arcwise.logic.language.rulefile import RuleFile
from arcwise.logic.language.rules import Check, Group, Repair, Rule
from arcwise.treebank.column import nfc
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean

_Meanings = dict[str, s.Formula | s.Path | s.Macro]


class Rules:
    """The definitions, checks and repairs of some rule files. A set of rules never changes.

    Args:
        sources: The names of packs, and the paths of rule files.

    Attributes:
        by_name: Every check and repair, in the order written, even those that are switched off.
        groups: Every group of repairs, by its name.
        schedule: Every repair in the order of running, as often as it runs, even if switched off.
        files: The rule files, word lists and tables that were read.
        diagnostics: A warning for each label that is one slip away from a UD one.

    >>> rules = arcwise.Rules("tree", "examples/house.rules")
    >>> rules.by_name["det-agrees"].severity
    'error'
    """

    def __init__(self, *sources: str | os.PathLike[str]) -> None:
        self.by_name: dict[str, Rule] = {}
        self.groups: dict[str, Group] = {}
        self.schedule: list[Repair] = []
        self.files: list[str] = []
        self.diagnostics: list[Diagnostic] = []
        self.extra_columns: dict[str, Mention] = {}
        # The rules that do not run, and those of them that were asked by name not to.
        self.switched_off: frozenset[str] = frozenset()
        self.ignored: frozenset[str] = frozenset()
        self._own: _Meanings = {}
        self._inherited: _Meanings = {}
        # The definitions that each file offers, and None while it is being read.
        self._offered: dict[str, _Meanings | None] = {}
        self._checks_fixed: list[Mention] = []
        for source in sources:
            self._own |= self._load(rule_file(os.fspath(source)))
        self._require_fixed_checks()

    @classmethod
    def parse(cls, text: str) -> Self:
        """Rules that are not in a file.

        Args:
            text: What a rule file would hold.

        >>> arcwise.Rules.parse('check no-x "No word is tagged X" never X')
        <Rules: 1 rules, 0 definitions>
        """
        return cls().extended(text)

    def extended(self, text: str) -> Self:
        """These rules and some more.

        Args:
            text: What a rule file would hold. It may use these rules' definitions.

        >>> rules = arcwise.Rules("examples/house.rules").extended("let subject_noun = nominal")
        >>> "subject_noun" in rules.defined
        True
        """
        rules = copy(self)
        for name, value in vars(self).items():
            setattr(rules, name, copy(value))
        rules._read(Text(text.removeprefix("\ufeff")), rules._own, rules._inherited)
        rules._require_fixed_checks()
        return rules

    def definitions_only(self) -> Self:
        """These definitions with no rule. Text that extends the result may replace them.

        >>> arcwise.Rules("ud").definitions_only().extended("let nominal = NOUN").checks
        []
        """
        rules = type(self)()
        rules._inherited = self.defined
        rules.files = self.files
        rules.diagnostics = self.diagnostics
        return rules

    def only(
        self, select: Iterable[str] = (), ignore: Iterable[str] = (), also: Iterable[str] = ()
    ) -> Self:
        """The same rules, with some switched off. A pattern such as `leaf-*` names many.

        A group's name stands for its repairs. A group that no `run` asks for, or a repair in one,
        runs once at the end if it is selected by its very name.

        Args:
            select: The rules to keep. With none, all are kept.
            ignore: The rules to switch off, even if they are selected.
            also: Rules of another set that runs beside this one. They can only be ignored.

        >>> [check.name for check in arcwise.Rules("ud").only("leaf-c*", "leaf-cc").checks]
        ['leaf-clf']
        """
        select = [select] if isinstance(select, str) else list(select)
        selected = self._matching(select, also)
        rules = self.with_schedule([*self.schedule, *self._unscheduled(select)])
        rules.ignored = self.ignored | self._matching(ignore, also)
        rules.switched_off = self.switched_off | rules.ignored
        if select:
            rules.switched_off |= self.by_name.keys() - selected - set(also)
        return rules

    def with_schedule(self, schedule: Iterable[Repair]) -> Self:
        """The same rules, of whose repairs these run.

        Args:
            schedule: The repairs, in order.

        >>> rules = arcwise.Rules("tidy")
        >>> len(rules.with_schedule(rules.schedule[:2]).repairs)
        2
        """
        rules = copy(self)
        rules.schedule = list(schedule)
        return rules

    def _matching(self, patterns: Iterable[str], also: Iterable[str]) -> set[str]:
        """The names of the rules that fit a pattern. Only its very name stands for a group."""
        if isinstance(patterns, str):
            patterns = [patterns]
        known = {*self.by_name, *also}
        names: set[str] = set()
        for pattern in patterns:
            found = {name for name in known if fnmatchcase(name, pattern)}
            if pattern in self.groups:
                found = {repair.name for repair in self.groups[pattern].repairs}
            elif not found:
                hint = did_you_mean(pattern, known.union(self.groups))
                raise ArcwiseError(f"no rule is called {pattern}{hint}")
            names |= found
        return names

    def _unscheduled(self, names: Sequence[str]) -> list[Repair]:
        """The repairs of these names, or in groups of these names, that would not run."""
        scheduled = {repair.name for repair in self.schedule}
        repairs: list[Repair] = []
        for group in (group for name, group in self.groups.items() if name in names):
            repairs += [repair for repair in group.repairs if repair.name not in scheduled]
            scheduled.update(repair.name for repair in repairs)
        for name, rule in self.by_name.items():
            if isinstance(rule, Repair) and name in names and name not in scheduled:
                repairs.append(rule)
        return repairs

    def __repr__(self) -> str:
        # Those with a space are made for `fails( )`, and were not written by anyone.
        definitions = [name for name in self.defined if " " not in name]
        return f"<Rules: {len(self.active)} rules, {len(definitions)} definitions>"

    @property
    def defined(self) -> _Meanings:
        """What each name of a `let` or a `path` stands for."""
        return self._inherited | self._own

    @property
    def active(self) -> list[Rule]:
        """The checks and repairs that are not switched off."""
        return [rule for rule in self.by_name.values() if rule.name not in self.switched_off]

    @property
    def checks(self) -> list[Check]:
        """The checks that are not switched off."""
        return [rule for rule in self.active if isinstance(rule, Check)]

    @property
    def repairs(self) -> list[Repair]:
        """The repairs that are not switched off, in the order and as often as they run."""
        return [repair for repair in self.schedule if repair.name not in self.switched_off]

    def _require_fixed_checks(self) -> None:
        """A repair may fix a check of these rules, or of a pack that is loaded only to check."""
        for mention in self._checks_fixed:
            name = mention.name
            if not isinstance(self.by_name.get(name), Check) and name not in shipped_checks():
                hint = did_you_mean(name, {*self.by_name, *shipped_checks()})
                raise mention.error(f"no check is called {name}{hint}")

    def _load(self, path: str) -> _Meanings:
        """Reads a file, unless it has been read already, and gives its definitions."""
        real_path = os.path.realpath(path)
        if real_path not in self._offered:
            self._offered[real_path] = None
            self.files.append(path)
            self._offered[real_path] = self._read(Text(read_text(path), path), {}, {})
        return self._offered[real_path] or {}

    def _read(self, text: Text, defined: _Meanings, inherited: _Meanings) -> _Meanings:
        def use(file: RuleFile, token: Token) -> None:
            for name, meaning in self._load(self._used_file(file, token)).items():
                if defined.setdefault(name, meaning) is not meaning:
                    raise file.error(f"{name} is defined both there and before this line", token)

        file = RuleFile(text, defined, use, inherited, self.groups)
        for rule, token in file.rules(self.schedule):
            if earlier := self.by_name.get(rule.name) or self.groups.get(rule.name):
                place = f"{os.path.basename(earlier.file)}:{earlier.line}"
                kind = "group" if isinstance(earlier, Group) else "rule"
                raise file.error(f"there is already a {kind} {rule.name}, at {place}", token)
            if isinstance(rule, Check) and rule.violation is None and not is_shipped(rule.file):
                raise file.error("only a shipped pack can have a builtin check", token)
            if isinstance(rule, Group):
                self.groups[rule.name] = rule
            else:
                self.by_name[rule.name] = rule
        self._checks_fixed += [Mention(nfc(token), text, *span(token)) for token in file.fixed]
        self.diagnostics += [Diagnostic("near-miss", str(slip)) for slip in file.near_misses()]
        self.extra_columns |= file.extra_columns
        self.files += file.files
        return defined

    def _used_file(self, file: RuleFile, token: Token) -> str:
        """The file that a `use` line names."""
        if token.type == "STRING":
            path = file.file_path(token)
            if not os.path.isfile(path):
                raise file.error(f"there is no file {path}", token)
        else:
            path = pack_file(token)
            if not os.path.isfile(path):
                hint = did_you_mean(token, pack_names()) or f'; for a file, write use "{token}"'
                raise file.error(f"there is no pack {token}{hint}", token)
        if self._offered.get(os.path.realpath(path), {}) is None:
            raise file.error(f"{unquoted(token)} uses this file in its turn", token)
        return path


RuleSource = Rules | str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def as_rules(source: RuleSource) -> Rules:
    if isinstance(source, Rules):
        return source
    if isinstance(source, str | os.PathLike):
        return Rules(source)
    return Rules(*source)
