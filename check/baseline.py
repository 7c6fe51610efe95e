"""A file of known findings, so that only new ones fail."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from arcwise.check.finding import Finding
from arcwise.check.standing import UNUSED_BASELINE_ENTRY
from arcwise.display.json_output import json_object_with_array
from arcwise.treebank.errors import ReadError
from arcwise.treebank.file_names import portable_path, shown_file_exists, shown_name
from arcwise.treebank.reading.text_files import read_versioned

_FORMAT = "arcwise-baseline"
_VERSION = 1
# The file has a line for its heading, and then a line for each entry.
_LINE_OF_FIRST_ENTRY = 2


class KnownFinding(NamedTuple):
    """`file` is relative to the baseline, and `sentence` is a hash of the sentence's forms."""

    file: str
    sent_id: str
    word: str
    form: str
    rule: str
    sentence: str

    def looser_forms(self) -> list["KnownFinding"]:
        """It is still known if the sentence got another id, or if its other words changed."""
        forms = [self._replace(sent_id="\0")]
        # A sentence with no id of its own goes by its number, which says little.
        if self.sent_id and not self.sent_id.isdigit():
            forms.append(self._replace(sentence=""))
        return forms


class Coverage(NamedTuple):
    """What a run looked at. Entries for anything else are none of its business."""

    files: Collection[str]
    checks: Collection[str]


class Baseline:
    """The entries of one baseline file.

    Attributes:
        known: How many findings the last call of `new_findings` has left out.
    """

    def __init__(self, path: str, *, may_be_new: bool = False) -> None:
        self.path = path
        self.known = 0
        self._folder = shown_name(os.path.dirname(os.path.abspath(path)))
        self._relative = cache(self._relative_name)
        self._entries: list[KnownFinding] = []
        if os.path.exists(path):
            self._entries = _read(path)
        elif not may_be_new:
            raise ReadError(path, None, "no such baseline; make it with --update-baseline")

    def new_findings(self, findings: Iterable[Finding], coverage: Coverage) -> Iterator[Finding]:
        """The findings that are not known, then a warning for each entry that is of no more use.

        The findings are gone through twice.
        """
        # Exact matches go first, lest a new finding in a twin sentence take an old one's entry.
        matched, unused = self._exact_matches(findings)
        loosely = defaultdict[KnownFinding, list[int]](list)
        for index in sorted(unused):
            for form in self._entries[index].looser_forms():
                loosely[form].append(index)

        self.known = 0
        unreadable_files = set()
        for number, finding in enumerate(findings):
            if number in matched or self._take_loose_match(finding, loosely, unused):
                self.known += 1
                continue
            if finding.sent_id is None:
                unreadable_files.add(finding.file)
            yield finding

        if UNUSED_BASELINE_ENTRY in coverage.checks:
            # An entry may belong to a sentence that could not be read this time.
            readable = Coverage(set(coverage.files) - unreadable_files, coverage.checks)
            for index in sorted(unused & self._covered(readable)):
                yield self._unused_entry(index)

    def updated(self, findings: Iterable[Finding], coverage: Coverage) -> tuple[bytes, int]:
        """The file with these findings in place of the entries that the run covers; their count."""
        covered = self._covered(coverage)
        kept = [entry for index, entry in enumerate(self._entries) if index not in covered]
        found = [self._entry(finding) for finding in findings]
        # An entry a line, in a fixed order, so that changes read well in a diff.
        entries = (entry._asdict() for entry in sorted(kept + found))
        heading = {"format": _FORMAT, "version": _VERSION}
        return json_object_with_array(heading, "findings", entries), len(found)

    def _relative_name(self, file: str) -> str:
        return portable_path(shown_name(os.path.abspath(file)), self._folder)

    def _entry(self, finding: Finding) -> KnownFinding:
        return KnownFinding(
            file=self._relative(finding.file),
            sent_id=finding.sent_id or "",
            word="" if finding.word is None else str(finding.word),
            form=finding.form or "",
            rule=finding.rule,
            sentence=finding.fingerprint,
        )

    def _exact_matches(self, findings: Iterable[Finding]) -> tuple[set[int], set[int]]:
        """The numbers of the findings that have an entry, and the entries that are left over."""
        indexes = defaultdict[KnownFinding, list[int]](list)
        for index, entry in enumerate(self._entries):
            indexes[entry].append(index)
        matched = set()
        unused = set(range(len(self._entries)))
        for number, finding in enumerate(findings):
            if equal := indexes.get(self._entry(finding)):
                unused.remove(equal.pop())
                matched.add(number)
        return matched, unused

    def _take_loose_match(
        self, finding: Finding, loosely: dict[KnownFinding, list[int]], unused: set[int]
    ) -> bool:
        for form in self._entry(finding).looser_forms():
            for index in loosely.get(form, ()):
                if index in unused:
                    unused.remove(index)
                    return True
        return False

    def _covered(self, coverage: Coverage) -> set[int]:
        """The entries whose check ran, and whose file was either checked or is gone."""
        files = {entry.file for entry in self._entries}
        gone = {file for file in files if not shown_file_exists(os.path.join(self._folder, file))}
        judged = gone | {self._relative(file) for file in coverage.files}
        return {
            index
            for index, entry in enumerate(self._entries)
            if entry.rule in coverage.checks and entry.file in judged
        }

    def _unused_entry(self, index: int) -> Finding:
        entry = self._entries[index]
        place = f"{entry.file}, sentence {entry.sent_id}" if entry.sent_id else entry.file
        return Finding(
            file=self.path,
            line=_LINE_OF_FIRST_ENTRY + index,
            sent_id=entry.sent_id or None,
            word=None,
            form=None,
            rule=UNUSED_BASELINE_ENTRY,
            severity="warning",
            message=f"{entry.rule} is no longer found in {place}; run --update-baseline",
        )


def _read(path: str) -> list[KnownFinding]:
    content = read_versioned(path, _FORMAT, _VERSION)
    fields = ", ".join(KnownFinding._fields)
    damaged = ReadError(path, None, f"each of its findings needs these texts: {fields}")
    try:
        entries = [KnownFinding(**entry) for entry in content["findings"]]
    except (KeyError, TypeError):
        raise damaged from None
    if not all(isinstance(value, str) for entry in entries for value in entry):
        raise damaged
    return entries
