"""The totals of a run that edits a corpus."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arcwise.display.tables import Table
from arcwise.display.text import counted
from arcwise.repair.editor import SkippedMatch
from arcwise.repair.outcome import SKIPS_NAMED, Outcome, Rewritten
from arcwise.repair.rule_effects import RuleEffects


class EditSummary:
    """Is shown each shard's outcome in order.

    Attributes:
        edits: The number of edits by each rule.
        skips: The number of matches passed over, for each pair of a rule and a reason.
        changed: The number of sentences that differ.
        sentences: The number that were read.
        files: The files that differ.
        first_skips: A line for each of the first few matches that were passed over.
        effects: If a gold treebank was given, `fixed` and `broke`: words, by rule.
    """

    def __init__(self, rules: Sequence[str] = (), effects: RuleEffects | None = None) -> None:
        self.edits = Counter[str]()
        self.skips = Counter[tuple[str, str]]()
        self.changed = 0
        self.sentences = 0
        self.files: set[str] = set()
        self.effects = effects
        self._rules = list(dict.fromkeys(rules))
        self.first_skips: list[str] = []

    def add(self, outcome: Outcome) -> None:
        self.edits += outcome.edits
        self.skips += outcome.skips
        self.changed += outcome.changed
        self.sentences += outcome.sentences
        self.files |= outcome.changed_files
        if self.effects:
            self.effects.add(outcome)
        if outcome.skips and len(self.first_skips) < SKIPS_NAMED:
            self.first_skips += [
                _skip_line(each, skip) for each in outcome.details for skip in each.skips
            ]
            del self.first_skips[SKIPS_NAMED:]

    def by_rule(self) -> Iterator[str]:
        """A table of the rules that did anything."""
        skipped = Counter[str]()
        for (rule, _), count in self.skips.items():
            skipped[rule] += count
        columns = {"changes": self.edits}
        if skipped:
            columns["passed over"] = skipped
        if self.effects:
            columns |= {"fixed": self.effects.fixed, "broke": self.effects.broke}
        rows = [
            [rule, *(f"{counts[rule]:,}" for counts in columns.values())]
            for rule in self._rules
            if self.edits[rule] or skipped[rule]
        ]
        if rows:
            yield from Table([["rule", *columns], *rows]).lines()

    def passed_over(self) -> Iterator[str]:
        """The first few matches that were passed over, and how many more there are."""
        yield from self.first_skips
        more = self.skips.total() - len(self.first_skips)
        if more:
            yield f"{more:,} more passed over; repair --log lists them all"

    @property
    def words_changed(self) -> str:
        """For a model's run, in which each edit is one word: `changed 5 words in 3 of 23 ...`."""
        return f"changed {counted(self.edits.total(), 'word')} in {self.share_changed}"

    @property
    def share_changed(self) -> str:
        """Like `3 of 23 sentences`."""
        return f"{self.changed:,} of {counted(self.sentences, 'sentence')}"


def _skip_line(sentence: Rewritten, skip: SkippedMatch) -> str:
    place = sentence.place_of(skip)
    word = f"word {skip.word}"
    if skip.sentence in sentence.later_places:
        word += f" of {place['sent_id']}"
    return f"{sentence.file}:{place['line']}: {skip.rule} passed over {word}: {skip.reason}"
