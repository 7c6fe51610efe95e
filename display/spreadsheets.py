"""Keeps a spreadsheet from running a cell as a formula, by putting an apostrophe before it."""

import re

# A lone sign is no formula. A cell that looks guarded already is guarded again, so that reading can
# always take one apostrophe away. Python and Polars both understand this pattern.
NEEDS_GUARD = r"^([\t\r]|\s*[=+\-@][\s\S]|'+[=+\-@])"
_NEEDS_GUARD = re.compile(NEEDS_GUARD)
_GUARD = re.compile(r"^'(?='*[=+\-@])")


def guarded(cell: str) -> str:
    return f"'{cell}" if _NEEDS_GUARD.match(cell) else cell


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell) if cell.startswith("'") else cell
