"""The names of files, as results give them."""

import os
import re
from pathlib import PurePath

_ESCAPE = re.compile(r"\\(n|ud[89a-f][0-9a-f]{2})")
_TREEBANK_FOLDER = re.compile(r"(b|m|p|mS|S)?UD_")
_SPLIT = re.compile(r"([-_.]s?ud)?(^|[-_.])(train|dev|test)([-_.].*)?$")


def shown_name(file: str) -> str:
    """The name as one line of valid text. Line feeds and bytes that are not UTF-8 are escaped."""
    return file.encode(errors="backslashreplace").decode().replace("\n", r"\n")


def shown_file_exists(name: str) -> bool:
    """Whether there is a file with this `shown_name`."""
    unescaped = _ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), name)
    return os.path.exists(name) or os.path.exists(unescaped)


def relative_path(file: str, folder: str = os.curdir) -> str:
    """The path from the folder to the file, or the file's full path if there is none."""
    try:
        return os.path.relpath(file, folder)
    except ValueError:
        # On Windows, no path leads from one drive to another.
        return os.path.abspath(file)


def portable_path(file: str, folder: str = os.curdir) -> str:
    """`relative_path` with forward slashes, which mean the same on every system."""
    return relative_path(file, folder).replace(os.sep, "/")


def treebank_name(file: str) -> str:
    """The treebank that a file belongs to, which is the same for its train, dev and test files.

    That is a folder such as `UD_Irish-IDT` if the file is in one, or else the file's name up to its
    split, as in `ga_idt`. Failing both, it is the file's name without its endings.
    """
    *folders, name = PurePath(os.path.abspath(file)).parts
    for folder in reversed(folders):
        if _TREEBANK_FOLDER.match(folder):
            return folder
    stem = name.partition(".conll")[0].partition(".cupt")[0]
    return _SPLIT.sub("", stem) or folders[-1]
