"""Replaces files so that no failure loses what they held."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple, Self

from arcwise.treebank.errors import ArcwiseError, unwritable
from arcwise.treebank.formats import compression

# A file's name has room for 255 bytes, and a character may take four.
_NAME_CHARACTERS = 50


def version_on_disk(file: str | int) -> tuple[int, ...] | None:
    """Something that changes when the file does. The file is a path or a descriptor."""
    if not os.path.exists(file):
        return None
    status = os.stat(file)
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def require_writable(path: str) -> None:
    """Raises what writing would, before any work has been done for it."""
    with Replacements() as replacements:
        with replacements.draft(path):
            pass
        replacements.discard(path)


class Replacements:
    """New contents for files, all written in full before any file is replaced.

    A file keeps its mode, owner, group and extended attributes, and every link to it stays one.
    A name such as `x.gz` has it compressed.
    """

    def __init__(self) -> None:
        self._drafts: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                for path in list(self._drafts):
                    self._put_in_place(path)
        finally:
            for path in list(self._drafts):
                self.discard(path)

    def discard(self, path: str) -> None:
        with suppress(KeyError, FileNotFoundError):
            os.remove(self._drafts.pop(path))

    @contextmanager
    def draft(self, path: str) -> Iterator[BinaryIO]:
        """A stream for the file's new contents. A device or a pipe is written at once."""
        with naming_errors(path):
            exists = os.path.exists(path)
            if exists and not os.path.isfile(path):
                with open(path, "wb") as device:
                    yield device
                return
            if exists and not os.access(path, os.W_OK):
                raise PermissionError(0, "it is read-only")

            self._drafts[path] = _draft_name(path)
            # Until it has the old file's permissions, nobody else may read it.
            opener = partial(os.open, mode=0o600 if exists else 0o666)
            with open(self._drafts[path], "xb", opener=opener) as file:
                with _compressing(compression(path), file) as stream:
                    yield stream
                _write_to_disk(file)

    def _put_in_place(self, path: str) -> None:
        draft = self._drafts[path]
        with naming_errors(path):
            if not os.path.exists(path) or _can_stand_in(draft, path):
                os.replace(draft, os.path.realpath(path))
                return

        # Should this stop halfway, the draft is the only whole copy, so it must not be discarded.
        del self._drafts[path]
        try:
            _overwrite(path, draft)
        except KeyboardInterrupt:
            _overwrite(path, draft)
            raise


def _draft_name(path: str) -> str:
    """It is hidden, so that a draft left by a kill is never read as part of a treebank."""
    folder, name = os.path.split(os.path.realpath(path))
    return os.path.join(folder, f".{name[:_NAME_CHARACTERS]}.{os.urandom(4).hex()}.tmp")


def _compressing(codec: ModuleType | None, file: BinaryIO) -> Any:
    if codec is None:
        return nullcontext(file)
    if codec.__name__ == "gzip":
        # By default it would record the draft's name and the time.
        return codec.GzipFile("", "wb", 6, file, mtime=0)
    return codec.open(file, "wb")


def _write_to_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


class _Attributes(NamedTuple):
    """All that a file has besides its name and contents."""

    owner: int
    group: int
    mode: int
    extended: dict[str, bytes]

    @classmethod
    def of(cls, path: str) -> "_Attributes":
        status = os.stat(path)
        extended = {}
        # Python reads them only on Linux, and not every file system has them.
        with suppress(AttributeError, OSError):
            extended = {name: os.getxattr(path, name) for name in os.listxattr(path)}
        return cls(status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode), extended)

    def give_to(self, path: str) -> None:
        present = _Attributes.of(path)
        if (present.owner, present.group) != (self.owner, self.group):
            os.chown(path, self.owner, self.group)
        for name, value in self.extended.items() - present.extended.items():
            os.setxattr(path, name, value)
        os.chmod(path, self.mode)


def _can_stand_in(draft: str, path: str) -> bool:
    """Makes the draft as like the file as it may, and says whether renaming it loses nothing."""
    if os.stat(path).st_nlink > 1:
        return False
    attributes = _Attributes.of(path)
    # For one thing, only root may give a file to another user.
    with suppress(OSError):
        attributes.give_to(draft)
    return _Attributes.of(draft) == attributes


def _overwrite(path: str, draft: str) -> None:
    """Copies the draft into the file itself, and removes the draft if that succeeds."""
    import shutil

    try:
        with open(draft, "rb") as new, open(path, "r+b") as file:
            shutil.copyfileobj(new, file)
            file.truncate()
            _write_to_disk(file)
    except OSError as error:
        raise ArcwiseError(f"{unwritable(path, error)}; its new contents are in {draft}") from None
    os.remove(draft)


@contextmanager
def naming_errors(name: str) -> Iterator[None]:
    """Says which output an error of the system is about."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise unwritable(name, error) from None
