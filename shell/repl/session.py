"""What the shell remembers, and what it does with a formula or a statement."""

import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from time import perf_counter

from arcwise.bank import Treebank, indexed
from arcwise.display.text import counted, escape_lines, paint
from arcwise.logic.language.errors import FormulaError, Text
from arcwise.logic.language.parser import STATEMENTS, parse_tree
from arcwise.logic.language.rules import Check, Repair, Rule
from arcwise.logic.language.ruleset import Rules
from arcwise.matches import Matches
from arcwise.query.concordance import CONTEXT, concordance
from arcwise.query.hits import Query, gathered
from arcwise.repair.diff import diff_lines
from arcwise.shell.reading import held_corpus, read_through, report_skipped
from arcwise.shell.terminal import Output, tell
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.writing.pieces import write_in_place
from arcwise.treebank.writing.replacing import version_on_disk

_SKIPS_SHOWN = 3


def start_symbol(text: str) -> str:
    first = re.match(r"(?:\s|#.*)*(\w*)(\s|\{|$)", text)
    return "rules" if first and first[1] in STATEMENTS else "query"


def is_unfinished(text: str) -> bool:
    """Whether more lines could complete it."""
    if not re.sub(r"(?m)^\s*#.*", "", text).strip() or text.lstrip().startswith((".", "&")):
        return False
    try:
        parse_tree(Text(text), start_symbol(text))
    except FormulaError as error:
        return "ends too soon" in error.cause
    return False


