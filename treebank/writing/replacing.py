"""Replaces files so that no failure loses what they held."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from types import ModuleType
from typing import Any, BinaryIO, Self

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import compression


def version_on_disk(path: str) -> tuple[int, ...] | None:
    """Something that changes when the file does."""
    status = os.stat(path) if os.path.exists(path) else None
    return (
        (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else None
    )


class Replacements:
    """New contents for files, all written in full before any file is replaced.

    A file keeps its mode and owner, and a symbolic link stays a link to it. A name such as `x.gz`
    has it compressed.
    """

    def __init__(self) -> None:
        self._drafts: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            for path, draft in () if failure else self._drafts.items():
                with _naming_errors(path):
                    os.replace(draft, os.path.realpath(path))
        finally:
            for path in list(self._drafts):
                self.discard(path)

    def discard(self, path: str) -> None:
        with suppress(FileNotFoundError):
            os.remove(self._drafts.pop(path))

    @contextmanager
    def draft(self, path: str) -> Iterator[BinaryIO]:
        with _naming_errors(path):
            if os.path.exists(path) and not os.path.isfile(path):
                with open(path, "wb") as device:
                    yield device
                return
            old = os.stat(path) if os.path.exists(path) else None
            if old and not os.access(path, os.W_OK):
                raise PermissionError(0, "it is read-only")
            folder, name = os.path.split(os.path.realpath(path))
            # Hidden, so that a draft left by a kill is never read as part of a treebank.
            draft = self._drafts[path] = os.path.join(
                folder, f".{name[:100]}.{os.urandom(4).hex()}.tmp"
            )
            mode = stat.S_IMODE(old.st_mode) if old else 0o666
            codec = compression(path)
            with open(draft, "xb", opener=lambda file, flags: os.open(file, flags, mode)) as file:
                with _compressing(codec, file) as stream:
                    yield stream
                file.flush()
                os.fsync(file.fileno())
            if old:
                with suppress(PermissionError, AttributeError):
                    os.chown(draft, old.st_uid, old.st_gid)
                os.chmod(draft, mode)


def _compressing(codec: ModuleType | None, file: BinaryIO) -> Any:
    if codec and codec.__name__ == "gzip":  # which would record the draft's name and the time
        return codec.GzipFile("", "wb", 6, file, mtime=0)
    return codec.open(file, "wb") if codec else nullcontext(file)


@contextmanager
def _naming_errors(path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ArcwiseError(f"{path}: cannot be written: {error.strerror}") from None
