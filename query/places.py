"""Finds the word or the sentence at a place: `SENT_ID:WORD`, `SENT_ID` or `FILE:LINE`."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from arcwise.logic.language.syntax import TRUE
from arcwise.query.hits import Hits, Query, detached
from arcwise.treebank.arrays import Ints, where
from arcwise.treebank.column import nfc
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.file_names import shown_name
from arcwise.treebank.shard import Shard

# More digits than any line number has, and few enough for NumPy's integers.
_LINE_DIGITS = 15


class Located(NamedTuple):
    """`at` is in a shard of its own. For a whole sentence it is the first word."""

    at: Hits
    is_whole_sentence: bool = False


def locate(place: str, shard: Shard) -> Located | None:
    """What one shard has at the place. Of several sentences with one id, it gives two."""
    graph = shard.graph
    sentence_ids = shard.attributes.sentence_ids
    name, _, word = nfc(place).rpartition(":")

    sentences = where(sentence_ids.equal_to(name))
    if len(sentences) > 1:
        return Located(_alone(shard, graph.sentence_start[sentences[:2]]))
    if len(sentences) == 1:
        nodes = where((graph.sentence == sentences[0]) & shard.attributes.text("id").equal_to(word))
        if not len(nodes):
            length = graph.sentence_lengths[sentences[0]]
            raise ArcwiseError(f"sentence {name} has no word {word}; it has {length}")
        return Located(_alone(shard, nodes[:1]))

    sentences = where(sentence_ids.equal_to(nfc(place)))
    if len(sentences):
        return Located(_alone(shard, graph.sentence_start[sentences[:2]]), is_whole_sentence=True)

    file = shown_name(name)
    if word.isdecimal() and any(shown_name(piece.file) == file for piece in shard.pieces):
        lines = shard.structure.node_line
        is_there = shard.origins.files(lines).equal_to(file)
        is_there &= shard.origins.line_numbers(lines) == int(word[:_LINE_DIGITS])
        if is_there.any():
            return Located(_alone(shard, where(is_there)))
    return None


def _alone(shard: Shard, nodes: Ints) -> Hits:
    return detached([Hits(Query(TRUE), shard, nodes)])


def only_one(found: Iterable[Located | None], place: str) -> Located:
    """The one thing that all the shards have at the place."""
    candidates = list(islice(filter(None, found), 2))
    places = [place for located in candidates for place in located.at.places]
    if not places:
        raise ArcwiseError(f"there is nothing at {place}; write SENT_ID:WORD, or FILE:LINE")
    if len(places) > 1:
        raise ArcwiseError(
            f"several sentences have that id; use FILE:LINE, as in {places[0]} or {places[1]}"
        )
    return candidates[0]
