"""A project's `arcwise.toml`."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from arcwise.logic.language.packs import rule_file
from arcwise.treebank.defaults import BASELINE_FILE, SETTINGS_FILE
from arcwise.treebank.errors import ReadError
from arcwise.treebank.file_names import relative_path
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean

_TYPES = {
    "rules": list,
    "select": list,
    "ignore": list,
    "paths": list,
    "strict": bool,
    "baseline": str,
}
_DESCRIBED = {
    list: 'a list of texts, like ["a", "b"]',
    bool: "true or false",
    str: "a text in quotes",
}


@dataclass(frozen=True)
class Settings:
    """A project's defaults. File names are ready to open from the current folder.

    Args:
        rules: The rule files to use when none is named.
        paths: The treebank to use when none is named.
        select: The rules to run. With none, all are run.
        ignore: The rules not to run.
        strict: Whether warnings fail a check too.
        baseline: The file of known findings, if there is one.
        file: The `arcwise.toml` that the settings are from, if any.
        is_ambiguous: Whether the paths have different settings files, so that none was read.

    >>> settings = arcwise.Settings(rules=("ud",), ignore=("leaf-*",))
    >>> arcwise.Project.open("examples", settings=settings).settings.ignore
    ('leaf-*',)
    """

    rules: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    strict: bool = False
    baseline: str | None = None
    file: str | None = None
    is_ambiguous: bool = False

    @classmethod
    def find(cls, paths: Iterable[str] = ()) -> "Settings":
        """Those of the nearest `arcwise.toml` above the paths, or else above the current folder.

        Args:
            paths: Treebank files and folders.

        >>> arcwise.Settings.find(["examples"]).rules
        ()
        """

        @cache  # Many paths share their folders.
        def nearest(path: str) -> str | None:
            file = os.path.join(path, SETTINGS_FILE)
            if os.path.isfile(file):
                return file
            parent = os.path.dirname(path)
            return nearest(parent) if parent != path else None

        of_current_folder = nearest(os.path.realpath("."))
        files = {nearest(os.path.realpath(path)) or of_current_folder for path in paths}
        if len(files) > 1:
            return cls(is_ambiguous=True)
        file = files.pop() if files else of_current_folder
        settings = cls.read(relative_path(file)) if file else cls()
        if settings.baseline is None and os.path.exists(settings.usual_baseline):
            return replace(settings, baseline=settings.usual_baseline)
        return settings

    @classmethod
    def read(cls, file: str) -> "Settings":
        """The settings in one file.

        Args:
            file: Its path. The names in it are relative to its folder.

        >>> import pathlib
        >>> _ = pathlib.Path("strict.toml").write_text("strict = true")
        >>> arcwise.Settings.read("strict.toml").strict
        True
        """
        values = _checked_values(file)
        folder = os.path.dirname(file)
        baseline = values.get("baseline")
        return cls(
            rules=tuple(rule_file(source, folder) for source in values.get("rules", ())),
            paths=tuple(os.path.normpath(os.path.join(folder, p)) for p in values.get("paths", ())),
            select=tuple(split_names(values.get("select"))),
            ignore=tuple(split_names(values.get("ignore"))),
            strict=values.get("strict", False),
            baseline=os.path.join(folder, baseline) if baseline else None,
            file=file,
        )

    @property
    def usual_baseline(self) -> str:
        """Where a baseline is kept unless the settings say otherwise: beside them."""
        return os.path.join(os.path.dirname(self.file or ""), BASELINE_FILE)


def split_names(texts: str | Iterable[str] | None) -> list[str]:
    """The names in one text or several, with commas or spaces between them."""
    if isinstance(texts, str):
        texts = [texts]
    return [name for text in texts or () for name in re.findall(r"[^\s,]+", text)]


def _checked_values(file: str) -> dict[str, Any]:
    import tomllib

    text = read_text(file)
    try:
        values = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Before Python 3.14, the line is only in the message.
        line = re.search(r"line (\d+)", str(error))
        raise ReadError(file, int(line[1]) if line else None, str(error)) from None
    for key, value in values.items():
        if key not in _TYPES:
            hint = did_you_mean(key, _TYPES) or f"; the settings are {', '.join(_TYPES)}"
            raise ReadError(file, _line_of(key, text), f"unknown setting {key}{hint}")
        if _TYPES[key] is list and isinstance(value, str):
            values[key] = [value]
        elif not _is_of_type(value, _TYPES[key]):
            raise ReadError(file, _line_of(key, text), f"{key} must be {_DESCRIBED[_TYPES[key]]}")
    if values.get("rules") == []:
        raise ReadError(file, None, "rules is empty; name a pack or a file, or leave it out")
    return values


def _is_of_type(value: object, wanted: type) -> bool:
    if isinstance(value, list):
        return wanted is list and all(isinstance(item, str) for item in value)
    return isinstance(value, wanted)


def _line_of(key: str, text: str) -> int | None:
    found = re.search(rf"(?m)^\W*{re.escape(key)}\b", text)
    return text.count("\n", 0, found.end()) + 1 if found else None
