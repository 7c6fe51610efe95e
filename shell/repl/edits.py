"""The treebank in the shell's memory: as it is now, as it was, and as it is on disk."""

from collections import defaultdict
from typing import NamedTuple

from arcwise.project import Project
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.corpus import LoadedCorpus
from arcwise.treebank.writing.pieces import as_one_stream


class _Step(NamedTuple):
    before: Project
    rules: list[str]  # those that made the edits


class EditHistory:
    """Each repair gives a new project, so undoing one is going back to the old.

    Attributes:
        project: The treebank as it is now.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self._steps: list[_Step] = []
        self._on_disk = self.corpus
        self._copied: LoadedCorpus | None = None

    @property
    def corpus(self) -> LoadedCorpus:
        assert isinstance(self.project.corpus, LoadedCorpus)
        return self.project.corpus

    @property
    def has_unsaved_edits(self) -> bool:
        return self.corpus is not self._on_disk and self.corpus is not self._copied

    def advance(self, edited: Project, rules: list[str]) -> None:
        self._steps.append(_Step(self.project, rules))
        self.project = edited

    def undo(self) -> list[str]:
        """Returns the rules whose edits were taken back."""
        if not self._steps:
            raise ArcwiseError("there is nothing to undo")
        self.project, rules = self._steps.pop()
        return rules

    def write_copy(self, path: str) -> None:
        with self.project.writing(path, is_treebank=True) as stream:
            stream.writelines(as_one_stream(self.corpus.pieces(), path))
        self._copied = self.corpus

    def write_in_place(self) -> list[str]:
        """Returns the files that differed from what was on disk."""
        changed = self._unsaved_files()
        for source in self.corpus.sources:
            if source.name in changed and not source.is_file:
                raise ArcwiseError(f"{source.name} is not a file; use .write FILE")
        self.project.files.write_in_place(self.corpus.pieces(), changed)
        self._on_disk = self.corpus
        return sorted(changed)

    def _unsaved_files(self) -> set[str]:
        # A shard that no edit touched still has the same buffer.
        in_both = _buffers(self._on_disk) & _buffers(self.corpus)
        old = _contents(self._on_disk, in_both)
        new = _contents(self.corpus, in_both)
        return {file for file in new if b"".join(old[file]) != b"".join(new[file])}


def _buffers(corpus: LoadedCorpus) -> set[int]:
    return {id(shard.buffer) for shard in corpus.shards}


def _contents(corpus: LoadedCorpus, left_out: set[int]) -> defaultdict[str, list[bytes]]:
    """Each file's bytes, less those of the shards with these buffers."""
    contents = defaultdict(list)
    for shard in corpus.shards:
        if id(shard.buffer) not in left_out:
            for piece in shard.spliced({}):
                contents[piece.file].append(piece.data or b"")
    return contents
