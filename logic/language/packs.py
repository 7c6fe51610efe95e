"""Finds the rule files and tag tables that are shipped in `packs/`."""

import os
import re
from functools import cache
from pathlib import Path

from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean

PACKS = str(Path(__file__).parents[2] / "packs")


def pack_names() -> list[str]:
    return sorted(
        name.removesuffix(".rules") for name in os.listdir(PACKS) if name.endswith(".rules")
    )


def pack_file(name: str) -> str:
    return os.path.join(PACKS, f"{name}.rules")


@cache
def shipped_checks() -> set[str]:
    texts = (read_text(pack_file(pack)) for pack in pack_names())
    return {name for text in texts for name in re.findall(r"(?m)^\s*check (\S+)", text)}


def rule_file(source: str, folder: str = "") -> str:
    """The file that a pack's name or a path stands for."""
    if source in pack_names():
        return pack_file(source)
    path = os.path.join(folder, source)
    if not os.path.exists(path):
        hint = did_you_mean(source, pack_names()) or f"; the packs are {', '.join(pack_names())}"
        raise ArcwiseError(f"{path}: no such rule file or pack{hint}")
    return path


_SHIPPED = "-tags.tsv"


def table_file(source: str) -> str:
    """The file that a shipped table's name or a path stands for."""
    shipped = [name.removesuffix(_SHIPPED) for name in os.listdir(PACKS) if name.endswith(_SHIPPED)]
    if source in shipped:
        return os.path.join(PACKS, source + _SHIPPED)
    if not os.path.exists(source):
        hint = did_you_mean(source, shipped) or f"; the shipped ones are {', '.join(shipped)}"
        raise ReadError(source, None, f"no such tag table{hint}")
    return source
