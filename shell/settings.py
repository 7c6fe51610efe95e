"""A project's `arcwise.toml`."""

import os
import re
import tomllib
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from arcwise.logic.language.packs import rule_file
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean

_NAME = "arcwise.toml"
_BASELINE = "arcwise-baseline.json"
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


def apply_settings(options: Namespace) -> None:
    """Fill in what the command line left out. Its `--ignore` adds to the file's."""
    paths = [path for path in getattr(options, "paths", []) if path != "-"]
    files = {_nearest(path) or _nearest(".") for path in paths or ["."]}
    if len(files) > 1:
        raise ArcwiseError(
            f"these paths belong to projects with different {_NAME} files; take them separately"
        )
    file = files.pop()
    settings = _read(os.path.relpath(file)) if file else {}
    if hasattr(options, "baseline"):
        usual = os.path.join(os.path.dirname(os.path.relpath(file)) if file else "", _BASELINE)
        if os.path.exists(usual) or options.update_baseline:
            settings.setdefault("baseline", usual)
    if options.rules:
        # Names in the file may belong to rules that this run does not load.
        options.lenient_ignore = settings.pop("ignore", [])
        settings.pop("select", None)
    for key, value in settings.items():
        given = getattr(options, key, None)
        setattr(options, key, [*value, *(given or [])] if key == "ignore" else given or value)


def names(lists: Iterable[str] | None) -> list[str]:
    return [name for text in lists or () for name in re.findall(r"[^\s,]+", text)]


def _nearest(path: str) -> Path | None:
    start = Path(path).absolute().resolve()
    return next((f / _NAME for f in (start, *start.parents) if os.path.isfile(f / _NAME)), None)


def _read(file: str) -> dict[str, Any]:
    text = read_text(file)
    folder = os.path.dirname(file)
    try:
        settings = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        raise ReadError(file, int(line[1]) if line else None, str(error)) from None
    for key, value in settings.items():
        found = re.search(rf"(?m)^\W*{re.escape(key)}\b", text)
        number = text.count("\n", 0, found.end()) + 1 if found else None
        if key not in _TYPES:
            hint = did_you_mean(key, _TYPES) or f"; the settings are {', '.join(_TYPES)}"
            raise ReadError(file, number, f"unknown setting {key}{hint}")
        if _TYPES[key] is list and isinstance(value, str):
            settings[key] = value = [value]
        if not isinstance(value, _TYPES[key]) or (
            isinstance(value, list) and not all(isinstance(v, str) for v in value)
        ):
            raise ReadError(file, number, f"{key} must be {_DESCRIBED[_TYPES[key]]}")
    if settings.get("rules") == []:
        raise ReadError(file, None, "rules is empty; name a pack or a file, or leave it out")
    if "rules" in settings:
        settings["rules"] = [rule_file(source, folder) for source in settings["rules"]]
    if "paths" in settings:
        settings["paths"] = [
            os.path.normpath(os.path.join(folder, path)) for path in settings["paths"]
        ]
    if "baseline" in settings:
        settings["baseline"] = os.path.join(folder, settings["baseline"])
    return settings
