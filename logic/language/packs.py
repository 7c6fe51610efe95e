"""Finds rule files and tag tables, those shipped in `packs/` too, without parsing them."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean

PACKS = str(Path(__file__).parents[2] / "packs")
_RULES = ".rules"
_TAG_TABLE = "-tags.tsv"

_GAP = r"(?:\s|#.*)"
_DEFINITION = re.compile(rf"(?=\b(?:let|path){_GAP}+([^\s=#]+))")
_USE = re.compile(rf"""(?=\buse(?:{_GAP}*["'](.*?)["']|{_GAP}+([\w.-]+)))""")


def _shipped(ending: str) -> list[str]:
    return sorted(name.removesuffix(ending) for name in os.listdir(PACKS) if name.endswith(ending))


def pack_names() -> list[str]:
    return _shipped(_RULES)


def pack_file(name: str) -> str:
    return os.path.join(PACKS, name + _RULES)


def is_shipped(file: str) -> bool:
    return os.path.dirname(file) == PACKS


@cache
def shipped_checks() -> set[str]:
    """The names of the checks in all the packs."""
    texts = (read_text(pack_file(pack)) for pack in pack_names())
    return {name for text in texts for name in re.findall(r"(?m)^\s*check (\S+)", text)}


def rule_file(source: str, folder: str = "") -> str:
    """The file that a pack's name stands for, or a path from this folder."""
    if source in pack_names():
        return pack_file(source)
    path = os.path.join(folder, source)
    if not os.path.exists(path):
        hint = did_you_mean(source, pack_names()) or f"; the packs are {', '.join(pack_names())}"
        raise ArcwiseError(f"{path}: no such rule file or pack{hint}")
    return path


def table_file(source: str) -> str:
    """The file that a shipped tag table's name or a path stands for."""
    shipped = _shipped(_TAG_TABLE)
    if source in shipped:
        return os.path.join(PACKS, source + _TAG_TABLE)
    if not os.path.exists(source):
        hint = did_you_mean(source, shipped) or f"; the shipped ones are {', '.join(shipped)}"
        raise ReadError(source, None, f"no such tag table{hint}")
    return source


def may_define(files: Iterable[str], formula: str) -> bool:
    """False only if the formula surely uses no definition of these files, or of those they use.

    Parsing a pack takes longer than most queries, so this looks at the text alone.
    """
    words = set(re.findall(r"\w+", formula))
    if words & {"fails", "would_fail"} or not formula.isascii():
        return True
    waiting = list(files)
    seen = set()
    while waiting:
        file = os.path.realpath(waiting.pop())
        if file in seen or not os.path.isfile(file):
            continue
        seen.add(file)
        text = read_text(file)
        if words.intersection(_DEFINITION.findall(text)):
            return True
        for path, pack in _USE.findall(text):
            used = os.path.join(os.path.dirname(file), os.path.expanduser(path))
            waiting.append(pack_file(pack) if pack else used)
    return False
