"""Opens files for reading, whether they are compressed or not."""

import io
from collections.abc import Callable
from typing import IO, Any

from arcwise.treebank.formats import compression

_READ_BYTES = 1 << 16


def open_bytes(path: str) -> IO[bytes]:
    """The file's bytes, unpacked if its name says that it is compressed."""
    codec = compression(path)
    if codec is None:
        return open(path, "rb")
    if codec.__name__ == "lzma":
        return io.BufferedReader(_EveryStream(path, codec.LZMADecompressor))
    if codec.__name__ == "bz2":
        return io.BufferedReader(_EveryStream(path, codec.BZ2Decompressor))
    stream: IO[bytes] = codec.open(path, "rb")
    return stream


class _EveryStream(io.RawIOBase):
    """Unpacks a file that may hold several compressed streams, one after another.

    Python's own readers of xz and bzip2 take a later stream that they cannot start for the end of
    the file. They do so when it is damaged, and when padding comes before it, as xz allows.
    """

    def __init__(self, path: str, new_decompressor: Callable[[], Any]) -> None:
        self._file = io.FileIO(path)
        self._new_decompressor = new_decompressor
        self._decompressor = new_decompressor()

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        # If the file could not be opened, there is none.
        if hasattr(self, "_file"):
            self._file.close()
        super().close()

    def readinto(self, buffer: Any) -> int:
        while True:
            packed = b""
            if self._decompressor.eof:
                packed = self._start_of_next_stream()
                if not packed:
                    return 0
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input:
                packed = self._file.read(_READ_BYTES)
                if not packed:
                    raise EOFError("the compressed file is cut short")
            if unpacked := self._decompressor.decompress(packed, len(buffer)):
                buffer[: len(unpacked)] = unpacked
                return len(unpacked)

    def _start_of_next_stream(self) -> bytes:
        """What follows the stream that has ended and any padding, or nothing at the file's end."""
        packed: bytes = self._decompressor.unused_data.lstrip(b"\0")
        while not packed and (more := self._file.read(_READ_BYTES)):
            packed = more.lstrip(b"\0")
        return packed
