"""A file of known findings, so that only new ones fail."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from arcwise.check.findings import Finding
from arcwise.treebank.errors import ReadError
from arcwise.treebank.reading.text_files import read_versioned
from arcwise.treebank.writing.replacing import replacing

FORMAT = "arcwise-baseline"
VERSION = 1
UNUSED_ENTRY = "unused-baseline-entry"


class KnownFinding(NamedTuple):
    """`file` is relative to the baseline, and `sentence` is a hash of the sentence's forms."""

    file: str
    sent_id: str
    word: str
    form: str
    rule: str
    sentence: str

    def likenesses(self) -> list["KnownFinding"]:
        """It is still known if the sentence got another id, or if its other words changed."""
        by_id = [self._replace(sentence="")] if self.sent_id and not self.sent_id.isdigit() else []
        return [self._replace(sent_id="\0"), *by_id]


class Baseline:
    def __init__(self, path: str, *, may_be_new: bool = False) -> None:
        self.path = path
        self.known = 0
        self._folder = os.path.dirname(os.path.abspath(path))
        self._relative = cache(
            lambda file: os.path.relpath(file, self._folder).replace(os.sep, "/")
        )
        if not os.path.exists(path) and not may_be_new:
            raise ReadError(path, None, "no such baseline; make it with --update-baseline")
        self.entries = _read(path) if os.path.exists(path) else []

    def _entry(self, finding: Finding) -> KnownFinding:
        word = "" if finding.word is None else str(finding.word)
        file = self._relative(finding.file)
        return KnownFinding(
            file, finding.sent_id or "", word, finding.form or "", finding.rule, finding.fingerprint
        )

    def _in_scope(
        self, files: Iterable[str], is_run: Callable[[str], bool]
    ) -> Callable[[KnownFinding], bool]:
        """Entries for other rules, or for files that exist and were not checked, are left alone."""
        checked = set(map(self._relative, files))
        exists = cache(lambda file: os.path.exists(os.path.join(self._folder, file)))
        return lambda entry: (
            is_run(entry.rule) and (entry.file in checked or not exists(entry.file))
        )

    def new(
        self, findings: Iterable[Finding], files: Iterable[str], is_run: Callable[[str], bool]
    ) -> Iterator[Finding]:
        """The findings that are not known, then a warning for each entry that is of no more use."""
        exact = defaultdict[KnownFinding, list[int]](list)
        for index, entry in enumerate(self.entries):
            exact[entry].append(index)
        # Exact matches go first, lest a new finding in a twin sentence take an old one's entry.
        spare = set(range(len(self.entries)))
        matched = set[int]()
        for number, finding in enumerate(findings):
            if indexes := exact.get(self._entry(finding)):
                spare.remove(indexes.pop())
                matched.add(number)
        alike = defaultdict[KnownFinding, list[int]](list)
        for index in sorted(spare):
            for likeness in self.entries[index].likenesses():
                alike[likeness].append(index)

        self.known = 0
        unreadable = set()
        for number, finding in enumerate(findings):
            if number not in matched:
                near = (i for e in self._entry(finding).likenesses() for i in alike.get(e, ()))
                taken = next((index for index in near if index in spare), None)
                if taken is None:
                    unreadable |= {finding.file} if finding.sent_id is None else set()
                    yield finding
                    continue
                spare.remove(taken)
            self.known += 1

        # An entry may belong to a sentence that could not be read this time.
        in_scope = self._in_scope(set(files) - unreadable, is_run)
        for index in sorted(spare) if is_run(UNUSED_ENTRY) else ():
            if in_scope(entry := self.entries[index]):
                place = f"{entry.file}, sentence {entry.sent_id}" if entry.sent_id else entry.file
                message = f"{entry.rule} is no longer found in {place}; run --update-baseline"
                yield Finding(
                    self.path,
                    index + 2,
                    entry.sent_id or None,
                    None,
                    None,
                    UNUSED_ENTRY,
                    "warning",
                    message,
                )

    def update(
        self, findings: Iterable[Finding], files: Iterable[str], is_run: Callable[[str], bool]
    ) -> int:
        """Put these findings in place of the entries that this run covers, and count them."""
        in_scope = self._in_scope(files, is_run)
        found = [*map(self._entry, findings)]
        entries = sorted([*(entry for entry in self.entries if not in_scope(entry)), *found])
        # An entry a line, in a fixed order, so that changes read well in a diff.
        lines = ",\n".join(json.dumps(entry._asdict(), ensure_ascii=False) for entry in entries)
        heading = f'"format": "{FORMAT}", "version": {VERSION}'
        with replacing(self.path) as stream:
            stream.write(f'{{{heading}, "findings": [\n{lines}\n]}}\n'.encode())
        return len(found)


def _read(path: str) -> list[KnownFinding]:
    content = read_versioned(path, FORMAT, VERSION)
    try:
        entries = [KnownFinding(**entry) for entry in content["findings"]]
    except (KeyError, TypeError):
        entries = None
    if entries is None or not all(isinstance(value, str) for entry in entries for value in entry):
        raise ReadError(
            path, None, f"each of its findings needs these texts: {', '.join(KnownFinding._fields)}"
        )
    return entries
