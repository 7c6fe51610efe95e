"""Matches as a treebank: their sentences, each still in its own document and paragraph."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arcwise.query.hits import Hits
from arcwise.treebank.formats import BOM, declaration
from arcwise.treebank.origin import ENTITY_DECLARATION, Origin
from arcwise.treebank.reading.sources import Piece, require_alike

_OPENING_COMMENT = re.compile(rb"^# ?(newdoc|newpar|global\.Entity)", re.MULTILINE)


class Extract(NamedTuple):
    """A shard's sentences. What has to stand before the first depends on the shard before.

    Attributes:
        piece: Each sentence with a match, once.
        first_sentence: The text of the first.
        first: The sections that the first is in.
        last: The sections that the last is in.
    """

    piece: Piece
    first_sentence: bytes
    first: Origin
    last: Origin


def extract(hits: Hits) -> Extract | None:
    """The sentences as they were written, with the comments that open their sections."""
    shard = hits.shard
    texts = [text.removeprefix(BOM) for text in shard.sentence_bytes(hits.sentences)]
    if not texts:
        return None
    places = shard.origins.with_own_comments(hits.sentences)
    parts = []
    previous = places[0]
    for text, place in zip(texts, places, strict=True):
        parts += [_missing_comments(previous, place, text), text, _line_end(text)]
        previous = place
    data = b"".join(parts)
    piece = Piece(shard.pieces[0].file, shard.columns, 0, len(data), data)
    return Extract(piece, texts[0], places[0], places[-1])


def join_extracts(extracts: Iterable[Extract | None], file_name: str = "") -> Iterator[bytes]:
    """One file of all the parts. Its name decides whether it has to declare its columns."""
    previous = None
    for part in filter(None, extracts):
        if previous is None:
            yield declaration(part.piece.columns, file_name)
            before = Origin("")
        else:
            require_alike(previous.piece, part.piece)
            before = previous.last
        yield _missing_comments(before, part.first, part.first_sentence)
        yield part.piece.data or b""
        previous = part


def _missing_comments(before: Origin, place: Origin, sentence: bytes) -> bytes:
    """The comments that lead from one sentence's sections to the next's, if that lacks them."""
    opens_document = _document(place) != _document(before)
    # A new document closes the paragraph that was open.
    opens_paragraph = place.par != (None if opens_document else before.par)
    declares_entities = place.entity_fields not in (None, before.entity_fields)
    if not (opens_document or opens_paragraph or declares_entities):
        return b""

    own = _OPENING_COMMENT.findall(sentence)
    comments = []
    if opens_document and b"newdoc" not in own:
        comments.append(_opening("newdoc", place.doc))
    if declares_entities and ENTITY_DECLARATION.encode() not in own:
        comments.append(f"# {ENTITY_DECLARATION} = {place.entity_fields}")
    if opens_paragraph and b"newpar" not in own and b"newdoc" not in own:
        comments.append(_opening("newpar", place.par))
    return b"".join(comment.encode() + _line_end(sentence) for comment in comments)


def _document(place: Origin) -> tuple[str, int] | None:
    """What tells a document from the others, even if it has no id."""
    return (place.file, place.documents) if place.documents else None


def _opening(keyword: str, section_id: str | None) -> str:
    return f"# {keyword}" if section_id is None else f"# {keyword} id = {section_id}"


def _line_end(sentence: bytes) -> bytes:
    return b"\r\n" if sentence.endswith(b"\r\n") else b"\n"
