"""Tag tables: for each tag of a tagged text, its UPOS and what it does to sentences."""

from arcwise.treebank.column import ABSENT
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.reading.brown import Boundary, Meaning, Tagset
from arcwise.treebank.reading.tables import Lookup, read_table
from arcwise.treebank.spelling import did_you_mean
from arcwise.treebank.universal import TAGS


def read_tagset(path: str, name: str = "") -> Tagset:
    """`name` is what messages call the table, if not its path."""
    meanings: dict[str, Meaning] = {}
    for tag, *cells in read_table(path):
        meaning = _meaning(path, tag, cells)
        if meanings.setdefault(tag, meaning) != meaning:
            raise ReadError(path, None, f"the tag {tag} has two rows that disagree")
    # The catch-all comes last, so that a tag in the wrong case still finds its own row.
    keys = [tag for tag in meanings if tag != "*"]
    exact = Lookup([cell for tag in keys for cell in (tag, tag)])
    caseless = Lookup([cell for tag in keys for cell in (tag.lower(), tag)])

    def meaning_of(tag: str) -> Meaning:
        key = exact(tag) or caseless(tag.lower()) or "*"
        if key not in meanings:
            raise ArcwiseError(f"the tag {tag} is not in the table {name or path}")
        return meanings[key]

    return Tagset(meaning_of, all(m.boundary is not Boundary.END for m in meanings.values()))


def _meaning(path: str, tag: str, cells: list[str]) -> Meaning:
    upos, boundary = [*cells, ""][:2]
    if upos not in (*TAGS, ABSENT):
        cause = f"the row of {tag}: {upos!r} is not a UD tag{did_you_mean(upos, TAGS)}"
        raise ReadError(path, None, cause)
    if boundary not in list(Boundary):
        cause = f"the row of {tag}: the third cell is start, end or close, not {boundary!r}"
        raise ReadError(path, None, cause)
    return Meaning(upos, Boundary(boundary))
