"""The result of checking a corpus: the findings to show, and their totals."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from arcwise.check.baseline import Baseline, Coverage
from arcwise.check.finding import Finding
from arcwise.display.text import counted
from arcwise.logic.language.rules import Check

if TYPE_CHECKING:
    from arcwise.check.findings import Findings


class Report:
    """Go through it for the findings, in the order of the files, as often as you like.

    Findings that are waived or in the baseline are left out. The rest need not fit in memory.

    Attributes:
        checks: The checks that ran, by name.
        sentences: How many sentences were read.
        failing: The severities that fail the run.

    >>> project = arcwise.Project.open("examples", rules="examples/house.rules")
    >>> report = arcwise.workflows.check(project).value
    >>> [finding.rule for finding in report], report.has_failed, report.summary
    (['det-agrees'], True, '1 error and 0 warnings in 23 sentences')
    """

    def __init__(
        self, findings: "Findings", checks: Iterable[Check], baseline: Baseline | None, strict: bool
    ) -> None:
        self.checks = {check.name: check for check in checks}
        self.sentences = findings.sentences
        self.failing = ("error", "warning") if strict else ("error",)
        self._findings = findings
        self._baseline = baseline
        self._counts: Counter[tuple[str, str]] | None = None

    def __iter__(self) -> Iterator[Finding]:
        shown: Iterable[Finding] = self._findings
        if self._baseline:
            coverage = Coverage(self._findings.files, self.checks)
            shown = self._baseline.new_findings(self._findings, coverage)
        counts = Counter[tuple[str, str]]()
        for finding in shown:
            counts[finding.rule, finding.severity] += 1
            yield finding
        self._counts = counts

    @property
    def counts(self) -> Counter[tuple[str, str]]:
        """The number of findings for each pair of a rule and its severity."""
        if self._counts is None:
            # Going through the findings counts them.
            for _ in self:
                pass
        assert self._counts is not None
        return self._counts

    @property
    def has_failed(self) -> bool:
        """Whether there are errors; in a strict run, whether there are any findings."""
        return any(severity in self.failing for _, severity in self.counts)

    @property
    def totals(self) -> str:
        """Like `1 error and 0 warnings`."""
        by_severity = Counter[str]()
        for (_, severity), count in self.counts.items():
            by_severity[severity] += count
        errors = counted(by_severity["error"], "error")
        return f"{errors} and {counted(by_severity['warning'], 'warning')}"

    @property
    def left_out(self) -> str:
        """Like `; 3 in the baseline; 1 waived`, or nothing."""
        # They are counted with the findings.
        _ = self.counts
        text = ""
        if self._baseline and self._baseline.known:
            text += f"; {self._baseline.known:,} in the baseline"
        if self._findings.waived:
            text += f"; {self._findings.waived:,} waived"
        return text

    @property
    def summary(self) -> str:
        """The totals, the number of sentences, and how many findings were left out."""
        return f"{self.totals} in {counted(self.sentences, 'sentence')}{self.left_out}"
