"""A disposable store of bytes on disk. Every failure counts as a miss.

Entries are named by a hash of the content they were made from, so none can be stale, and carry a
checksum, so damage shows. Each is written under another name and then renamed.
"""

import os
import threading
from contextlib import suppress

import xxhash

DEFAULT_MEGABYTES = 1024
_SUFFIX = ".arcwise"


def digest(*parts: bytes | memoryview) -> str:
    hasher = xxhash.xxh3_128()
    for part in parts:
        hasher.update(part)
    return hasher.hexdigest()


def user_folder() -> str:
    import platformdirs

    return os.environ.get("ARCWISE_CACHE_DIR") or platformdirs.user_cache_dir("arcwise")


class Cache:
    def __init__(self, folder: str, megabytes: int = DEFAULT_MEGABYTES) -> None:
        self.folder = folder
        self.capacity = megabytes << 20
        self._room: int | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return Cache, (self.folder, self.capacity >> 20)

    def get(self, key: str) -> memoryview | None:
        with suppress(OSError):
            with open(self._path(key), "rb") as stream:
                entry = memoryview(stream.read())
            if entry[:32] == digest(key.encode(), entry[32:]).encode():
                with suppress(OSError):
                    os.utime(self._path(key))
                return entry[32:]
        return None

    def put(self, key: str, data: bytes) -> None:
        draft = self._path(f"{key}.{os.getpid()}.{threading.get_ident()}")
        with suppress(OSError):
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            if self._make_room(len(data) + 32):
                # Entries hold the words of a corpus, which may be private.
                with open(
                    draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)
                ) as out:
                    out.writelines([digest(key.encode(), data).encode(), data])
                os.replace(draft, self._path(key))

    def _path(self, key: str) -> str:
        return os.path.join(self.folder, digest(key.encode()) + _SUFFIX)

    def _make_room(self, size: int) -> bool:
        if size > self.capacity:
            return False
        with self._lock:
            if self._room is None or self._room < size:
                self._room = self._evict(size)
            self._room -= size
        return True

    def _evict(self, size: int) -> int:
        """Remove the least recently used entries if `size` does not fit. Returns the room left."""
        entries = []
        for entry in os.scandir(self.folder):
            if entry.name.endswith(_SUFFIX):
                with suppress(OSError):
                    entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
        room = self.capacity - sum(entry[1] for entry in entries)
        # Freeing more than is needed makes these scans rare.
        wanted = size if room >= size else size + self.capacity // 8
        for _, freed, path in sorted(entries):
            if room >= wanted:
                break
            with suppress(FileNotFoundError):
                os.remove(path)
            room += freed
        return room
