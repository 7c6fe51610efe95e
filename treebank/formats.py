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
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")
# Files in gzip, xz, Zstandard and zip format start with these.
_ARCHIVE_SIGNATURES = (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"PK\3\4")
# The comment by which an example says what it shows of a rule.
EXAMPLE_CLAIM = re.compile(r"^#\s*(fails|passes|changes|keeps)\s*=(.*)$", re.MULTILINE)
_BARE_SENT_ID = re.compile(r"sent_id(?:\s*:\s*|\s+)([^\s=]+)")
_DECLARATION = re.compile(rb"#[ \t]*global\.columns[ \t]*=([^\r\n]*)")


def format_suffix(name: str) -> str:
    """The suffix that names a file's format: `.conllu` for `a.conllu.gz`."""
    path = PurePath(name.lower())
    if path.suffix in COMPRESSIONS:
        path = path.with_suffix("")
    return path.suffix


def compression(name: str) -> ModuleType | None:
    """The module whose `open` reads and writes such a file, if its name says it is compressed."""
    module = COMPRESSIONS.get(PurePath(name.lower()).suffix)
    return import_module(module) if module else None


def declared_columns(line: bytes) -> tuple[str, ...] | None:
    """The columns that a `# global.columns` line names, or None for any other line."""
    found = _DECLARATION.match(line)
    if not found:
        return None
    return tuple(found[1].decode(errors="replace").lower().split())


def declaration(columns: tuple[str, ...], file: str = "") -> bytes:
    """The first line that a file of this name with these columns needs, if any."""
    if columns != CUPT and columns == _columns_by_suffix(file):
        return b""
    return columns_line(columns)


def columns_line(columns: tuple[str, ...]) -> bytes:
    return f"# global.columns = {' '.join(columns).upper()}\n".encode()


def bare_sent_id(comment: str) -> str | None:
    """The id in `sent_id dev-s7`, as version 1 of UD wrote it, or in `sent_id: dev-s7`."""
    found = _BARE_SENT_ID.fullmatch(comment)
    return found[1] if found else None


def attribute_name(column: str) -> str:
    """What formulas call a column: `PARSEME:MWE` is `parseme_mwe`."""
    return re.sub(r"\W", "_", column.lower())


def columns_of(name: str, beginning: bytes, input_format: str | None) -> tuple[str, ...]:
    """A file's columns: as its first line declares, else as asked, else by its name."""
    _require_plain_text(name, beginning)
    declared = declared_columns(beginning.removeprefix(BOM).lstrip())
    if declared is None:
        if input_format:
            return FORMATS[input_format]
        return _columns_by_suffix(name)
    has_repeats = len(set(map(attribute_name, declared))) < len(declared)
    if len(declared) < 2 or has_repeats:
        raise ReadError(name, 1, "global.columns must name two or more columns, each once")
    return declared


def _columns_by_suffix(name: str) -> tuple[str, ...]:
    return SUFFIXES.get(format_suffix(name), CONLLU)


def _require_plain_text(name: str, beginning: bytes) -> None:
    if beginning.startswith(_ARCHIVE_SIGNATURES):
        cause = f"this is compressed or an archive; unpack it, or name it {', '.join(COMPRESSIONS)}"
        raise ReadError(name, None, cause)
    if b"\0" in beginning[:8] or beginning.startswith(_UTF16_BOMS):
        raise ReadError(name, 1, "not UTF-8 text: it is UTF-16 or binary; save it as UTF-8")
    text = beginning.rstrip()
    if b"\r" in text and b"\n" not in text:
        raise ReadError(name, 1, "lines end in a bare carriage return; save it with LF or CRLF")
