"""What a workflow works on: settings, rules, a corpus, and every file that was read."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, BinaryIO

from arcwise.logic.language.packs import table_file
from arcwise.settings import Settings
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import BROWN
from arcwise.treebank.lazy import lazy
from arcwise.treebank.reading.sources import STDIN, Source, find_sources
from arcwise.treebank.running.corpus import Corpus, FileCorpus, LoadedCorpus
from arcwise.treebank.writing.gate import FileGate, has_contents_to_lose

if TYPE_CHECKING:
    from arcwise.logic.language.ruleset import Rules, RuleSource

FilePath = str | os.PathLike[str]


class NoTreebank(ArcwiseError):
    """Neither the caller nor the settings name one."""


@dataclass(frozen=True)
class Reading:
    """How a project's treebank files are read. `Project.open` describes the options."""

    format: str | None = None
    tags: str | None = None
    skip_bad: bool = False
    cache: bool = True

    def corpus(self, paths: Sequence[str], files: FileGate) -> FileCorpus:
        """The treebank at these paths, whose files the gate then knows."""
        if self.tags or self.format == BROWN:
            sources = self._brown_sources(paths, files)
        else:
            sources = find_sources(paths, self.format)
        files.add_inputs(
            source.path for source in sources if source.is_file or source.path == STDIN
        )
        return FileCorpus(sources, skip_bad=self.skip_bad, cache=self.cache)

    def _brown_sources(self, paths: Sequence[str], files: FileGate) -> list[Source]:
        from arcwise.treebank.reading.brown import Tagset, find_brown_sources
        from arcwise.treebank.reading.tagset import read_tagset

        if not self.tags:
            return find_brown_sources(paths, Tagset())
        if self.format not in (None, BROWN):
            raise ArcwiseError(f"a tag table is for Brown-format text, not for {self.format}")
        table = table_file(self.tags)
        files.add_inputs([table])
        return find_brown_sources(paths, read_tagset(table, self.tags))


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    """A treebank with its settings and its rules, for the functions in `arcwise.workflows`.

    Make one with `Project.open`. A loaded `Treebank` has one too, as its `project`.

    Attributes:
        corpus: The sentences: files that are read as a stream, or shards in memory.
        settings: The defaults from `arcwise.toml`.
        named_rules: The rules that were asked for, which take the place of those in the settings.
        files: Has as its `inputs` every file that was read, and lets no output replace one.
        reading: How files are read, those of a gold treebank too.
        paths: The files and folders that the corpus is from.

    >>> project = arcwise.Project.open("examples", rules="examples/house.rules")
    >>> arcwise.workflows.count(project, "nominal & <det>").value
    16
    """

    corpus: Corpus = field(default_factory=lambda: LoadedCorpus([]))
    settings: Settings = field(default_factory=Settings)
    named_rules: "RuleSource | None" = None
    files: FileGate = field(default_factory=FileGate)
    reading: Reading = field(default_factory=Reading)
    paths: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.files.add_inputs(filter(None, [self.settings.file, self.settings.baseline]))
        # A command that needs no rules should still not replace those of its project.
        self.files.add_inputs(filter(os.path.isfile, self.settings.rules))

    @classmethod
    def open(
        cls,
        *paths: FilePath | Iterable[FilePath],
        rules: "RuleSource | None" = None,
        settings: Settings | None = None,
        format: str | None = None,
        tags: FilePath | None = None,
        skip_bad: bool = False,
        cache: bool = True,
    ) -> "Project":
        """Finds the files and the settings. No sentence is read until a workflow needs it.

        Args:
            paths: Files and folders, or `-` for standard input. By default, those of the settings.
            rules: Packs, rule files or `Rules`. By default, those of the settings.
            settings: By default, those of the nearest `arcwise.toml`. `Settings()` means none.
            format: `conllu`, `conllx`, `cupt` or `brown`, where a file's name does not say.
            tags: A tag table, which says that the files are in Brown format.
            skip_bad: Whether to pass over malformed sentences, and not raise `ReadError`.
            cache: Whether to keep the columns of large files for the next run.

        >>> arcwise.Project.open("examples").files.inputs
        ['examples/english.conllu', 'examples/gaelic.conllu']
        """
        given = flat_paths(paths)
        if settings is None:
            settings = Settings.find(path for path in given if path != STDIN)
        chosen = tuple(given) or settings.paths
        if not chosen:
            raise NoTreebank("name a treebank: a file, a folder, or - for standard input")
        reading = Reading(format, os.fspath(tags) if tags else None, skip_bad, cache)
        files = FileGate()
        return cls(reading.corpus(chosen, files), settings, rules or None, files, reading, chosen)

    def __repr__(self) -> str:
        return f"<Project: {', '.join(self.paths) or 'no files'}>"

    @lazy
    def rules(self) -> "Rules":
        """The named rules, or else those of the settings. They are read when first needed."""
        from arcwise.logic.language.ruleset import as_rules

        rules = as_rules(self.named_rules or self.settings.rules)
        self.files.add_inputs(rules.files)
        return rules

    def with_rules(self, rules: "RuleSource | None") -> "Project":
        """The same treebank and settings with other rules.

        Args:
            rules: Packs, rule files or `Rules`; or None for those of the settings.

        >>> project = arcwise.Project.open("examples").with_rules("tree")
        >>> "projective" in project.rules.by_name
        True
        """
        return replace(self, named_rules=rules or None, files=FileGate(self.files))

    @contextmanager
    def writing(
        self, path: FilePath, *, is_treebank: bool = False, is_rewrite: bool = False
    ) -> Iterator[BinaryIO]:
        """A stream for a result. The file changes only if the `with` block ends well.

        A file that the project has read is refused. Nor is a file replaced if the project turns
        out to have no sentences, as when the program before it in a pipe has crashed.

        Args:
            path: The file. A name such as `x.gz` has it compressed.
            is_treebank: Whether the result is a treebank. Nothing else may replace a treebank, or
                have a name such as `x.conllu`.
            is_rewrite: Whether the result is a new version of the whole treebank. If that is one
                file, the result may then replace it.

        >>> project = arcwise.Project.open("examples")
        >>> with project.writing("verbs.csv") as stream:
        ...     stream.writelines(arcwise.workflows.export(project, "VERB", format="csv").value)
        """
        path = os.fspath(path)
        sources = self.corpus.sources
        may_replace = [sources[0].path] if is_rewrite and len(sources) == 1 else []
        with self.files.writing(
            path, is_treebank=is_treebank or is_rewrite, may_replace=may_replace
        ) as stream:
            yield stream
            if self.corpus.is_empty and has_contents_to_lose(path):
                raise ArcwiseError(
                    f"{sources[0].name} has no sentences, so {path} is left as it was"
                )


def flat_paths(paths: Iterable[FilePath | Iterable[FilePath]]) -> list[str]:
    """Paths as text, whether they were given one by one or in lists."""
    flat = []
    for item in paths:
        if isinstance(item, io.IOBase):
            raise TypeError("give paths; for an open file, use Treebank.from_text(file.read())")
        if isinstance(item, str | os.PathLike):
            flat.append(os.fspath(item))
        else:
            flat += [os.fspath(path) for path in item]
    return flat