class Session:
    def __init__(self, options: Namespace, output: Output, page_size: int = 10) -> None:
        self.options = options
        self.output = output
        self.page_size = page_size
        self.context = CONTEXT
        self.width = 0
        self.bank = self._on_disk = Treebank.from_text("")
        self.earlier: list[Treebank] = []
        self.versions: dict[str, object] = {}
        self.matches: Matches | None = None
        self.page = 0
        self.listing: list[str] = []  # what is being paged, if not the matches
        self.statements: dict[str, str] = {}
        self.rules = self._given_rules = Rules(*options.rules or ())
        self.copied: Treebank | None = None  # as last written to another file
        self.is_over = self.drops_edits = False

    def say(self, *lines: str) -> None:
        self.output.lines(map(escape_lines, lines))

    def load(self, paths: list[str]) -> None:
        started = perf_counter()
        corpus = held_corpus(self.options, *paths)
        versions: dict[str, object] = {
            s.name: version_on_disk(s.path) for s in corpus.sources if s.is_file
        }
        self.bank = self._on_disk = Treebank(list(read_through(corpus, indexed)))
        self.versions = versions
        self.earlier = []
        self.matches = None
        self.listing = []
        size = f"{counted(self.bank.word_count, 'word')} in {counted(len(self.bank), 'sentence')}"
        self.say(f"{size}, from {counted(len(corpus.sources), 'file')} ({_since(started)})")
        report_skipped(corpus)

    def parsed(self, formula: str) -> Query:
        if formula.lstrip().startswith("&"):
            return self.last().query.narrowed(formula.lstrip()[1:].strip())
        return Query(formula, self.bank.columns, self.rules.defined)

    def last(self) -> Matches:
        if self.matches is None:
            raise ArcwiseError("there is no result yet; type a formula first, such as VERB & <obj>")
        return self.matches

    def require_treebank(self) -> None:
        if not self.bank.word_count:
            raise ArcwiseError("no treebank is loaded; use .load PATH")

    def ask(self, formula: str) -> None:
        self.require_treebank()
        started = perf_counter()
        query = self.parsed(formula)
        self.matches = self.bank.run(query)
        self.listing = []
        self.say(f"{counted(len(self.matches), 'match')} ({_since(started)})")
        self.turn_to(0)
        warnings = self.bank.warnings(query)
        for warning in warnings:
            tell(warning, "warning")
        if not warnings and (note := self.matches.why_none()):
            self.say(note)

    def turn_to(self, page: int) -> None:
        size = 3 * self.page_size if self.listing else self.page_size
        total = len(self.listing or self.last())
        if not 0 <= page * size < max(total, 1):
            raise ArcwiseError(f"there is no such page; there are {-(-total // size):,}")
        self.page = page
        shown = slice(page * size, (page + 1) * size)
        self.output.lines(self.listing[shown] or self._numbered(self.last()[shown], shown.start))
        if total > size:
            self.output.lines(
                [
                    paint(
                        f"page {page + 1:,} of {-(-total // size):,}; .more for the next",
                        "dim",
                        self.output.colour,
                    )
                ]
            )

    def _numbered(self, matches: Matches, before: int) -> Iterator[str]:
        """The sentence id and the match, with as much context as the screen has room for."""
        if not len(matches):
            return
        hits = gathered(filter(len, matches.parts))
        ids = max(len(sent_id) for part in hits for sent_id in part.sent_ids.texts())
        context = max(15, min(60, (self.width - ids - 26) // 2)) if self.width else self.context
        lines = (
            line
            for part in hits
            for line in concordance(part, (), context, self.output.colour, places=False)
        )
        digits = len(str(before + len(matches)))
        yield from (f"{number:>{digits}}  {line}" for number, line in enumerate(lines, before + 1))

    def list_out(self, lines: Iterable[str]) -> None:
        self.listing = list(lines)
        if self.listing:
            self.turn_to(0)

    def define(self, text: str) -> None:
        """A statement takes the place of an earlier one with its name. A new rule runs at once."""
        named = re.match(r"(?:\s|#.*)*(let|path|check|repair)\s+([\w.-]+)", text)
        key = (
            f"{'rule' if named[1] in ('check', 'repair') else 'name'} {named[2]}"
            if named
            else text.strip()
        )
        statements = self.statements | {key: text.strip()}
        try:
            rules, new = self._built(statements, key)
        except FormulaError:
            # It may use what was defined after the statement that it replaces.
            statements[key] = statements.pop(key)
            rules, new = self._built(statements, key)
        rules.require(self.bank.columns)
        for warning in rules.warnings[len(self.rules.warnings) :]:
            tell(warning, "warning")
        runs = [rule.name for rule in new if rule.file == "<rules>"]
        if any(isinstance(rule, Repair) for rule in new if rule.name in runs):
            self.repair(rules.only(runs))
        if any(isinstance(rule, Check) for rule in new if rule.name in runs):
            self.check(rules.only(runs))
        self.statements = statements
        self.rules = rules
        if not runs:
            self.say(f"defined {named[2]}" if named else f"loaded {counted(len(new), 'rule')}")

    def _built(self, statements: dict[str, str], latest: str) -> tuple[Rules, list[Rule]]:
        """All the rules, and those that the latest statement gave."""
        rules = self._given_rules
        new = []
        for key, statement in statements.items():
            known = rules.by_name
            rules = rules.extended(statement)
            new += [
                rule for name, rule in rules.by_name.items() if name not in known and key == latest
            ]
        return rules, new

    def check(self, rules: Rules) -> None:
        from arcwise.check.reports import Report, text

        report = Report(self.bank.check(rules), rules.checks, self.output.colour)
        self.list_out(text(report))
        # One check's findings can be drawn, grouped and explained like any result.
        violation = rules.checks[0].violation if len(rules.checks) == 1 else None
        self.matches = (
            self.bank.run(Query(violation, self.bank.columns, rules.defined)) if violation else None
        )
        self.say(report.totals())

    def repair(self, rules: Rules) -> None:
        repaired = self.bank.repair(rules)
        changed = [sentence for sentence in repaired.rewritten if sentence.old != sentence.new]
        skips = [(sentence, skip) for sentence in repaired.rewritten for skip in sentence.skips]
        self.list_out(diff_lines(changed, self.output.colour, brief=True))
        for sentence, skip in skips[:_SKIPS_SHOWN]:
            self.say(f"{sentence.sent_id}: {skip.rule} passed over word {skip.word}: {skip.reason}")
        if changed:
            self.earlier.append(self.bank)
            self._move_to(repaired)
        outcome = (
            f"changed {counted(len(changed), 'sentence')}"
            + " in memory; .undo takes it back, .write saves it" * bool(changed)
        )
        self.say(outcome + f"; {len(skips):,} passed over" * bool(skips))

    def _move_to(self, bank: Treebank) -> None:
        """The last result follows, by asking its question again."""
        self.bank = bank
        self.matches = None if self.matches is None else bank.run(self.matches.query)

    def unsaved_files(self) -> set[str]:
        pairs = (
            pair
            for pair in zip(self._on_disk.shards, self.bank.shards, strict=True)
            if pair[0].buffer is not pair[1].buffer
        )
        return {
            a.file
            for old, new in pairs
            for a, b in zip(old.spliced({}), new.spliced({}), strict=True)
            if a.data != b.data
        }

    def write(self) -> None:
        files = self.unsaved_files()
        for file in files - self.versions.keys():
            raise ArcwiseError(f"{file} is not a file; use .write FILE")
        write_in_place(self.bank.pieces(), files, self.versions)
        self.versions |= {file: version_on_disk(file) for file in files}
        self._on_disk = self.bank
        self.say(f"wrote {', '.join(sorted(files))}" if files else "nothing has changed")

    @property
    def has_unsaved_edits(self) -> bool:
        return self.bank is not self._on_disk and self.bank is not self.copied

    def undo(self) -> None:
        if not self.earlier:
            raise ArcwiseError("there is nothing to undo")
        names = {edit.rule for sentence in self.bank.rewritten for edit in sentence.edits}
        self._move_to(self.earlier.pop())
        self.listing = []
        self.say(f"undid {', '.join(sorted(names))}")


def _since(started: float) -> str:
    seconds = perf_counter() - started
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
