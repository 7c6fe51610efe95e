"""Reads small text files whole: rule files, word lists, baselines and models."""

import io
from typing import Any

from arcwise.treebank.errors import ReadError
from arcwise.treebank.reading.compressed import open_bytes


def read_text(path: str) -> str:
    try:
        with io.TextIOWrapper(open_bytes(path), "utf-8-sig") as stream:
            return stream.read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ReadError(path, line, "not UTF-8 text; save the file as UTF-8") from None
    except Exception as error:
        raise unreadable(path, error) from None


def unreadable(file: str, error: Exception) -> ReadError:
    """Each decompressor has its own errors, with no common base."""
    return ReadError(file, None, f"cannot be read: {getattr(error, 'strerror', None) or error}")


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
