"""A table of frequencies or of keyness, in any format."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from arcwise.display.data_formats import encode_frame
from arcwise.display.direction import for_programs
from arcwise.display.formats import STUDY_FORMATS, TEXT, require_format
from arcwise.display.text import encoded

if TYPE_CHECKING:
    from arcwise.query.frequencies import Frequencies
    from arcwise.query.keyness import Keyness


def table_bytes(
    table: "Frequencies | Keyness",
    format: str,
    *,
    title: str = "",
    limit: int | None = None,
) -> Iterator[bytes]:
    """The first `limit` rows, for a file. Only a page or a chart has the title."""
    require_format(format, STUDY_FORMATS)
    if format == TEXT:
        return encoded(map(for_programs, table.lines(limit)))
    if format == "html":
        return encoded([table.to_html(title or table.title, limit)])
    if format == "svg":
        return encoded([table.to_svg(title, limit)])
    frame = table.to_frame()[:limit]
    return encode_frame(frame, format)
