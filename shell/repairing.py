"""What the commands that rewrite treebanks share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from arcwise.display.text import counted, table
from arcwise.logic.language.rules import Repair
from arcwise.repair.outcome import Outcome, Rewritten, repair_shard
from arcwise.shell.reading import read_through
from arcwise.shell.terminal import tell
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.writing.pieces import write_in_place
from arcwise.treebank.writing.replacing import version_on_disk

_NAMED_SKIPS = 5


class Run:
    """Repairs over a corpus, counted as the outcomes go by."""

    def __init__(self, corpus: Corpus, repairs: Sequence[Repair]) -> None:
        self.corpus = corpus
        self.repairs = repairs
        self.changed_files: set[str] = set()
        self._edits = Counter[str]()
        self._skips = Counter[tuple[str, str]]()
        self._changed = self._sentences = 0
        self._examples: list[str] = []

    def outcomes(self, *, detailed: bool = False, bar: bool = True) -> Iterator[Outcome]:
        for outcome in read_through(
            self.corpus, partial(repair_shard, self.repairs, detailed=detailed), bar=bar
        ):
            self.changed_files |= outcome.changed_files
            self._edits += outcome.edits
            self._skips += outcome.skips
            self._changed += outcome.changed
            self._sentences += outcome.sentences
            self._examples += islice(
                _skip_notes(outcome.details), _NAMED_SKIPS - len(self._examples)
            )
            yield outcome

    def in_place(self, outcomes: Iterable[Outcome]) -> None:
        for source in self.corpus.sources:
            if not source.is_file:
                raise ArcwiseError(f"{source.name} is not a file, so it cannot be changed in place")
        versions = {path: version_on_disk(path) for path in self.corpus.paths}
        write_in_place(pieces(outcomes), self.changed_files, versions)

    def report(
        self, verb: str = "changed", more: Mapping[str, Mapping[str, int]] | None = None
    ) -> None:
        """`more` has further columns of counts by rule."""
        skipped = Counter[str]()
        for (rule, _), count in self._skips.items():
            skipped[rule] += count
        columns = {
            "changes": self._edits,
            **({"passed over": skipped} if skipped else {}),
            **(more or {}),
        }
        rules = [
            repair.name
            for repair in self.repairs
            if self._edits[repair.name] or skipped[repair.name]
        ]
        rows = [
            [rule, *(f"{column.get(rule, 0):,}" for column in columns.values())] for rule in rules
        ]
        for line in [*(table([["rule", *columns], *rows]) if rows else []), *self._examples]:
            tell(line)
        if skipped.total() > len(self._examples):
            tell(
                f"{skipped.total() - len(self._examples):,} more "
                "passed over; repair --log lists them all"
            )
        tell(f"{verb} {self._changed:,} of {counted(self._sentences, 'sentence')}")


def pieces(outcomes: Iterable[Outcome]) -> Iterator[Piece]:
    return (piece for outcome in outcomes for piece in outcome.pieces)


def _skip_notes(details: Iterable[Rewritten]) -> Iterator[str]:
    for sentence in details:
        for skip in sentence.skips:
            yield (
                f"{sentence.file}:{sentence.line}: {skip.rule} "
                f"passed over word {skip.word}: {skip.reason}"
            )
