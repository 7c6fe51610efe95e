"""Changes the format of files."""

import os
import warnings
from collections.abc import Iterable, Sequence

from arcwise.bank import FilePath
from arcwise.display.text import counted
from arcwise.logic.language.ruleset import Rules, RuleSource
from arcwise.repair.conversion import Conversion, input_sources
from arcwise.treebank.errors import ArcwiseError, ArcwiseWarning
from arcwise.treebank.running.corpus import Corpus
from arcwise.treebank.writing.replacing import replacing


def convert(
    paths: FilePath | Iterable[FilePath],
    output: FilePath,
    *,
    to: str | None = None,
    columns: Sequence[str] = (),
    drop: Sequence[str] = (),
    format: str | None = None,
    tags: FilePath | None = None,
    rules: RuleSource | None = None,
    skip_bad: bool = False,
) -> None:
    """Write files and folders to `output`, all or not at all, as `arcwise convert` does.

    `format` is that of the input. Whatever the output cannot hold raises `ReadError`, unless
    `drop` names it.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not given:
        raise ArcwiseError("convert() needs a file or a folder")
    files = [os.fspath(path) for path in given]
    sources = input_sources(files, format, os.fspath(tags) if tags else None)
    corpus = Corpus(sources, skip_bad=skip_bad)
    name = os.fspath(output)
    if os.path.realpath(name) in map(os.path.realpath, corpus.paths):
        raise ArcwiseError(f"{name} is one of the inputs; write the results to another file")
    conversion = Conversion(
        corpus,
        name,
        to=to,
        columns=_listed(columns),
        drop=_listed(drop),
        rules=Rules.of(rules) if rules else None,
    )
    with replacing(name) as stream:
        stream.writelines(conversion.stream(corpus.map(conversion.work)))
    skipped = [f"skipped {counted(corpus.skipped, 'malformed sentence')}"] * bool(corpus.skipped)
    for message in conversion.warnings() + skipped:
        warnings.warn(message, ArcwiseWarning, stacklevel=2)


def _listed(names: Sequence[str]) -> Sequence[str]:
    return names.replace(",", " ").split() if isinstance(names, str) else names
