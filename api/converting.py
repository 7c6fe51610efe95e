"""Changes the format of files."""

import os
from collections.abc import Iterable, Sequence

from arcwise import workflows
from arcwise.logic.language.ruleset import RuleSource
from arcwise.project import FilePath, Project, flat_paths
from arcwise.settings import Settings
from arcwise.treebank.errors import ArcwiseError
from arcwise.warning import warn_of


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
    """Writes files and folders as one file in another format, all at once or not at all.

    Args:
        paths: What to read.
        output: The file to write.
        to: `conllu`, `conllx`, `cupt` or `conllup`. By default, what the output's name asks for.
        columns: Write CoNLL-U Plus with these columns.
        drop: What may be lost: columns, `comments`, `ranges` or `empty-nodes`. Anything else that
            the output cannot hold raises `ReadError`.
        format: That of the input, where a file's name does not say.
        tags: A tag table, which says that the input is in Brown format.
        rules: Packs, rule files or `Rules`, whose repairs run on the way.
        skip_bad: Whether to leave out malformed sentences with a warning.

    >>> arcwise.convert("examples/gaelic.conllu", "gaelic.cupt")
    """
    given = flat_paths([paths])
    if not given:
        raise ArcwiseError("convert() needs a file or a folder")
    project = Project.open(
        given, rules=rules, settings=Settings(), format=format, tags=tags, skip_bad=skip_bad
    )
    file_name = os.fspath(output)
    result = workflows.convert(project, to=to, file_name=file_name, columns=columns, drop=drop)
    with project.writing(output, is_treebank=True) as stream:
        stream.writelines(result.value)
    warn_of(result)
