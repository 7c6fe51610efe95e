"""The column layouts of CoNLL-U, CoNLL-U Plus and CoNLL-X."""

import re
from pathlib import PurePath

from arcwise.treebank.errors import ReadError

CONLLU = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
CONLLX = (*CONLLU[:8], "phead", "pdeprel")
CUPT = (*CONLLU, "parseme:mwe")

FORMATS = {"conllu": CONLLU, "conllx": CONLLX, "cupt": CUPT}
SUFFIXES = {
    ".conllu": CONLLU,
    ".conllup": CONLLU,
    ".cupt": CUPT,
    ".conll": CONLLX,
    ".conllx": CONLLX,
}
COMPRESSIONS = (".gz", ".xz", ".zst", ".bz2")

BOM = b"\xef\xbb\xbf"
_DECLARATION = re.compile(rb"#[ \t]*global\.columns[ \t]*=([^\r\n]*)")


def format_suffix(name: str) -> str:
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix in COMPRESSIONS else path).suffix


def declared_columns(line: bytes) -> tuple[str, ...] | None:
    declaration = _DECLARATION.match(line)
    return tuple(declaration[1].decode(errors="replace").lower().split()) if declaration else None


def declaration(columns: tuple[str, ...]) -> bytes:
    """The first line that a file with these columns needs, if any."""
    if columns in (CONLLU, CONLLX):
        return b""
    return f"# global.columns = {' '.join(columns).upper()}\n".encode()


def attribute_name(column: str) -> str:
    """What formulas call a column: `PARSEME:MWE` is `parseme_mwe`."""
    return re.sub(r"\W", "_", column.lower())


def columns_of(name: str, beginning: bytes, input_format: str | None) -> tuple[str, ...]:
    """A file's columns: as its first line declares, else as asked, else by its name."""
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
