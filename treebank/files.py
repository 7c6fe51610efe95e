"""Reads small text files, and replaces files so that no failure loses what they held."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, BinaryIO

from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.formats import compression


def read_text(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as stream:
            return stream.read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ReadError(path, line, "not UTF-8 text; save the file as UTF-8") from None
    except OSError as error:
        raise ReadError(path, None, f"cannot be read: {error.strerror}") from None


def read_versioned(path: str, kind: str, version: int) -> dict[str, Any]:
    """A JSON object that says what `format` it is, and in which `version`."""
    import json

    try:
        content = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise ReadError(path, error.lineno, f"not a valid {kind} file: {error.msg}") from None
    if not isinstance(content, dict) or content.get("format") != kind:
        raise ReadError(path, None, f"not an {kind} file")
    if content.get("version") != version:
        raise ReadError(
            path, None, f"format version {content.get('version')} needs a newer arcwise"
        )
    return content


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file only if the block ends well.

    The file keeps its mode and owner, and a symbolic link stays a link to it. A name such as
    `x.gz` has it compressed.
    """
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                yield device
        else:
            codec = compression(path)
            with (
                _drafting(os.path.realpath(path)) as draft,
                codec.open(draft, "wb") if codec else nullcontext(draft) as stream,
            ):
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ArcwiseError(f"{path}: cannot be written: {error.strerror}") from None


@contextmanager
def _drafting(target: str) -> Iterator[BinaryIO]:
    folder, name = os.path.split(target)
    # Hidden, so that a draft left by a kill is never read as part of a treebank.
    draft = os.path.join(folder, f".{name[:100]}.{os.urandom(4).hex()}.tmp")
    old = os.stat(target) if os.path.exists(target) else None
    if old and not os.access(target, os.W_OK):
        raise PermissionError(0, "it is read-only")
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    try:
        with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if old:
            with suppress(PermissionError, AttributeError):
                os.chown(draft, old.st_uid, old.st_gid)
            os.chmod(draft, mode)
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
