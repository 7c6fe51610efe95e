"""Sorts the files that a commit changes into the projects whose treebanks they are part of."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from arcwise.settings import Settings
from arcwise.treebank.errors import ReadError
from arcwise.treebank.reading.sources import find_sources


def by_project(changed: Iterable[str]) -> dict[Settings, list[str]]:
    """For each project's settings, those of the files that a run on all of it would read.

    A file belongs to the project of the current folder if that lists it under `paths`, and else to
    the project of the nearest settings file.
    """
    current = Settings.find()
    members = cache(_members)
    settings_in = cache(lambda folder: Settings.find([folder]))
    projects = defaultdict[Settings, list[str]](list)
    for path in changed:
        if not os.path.isfile(path):
            raise ReadError(path, None, "expected the name of a file that exists")
        real_path = os.path.realpath(path)
        settings = current
        if not current.paths or real_path not in members(current):
            settings = settings_in(os.path.dirname(real_path))
        if name := members(settings).get(real_path):
            projects[settings].append(name)
    return projects


def _members(settings: Settings) -> dict[str, str]:
    """The names by which a project knows its treebank files, by their real paths."""
    if settings.paths:
        sources = find_sources(settings.paths)
    else:
        folder = _folder_of(settings)
        try:
            sources = find_sources([folder])
        except ReadError as error:
            # A project need not have a treebank yet, but one that cannot be read must show.
            if error.file != folder:
                raise
            return {}
    return {os.path.realpath(source.path): os.path.normpath(source.path) for source in sources}


def _folder_of(settings: Settings) -> str:
    """The folder of the settings file, or the current one if that lies within it."""
    folder = os.path.dirname(settings.file or "") or os.curdir
    is_above = set(folder.split(os.sep)) == {os.pardir}
    return os.curdir if is_above else folder
