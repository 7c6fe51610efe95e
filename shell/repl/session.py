"""What the shell remembers, and what it does with a formula or a statement."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from arcwise import workflows
from arcwise.check.renderers.for_people import with_contexts
from arcwise.display.text import counted, escape_lines
from arcwise.logic.language.rules import TYPED_RULES, Check
from arcwise.logic.language.ruleset import Rules, RuleSource
from arcwise.project import Project
from arcwise.query.held_matches import HeldMatches
from arcwise.query.hits import Query
from arcwise.query.inventory import Inventory
from arcwise.repair.diff import diff_lines
from arcwise.settings import Settings
from arcwise.shell.repl.edits import EditHistory
from arcwise.shell.repl.pager import NO_RESULT, Pager
from arcwise.shell.repl.statements import Statements
from arcwise.shell.terminal import Output, tell
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.sources import STDIN
from arcwise.treebank.running.execution import Execution
from arcwise.workflows.checking import matches_of
from arcwise.workflows.rules_in_use import parse_question, usable_rules

if TYPE_CHECKING:
    from arcwise.query.frequencies import Frequencies
    from arcwise.query.keyness import Keyness

# Gives the last result again, for a treebank that has been edited since.
_Question = Callable[[Project], HeldMatches | None]
# Gives the query that takes one result to the next.
_Step = Callable[[HeldMatches], Query]


class _LastTable(NamedTuple):
    """A table, and the result that it counts."""

    table: "Frequencies | Keyness"
    keys: Sequence[str]
    matches: HeldMatches
    question: _Question | None


class Session:
    """The state of one run of the shell.

    Args:
        open_project: Opens the treebank at some paths, as the command's options say.
        rule_sources: The packs and files that the command was given.
        execution: How work runs.
        output: Where results go.

    Attributes:
        matches: The last result, if there is one.
        last_table: The last table of that result, if there is one.
        every_way: Whether each way in which a formula holds is a match, and not each word.
        is_over: Whether the user has asked to leave.
        drops_edits: Whether they have said that unsaved edits may be lost.
        failed_line: In a script, the number of the first line that failed.
    """

    def __init__(
        self,
        open_project: Callable[[Sequence[str]], Project],
        rule_sources: Sequence[str],
        execution: Execution,
        output: Output,
    ) -> None:
        self.rule_sources = rule_sources
        self.execution = execution
        self.output = output
        self.pager = Pager(output)
        self.history = EditHistory(Project())
        self.statements = Statements(Rules())
        self.inventory = Inventory([])
        self.matches: HeldMatches | None = None
        self.last_table: _LastTable | None = None
        self.every_way = False
        self.is_over = False
        self.drops_edits = False
        self.failed_line: int | None = None
        self._open_project = open_project
        self._question: _Question | None = None
        self._rule_warnings_told: set[Diagnostic] = set()

    @property
    def project(self) -> Project:
        """The treebank as it is now, with all that has been defined."""
        return self.history.project.with_rules(self.statements.rules)

    def say(self, *lines: str) -> None:
        self.output.lines(map(escape_lines, lines))

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        """Every workflow repeats the warnings about its rules, but once is enough here."""
        for diagnostic in diagnostics:
            if diagnostic in self._rule_warnings_told:
                continue
            if diagnostic.code == "near-miss":
                self._rule_warnings_told.add(diagnostic)
            if diagnostic.code == "no-match":
                self.say(diagnostic.message)
            else:
                tell(diagnostic.message, diagnostic.level)

    # The treebank

    def start(self, paths: Sequence[str]) -> None:
        if paths:
            self.load(paths)
        else:
            self._adopt(Project(settings=Settings.find(), named_rules=self.rule_sources or None))

    def opened(self, paths: Sequence[str]) -> Project:
        """The treebank at these paths, not yet read."""
        if STDIN in paths:
            raise ArcwiseError("the shell reads its commands from standard input, so name a file")
        return self._open_project(paths)

    def load(self, paths: Sequence[str]) -> None:
        started = perf_counter()
        result = workflows.load(self.opened(paths), execution=self.execution)
        self._adopt(result.value)
        corpus = self.history.corpus
        size = (
            f"{counted(corpus.word_count, 'word')} in {counted(corpus.sentence_count, 'sentence')}"
        )
        self.say(f"{size}, from {counted(len(corpus.sources), 'file')} ({_since(started)})")
        self.report(result.diagnostics)

    def _adopt(self, project: Project) -> None:
        """Named rules count as the user's own. Those of the settings only lend definitions."""
        base = project.rules if project.named_rules else project.rules.definitions_only()
        self.statements = Statements(base, self.statements.texts)
        # A script may come from a file, which no command should replace.
        project.files.add_inputs([STDIN])
        # Nor should one replace the rules or tables that an earlier command has read.
        project.files.share_with_children()
        self.history = EditHistory(project)
        self._question = None
        self._follow_treebank()
        self.report(base.diagnostics)

    def _follow_treebank(self) -> None:
        """The last result follows an edit, by asking its question again."""
        self.inventory = Inventory(self.history.corpus.shards)
        self._hold(None)
        if self._question:
            self.matches = self._question(self.history.project)
        self.pager.hold(self.matches)

    def require_treebank(self) -> None:
        if not self.history.corpus.word_count:
            raise ArcwiseError("no treebank is loaded; use .load PATH")

    def require_may_write(self) -> None:
        """Nobody is there to see that a script has gone wrong, and to keep it from saving that."""
        if self.failed_line is not None:
            raise ArcwiseError(
                f"line {self.failed_line} of the script failed, so nothing is written"
            )

    # Formulas

    def last(self) -> HeldMatches:
        if self.matches is None:
            raise ArcwiseError(NO_RESULT)
        return self.matches

    def formula_for(self, text: str) -> Query:
        """A leading `&` narrows the last result."""
        further = _narrowing(text)
        if further is None:
            return self._in_mode(parse_question(self.project, text).query)
        return self.last().narrowed(further, self.statements.rules.defined)

    def _in_mode(self, query: Query) -> Query:
        """The query as `.all` has it."""
        if self.every_way:
            query = copy(query)
            query.every_way = True
        return query

    def ask(self, text: str) -> None:
        self.require_treebank()
        further = _narrowing(text)
        if further is not None:
            defined = self.statements.rules.defined
            self._go_on(
                lambda matches: matches.narrowed(further, defined), self.last(), self._question
            )
            return
        query, _, diagnostics = parse_question(self.project, text)
        self._show_answer(self._in_mode(query), diagnostics)
        self._question = lambda project: self._ask_again(self._in_mode(query), project)

    def pick(self, values: Sequence[str | None]) -> None:
        """Takes the matches in a row of the last table, which stays for another row to be taken."""
        last = self.last_table
        if last is None or not last.keys:
            raise ArcwiseError("there is no table to pick from; count first, as in .by lemma")
        project = self.project

        def row(matches: HeldMatches) -> Query:
            return workflows.pick(project, matches, last.keys, values).value

        self.say(row(last.matches).text)
        self._go_on(row, last.matches, last.question)
        self.last_table = last

    def sample(self, size: int, seed: int) -> None:
        """Narrows the last result to some of its matches, at random."""
        self._go_on(lambda matches: matches, self.last(), self._question, sample=size, seed=seed)

    def take_every_way(self, every_way: bool) -> None:
        """Says what a match is from now on, and asks the last question again."""
        before = self.every_way
        self.every_way = every_way
        try:
            matches = self._question(self.history.project) if self._question else None
        except ArcwiseError:
            self.every_way = before
            raise
        self.say("a match is each way" if every_way else "a match is a word")
        if matches is not None:
            self._hold(matches)
            self.say(counted(len(matches), "match"))
            self.pager.show_matches(matches)

    def _go_on(
        self, step: _Step, start: HeldMatches, earlier: _Question | None, **sampling: Any
    ) -> None:
        """Makes a new result of an earlier one, and adds the step to that one's question."""
        self._show_answer(step(start), **sampling)

        def question(project: Project) -> HeldMatches | None:
            matches = earlier(project) if earlier else None
            return None if matches is None else self._ask_again(step(matches), project, **sampling)

        self._question = question

    def _show_answer(
        self, query: Query, diagnostics: Sequence[Diagnostic] = (), **sampling: Any
    ) -> None:
        started = perf_counter()
        result = workflows.query(self.project, query, execution=self.execution, **sampling)
        matches = result.value.hold()
        self._hold(matches)
        self.say(f"{counted(len(matches), 'match')} ({_since(started)})")
        self.pager.show_matches(matches)
        self.report([*diagnostics, *result.diagnostics])

    def _ask_again(self, query: Query, project: Project, **sampling: Any) -> HeldMatches:
        result = workflows.query(
            project, query, explain_no_match=False, execution=self.execution, **sampling
        )
        return result.value.hold()

    def _hold(self, matches: HeldMatches | None) -> None:
        """A table is of one result, so it goes when another comes."""
        self.matches = matches
        self.last_table = None

    def show_table(self, table: "Frequencies | Keyness", keys: Sequence[str]) -> None:
        """`.export` can then write the table, and with `keys`, `.pick` can take a row of it."""
        self.last_table = _LastTable(table, keys, self.last(), self._question)
        self.pager.show_lines(table.lines(colour=self.output.colour))

    # Statements

    def define(self, text: str) -> None:
        """A check or a repair runs at once. If that fails, the statement is not kept."""
        statements, name, new_rules, repairs = self.statements.adding(text)
        rules = usable_rules(self.history.project.with_rules(statements.rules))
        self.report(rules.diagnostics)
        # Rules that a `use` brings in have a file, and wait to be asked for.
        typed = [rule for rule in new_rules if rule.file == TYPED_RULES]
        if repairs:
            self.repair(rules.with_schedule(repairs), [repair.name for repair in repairs])
        if checks := [rule.name for rule in typed if isinstance(rule, Check)]:
            self.check(rules, checks)
        self.statements = statements
        if not (repairs or checks):
            self.say(f"defined {name}" if name else f"loaded {counted(len(new_rules), 'rule')}")

    def check(self, rules: RuleSource | None, select: Sequence[str] = ()) -> None:
        """With no rules, those of the settings run. One check's findings become the last result."""
        project = self.history.project.with_rules(rules)
        result = workflows.check(project, select=select, execution=self.execution)
        self.report(result.diagnostics)
        self._hold(matches_of(result.value, project))
        self._question = None
        if self.matches is not None:
            self._question = partial(self._check_again, project.rules if rules else None, select)
        self.pager.show_lines(with_contexts(result.value, self.output.colour))
        self.say(result.value.totals + result.value.left_out)

    def _check_again(
        self, rules: Rules | None, select: Sequence[str], edited: Project
    ) -> HeldMatches | None:
        project = edited.with_rules(rules)
        result = workflows.check(project, select=select, execution=self.execution)
        return matches_of(result.value, project)

    def repair(self, rules: RuleSource | None, select: Sequence[str] = ()) -> None:
        """With no rules, those of the settings run. Only the treebank in memory changes."""
        project = self.history.project.with_rules(rules)
        result = workflows.repair(project, select=select, detailed=True, execution=self.execution)
        edited, sentences = result.value.load()
        summary = result.value.summary
        self.report(result.diagnostics)
        message = f"changed {counted(summary.changed, 'sentence')}"
        if summary.changed:
            now = replace(self.history.project, corpus=edited.corpus)
            self.history.advance(now, sorted(summary.edits))
            self._follow_treebank()
            self.pager.show_lines(diff_lines(sentences, self.output.colour, brief=True))
            message += " in memory; .undo takes it back, .write saves it"
        if summary.skips:
            self.say(*summary.first_skips)
            message += f"; {summary.skips.total():,} passed over"
        self.say(message)

    def undo(self) -> None:
        rules = self.history.undo()
        self._follow_treebank()
        self.say(f"undid {', '.join(rules)}")


def _narrowing(text: str) -> str | None:
    """The formula after a leading `&`, if there is one."""
    text = text.strip()
    return text[1:].strip() if text.startswith("&") else None


def _since(started: float) -> str:
    seconds = perf_counter() - started
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
