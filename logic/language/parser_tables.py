"""A parser's tables as JSON, for the cache.

Lark's own `save` writes a pickle, and loading one runs whatever its author likes.
"""

import json
from typing import Any

from lark import Lark
from lark.grammar import Rule
from lark.lexer import TerminalDef


def tables_of(parser: Lark) -> bytes:
    """The same data as Lark's own exporter, `lark.tools.serialize`, writes."""
    data, memo = parser.memo_serialize([TerminalDef, Rule])
    return json.dumps({"data": data, "memo": memo}, separators=(",", ":")).encode()


def parser_from(tables: bytes) -> Lark | None:
    """The parser that `tables_of` was given, or None if these bytes are no such tables."""
    try:
        saved = json.loads(tables)
        table = saved["data"]["parser"]["parser"]
        table["states"] = _by_number(table["states"])
        saved["memo"] = _by_number(saved["memo"])
        # Given a dictionary in place of a file, Lark unpickles nothing.
        return Lark.load(dict(saved))
    except Exception:  # Lark does not check tables, so wrong ones can raise anything.
        return None


def _by_number(mapping: dict[str, Any]) -> dict[int, Any]:
    """JSON has turned the keys into text."""
    return {int(key): value for key, value in mapping.items()}
