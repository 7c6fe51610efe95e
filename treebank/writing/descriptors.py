"""Knows the paths, such as `/dev/stdout`, that stand for a file which is open already."""

import os

STDIN_DESCRIPTOR = 0
STDOUT_DESCRIPTOR = 1

# Linux follows no more symbolic links than this in one path.
_MOST_LINKS = 40


def descriptor_named_by(path: str) -> int | None:
    """The number of the open file that the path leads to, if it leads to one."""
    open_files = os.path.realpath("/dev/fd")
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(os.path.abspath(path))
        if name.isdecimal() and os.path.realpath(folder) == open_files:
            return int(name) if os.path.exists(path) else None
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None
