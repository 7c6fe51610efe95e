"""What the commands that learn and combine share."""

from collections.abc import Iterable, Iterator

from arcwise.compare.words import Words
from arcwise.display.text import counted
from arcwise.repair.outcome import Outcome
from arcwise.shell.reading import read_through
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.shard import Shard


def shards_of(corpus: Corpus) -> list[Shard]:
    return list(read_through(corpus, lambda shard: shard))


def words_of(corpus: Corpus) -> Words:
    return Words.joined(read_through(corpus, lambda shard: Words.of(shard, ())))


class Changes:
    """Counts what outcomes change, as they go by."""

    def __init__(self) -> None:
        self.files: set[str] = set()
        self._words = self._changed = self._sentences = 0

    def watching(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        for outcome in outcomes:
            self.files |= outcome.changed_files
            self._words += outcome.edits.total()
            self._changed += outcome.changed
            self._sentences += outcome.sentences
            yield outcome

    def __str__(self) -> str:
        return (
            f"changed {counted(self._words, 'word')} "
            f"in {self._changed:,} of {counted(self._sentences, 'sentence')}"
        )
