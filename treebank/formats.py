"""The column layouts of CoNLL-U, CoNLL-U Plus and CoNLL-X."""

import re
import sys
from importlib import import_module
from pathlib import PurePath
from types import ModuleType

from arcwise.treebank.errors import ReadError

CONLLU = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
CONLLX = (*CONLLU[:8], "phead", "pdeprel")
CUPT = (*CONLLU, "parseme:mwe")

FORMATS = {"conllu": CONLLU, "conllx": CONLLX, "cupt": CUPT}
# CoNLL-U Plus names its own columns, and Brown format is text of `word/TAG` items.
PLUS = "conllup"
BROWN = "brown"
OUTPUT_FORMATS = (*FORMATS, PLUS)
SUFFIXES = {
    ".conllu": CONLLU,
    ".conllup": CONLLU,
    ".cupt": CUPT,
    ".conll": CONLLX,
    ".conllx": CONLLX,
}
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
COMPRESSIONS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2", ".zst": _ZSTD}


BOM = b"\xef\xbb\xbf"
_DECLARATION = re.compile(rb"#[ \t]*global\.columns[ \t]*=([^\r\n]*)")


def format_suffix(name: str) -> str:
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix in COMPRESSIONS else path).suffix


def compression(name: str) -> ModuleType | None:
    """The module whose `open` reads and writes such a file, if its name says it is compressed."""
    module = COMPRESSIONS.get(PurePath(name.lower()).suffix)
    return import_module(module) if module else None


def declared_columns(line: bytes) -> tuple[str, ...] | None:
    declaration = _DECLARATION.match(line)
    return tuple(declaration[1].decode(errors="replace").lower().split()) if declaration else None


def declaration(columns: tuple[str, ...], file: str = "") -> bytes:
    """The first line that a file of this name with these columns needs, if any."""
    if columns != CUPT and columns == SUFFIXES.get(format_suffix(file), CONLLU):
        return b""
    return columns_line(columns)


def columns_line(columns: tuple[str, ...]) -> bytes:
    return f"# global.columns = {' '.join(columns).upper()}\n".encode()


def attribute_name(column: str) -> str:
    """What formulas call a column: `PARSEME:MWE` is `parseme_mwe`."""
    return re.sub(r"\W", "_", column.lower())


def columns_of(name: str, beginning: bytes, input_format: str | None) -> tuple[str, ...]:
    """A file's columns: as its first line declares, else as asked, else by its name."""
    if beginning.startswith((b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"PK\3\4")):
        cause = f"this is compressed or an archive; unpack it, or name it {', '.join(COMPRESSIONS)}"
        raise ReadError(name, None, cause)
    if b"\0" in beginning[:8] or beginning.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise ReadError(name, 1, "not UTF-8 text: it is UTF-16 or binary; save it as UTF-8")
    if b"\r" in beginning.rstrip() and b"\n" not in beginning.rstrip():
        raise ReadError(name, 1, "lines end in a bare carriage return; save it with LF or CRLF")
    declared = declared_columns(beginning.removeprefix(BOM).lstrip())
    if declared is None:
        return FORMATS[input_format] if input_format else SUFFIXES.get(format_suffix(name), CONLLU)
    if len(declared) < 2 or len(set(map(attribute_name, declared))) < len(declared):
        raise ReadError(name, 1, "global.columns must name two or more columns, each once")
    return declared
