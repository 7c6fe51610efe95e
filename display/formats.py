"""The names of the output formats, and the endings that stand for them."""

from collections.abc import Collection

from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import SUFFIXES, format_suffix

TEXT = "text"
TABLES = ("tsv", "csv", "json", "jsonl")
DRAWINGS = ("tree", "svg", "tikz", "html")
MATCH_FORMATS = (TEXT, *TABLES, "conllu", *DRAWINGS)
# A table of frequencies or of keyness can be written in these.
STUDY_FORMATS = (TEXT, *TABLES, "html", "svg")
REPORT_FORMATS = (TEXT, "concise", "json", "github", "sarif", "junit", "html")
# Tagged text for machine translation.
TAGGED_TEXTS = ("factors", "joined")
TAGGING_FORMATS = ("cupt", *TAGGED_TEXTS, *TABLES)

_BY_ENDING = {".xml": "junit", ".htm": "html", ".tex": "tikz"}
# A file with one of these endings must not get plain text.
_NOT_TEXT = ("conllu", *TABLES, "html", "svg", "png", "pdf", "xlsx", "xls", "ods", "parquet")


def format_named_by(file: str, formats: Collection[str]) -> str:
    """The one of these formats that a file's ending asks for, or else `text`."""
    suffix = format_suffix(file)
    name = "conllu" if suffix in SUFFIXES else _BY_ENDING.get(suffix, suffix[1:])
    if name in formats:
        return name
    if name in _NOT_TEXT:
        raise ArcwiseError(f"this cannot be written as {suffix}; choose another ending or format")
    return TEXT


def require_format(name: str, formats: Collection[str]) -> None:
    if name not in formats:
        raise ArcwiseError(f"unknown format {name!r}: use one of {', '.join(formats)}")
