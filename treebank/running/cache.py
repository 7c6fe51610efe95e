"""A disposable store of bytes on disk. Every failure counts as a miss.

Entries are named by a hash of the content they were made from, so none can be stale, and carry a
checksum, so damage shows. Each is written under another name and then renamed.

The folder may be shared, so an entry holds only data, and never a pickle.
"""

import os
import threading
from contextlib import suppress

import xxhash

DEFAULT_MEGABYTES = 1024
_SUFFIX = ".arcwise"
_MEGABYTE = 1 << 20
# An entry starts with a digest, in hexadecimal.
_CHECKSUM_BYTES = 32


def digest(*parts: bytes | memoryview) -> str:
    """A 128-bit hash of the parts, in hexadecimal."""
    hasher = xxhash.xxh3_128()
    for part in parts:
        hasher.update(part)
    return hasher.hexdigest()


def user_folder() -> str:
    import platformdirs

    return os.environ.get("ARCWISE_CACHE_DIR") or platformdirs.user_cache_dir("arcwise")


class Cache:
    """Entries in a folder. When it is full, the least recently used ones are removed."""

    def __init__(self, folder: str, megabytes: int = DEFAULT_MEGABYTES) -> None:
        self.folder = folder
        self.capacity = megabytes * _MEGABYTE
        self._room: int | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return Cache, (self.folder, self.capacity // _MEGABYTE)

    def get(self, key: str) -> memoryview | None:
        """The entry's data, or None if it is missing or damaged."""
        path = self._path(key)
        try:
            with open(path, "rb") as stream:
                entry = memoryview(stream.read())
        except OSError:
            return None
        data = entry[_CHECKSUM_BYTES:]
        if entry[:_CHECKSUM_BYTES] != _checksum(key, data):
            return None
        with suppress(OSError):
            os.utime(path)  # Eviction goes by this time.
        return data

    def put(self, key: str, data: bytes) -> None:
        """Stores the data, if it fits and the folder can be written."""
        # Others may write to the folder, and a link of theirs must not lead the draft elsewhere.
        draft = self._path(os.urandom(16).hex())
        with suppress(OSError):
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            if self._make_room(_CHECKSUM_BYTES + len(data)):
                with open(draft, "xb", opener=_open_private) as stream:
                    stream.writelines([_checksum(key, data), data])
                os.replace(draft, self._path(key))

    def _path(self, key: str) -> str:
        return os.path.join(self.folder, digest(key.encode()) + _SUFFIX)

    def _make_room(self, size: int) -> bool:
        """Sets aside so many bytes. False if the whole cache is smaller than that."""
        if size > self.capacity:
            return False
        with self._lock:
            if self._room is None or self._room < size:
                self._room = self._evict(size)
            self._room -= size
        return True

    def _evict(self, size: int) -> int:
        """Removes the least recently used entries if `size` does not fit. Gives the room left."""
        entries = []
        for entry in os.scandir(self.folder):
            if entry.name.endswith(_SUFFIX):
                with suppress(OSError):
                    status = entry.stat()
                    entries.append((status.st_mtime_ns, status.st_size, entry.path))
        room = self.capacity - sum(entry_size for _, entry_size, _ in entries)
        if room >= size:
            return room
        # Freeing more than is needed makes these scans rare.
        wanted = size + self.capacity // 8
        for _, entry_size, path in sorted(entries):
            if room >= wanted:
                break
            with suppress(FileNotFoundError):
                os.remove(path)
            room += entry_size
        return room


def _checksum(key: str, data: bytes | memoryview) -> bytes:
    return digest(key.encode(), data).encode()


def _open_private(path: str, flags: int) -> int:
    """Only the owner may read an entry, since the words of a corpus may be private."""
    return os.open(path, flags, 0o600)
