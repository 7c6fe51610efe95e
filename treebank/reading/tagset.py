"""Tag tables: for each tag of a tagged text, its UPOS and what it does to sentences."""

from arcwise.treebank.column import ABSENT
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.reading.brown import Boundary, Meaning, Tagset
from arcwise.treebank.reading.tables import Lookup, read_table
from arcwise.treebank.spelling import did_you_mean
from arcwise.treebank.universal import TAGS

_CATCH_ALL = "*"


def read_tagset(path: str, name: str = "") -> Tagset:
    """Reads a tag table. `name` is what messages call it, if not its path."""
    meanings: dict[str, Meaning] = {}
    for tag, *cells in read_table(path):
        # A comment may start with a tab too.
        if tag == "#" and cells[0] not in (*TAGS, ABSENT):
            continue
        meaning = _meaning(path, tag, cells)
        if meanings.setdefault(tag, meaning) != meaning:
            raise ReadError(path, None, f"the tag {tag} has two rows that disagree")
    # The catch-all comes last, so that a tag in the wrong case still finds its own row.
    exact_cells = []
    caseless_cells = []
    for tag in meanings:
        if tag != _CATCH_ALL:
            exact_cells += [tag, tag]
            caseless_cells += [tag.lower(), tag]
    exact = Lookup(exact_cells)
    caseless = Lookup(caseless_cells)

    def meaning_of(tag: str) -> Meaning:
        key = exact(tag) or caseless(tag.lower()) or _CATCH_ALL
        if key not in meanings:
            raise ArcwiseError(f"the tag {tag} is not in the table {name or path}")
        return meanings[key]

    has_end_tag = any(meaning.boundary is Boundary.END for meaning in meanings.values())
    return Tagset(meaning_of, lines_are_sentences=not has_end_tag)


def _meaning(path: str, tag: str, cells: list[str]) -> Meaning:
    upos = cells[0]
    boundary = cells[1] if len(cells) > 1 else ""
    if upos not in (*TAGS, ABSENT):
        cause = f"the row of {tag}: {upos!r} is not a UD tag{did_you_mean(upos, TAGS)}"
        raise ReadError(path, None, cause)
    if boundary not in list(Boundary):
        cause = f"the row of {tag}: the third cell is start, end or close, not {boundary!r}"
        raise ReadError(path, None, cause)
    return Meaning(upos, Boundary(boundary))
