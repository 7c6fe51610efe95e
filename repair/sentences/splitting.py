"""Makes several sentences of one. `cuts.py` has already found that this can be done."""

from collections.abc import Sequence
from itertools import pairwise

from arcwise.repair import comments, enhanced, fields, numbering
from arcwise.repair.annotation.boundaries import PARAGRAPH_START
from arcwise.repair.annotation.lineage import Lineage
from arcwise.repair.annotation.mwe_codes import MweCodes
from arcwise.repair.annotation.spacing import Spacing
from arcwise.repair.draft import Draft
from arcwise.repair.rows import Layout, Row
from arcwise.repair.sentences.cuts import cut_places
from arcwise.treebank.column import ABSENT


def split_sentence(text: str, layout: Layout, first_words: Sequence[str]) -> list[str]:
    """The parts, each with the `sent_id` of the whole. They begin at the words with these IDs."""
    draft = Draft(text, layout)
    tokenisation = draft.tokenisation()
    nodes = tokenisation.nodes
    old_heads = {node.id: draft.get(node, "head") for node in nodes if node.is_word}
    spacing = Spacing(draft, tokenisation.surface())
    expressions = MweCodes(draft, draft.original_rows())
    all_tokens = set(tokenisation.surface())
    all_comments = draft.comments

    parts = []
    for start, stop in pairwise([0, *cut_places(draft, first_words), len(nodes)]):
        part = nodes[start:stop]
        rows = tokenisation.lines_of(part)
        surface = [row for row in rows if row in all_tokens]
        draft.comments = all_comments
        if start:
            _open_later_part(draft, surface[0])
        spacing.respell_text(surface)
        root = _rehang(draft, [node for node in part if node.is_word], old_heads)
        enhanced.confine_to(draft, part, root)
        expressions.finish(rows)
        tokens = {word: tokenisation.tokens[word] for word in part if word in tokenisation.tokens}
        numbering.renumber(draft, rows, tokens, Lineage(part))
        parts.append(draft.text_of(rows, is_first=not start, is_last=stop == len(nodes)))
    return parts


def _open_later_part(draft: Draft, first_token: Row) -> None:
    """Leaves the draft with the comments that are as true of a later part as of the first."""
    draft.comments = list(filter(_holds_throughout, draft.comments))
    if draft.item(first_token, PARAGRAPH_START) == "Yes":
        draft.put_item(first_token, PARAGRAPH_START, "")
        draft.comments.insert(0, f"# {comments.NEW_PARAGRAPH}{draft.line_end}")


def _holds_throughout(comment: str) -> bool:
    key, value = comments.key_and_value(comment)
    if key == comments.SENT_ID:
        return True
    is_of_the_whole = key in comments.IDENTIFIERS or comments.renders_text(key)
    return bool(value) and not is_of_the_whole and not comments.opens_section(key)


def _rehang(draft: Draft, words: Sequence[Row], old_heads: dict[str, str]) -> Row:
    """Gives a new head to each word whose own is in another part, and returns the part's root.

    Such a word goes under its nearest ancestor in the part. Of those that have none, the highest
    is the root, and the others go under it.
    """
    ids = {word.id for word in words}
    roots = [word for word in words if old_heads[word.id] == "0"]
    depths: dict[Row, int] = {}
    for word in words:
        head = old_heads[word.id]
        if head in ids or head not in old_heads:
            continue
        ancestors = _ancestors(word.id, old_heads)
        nearest = next((ancestor for ancestor in ancestors if ancestor in ids), None)
        if nearest:
            draft.attach(word, nearest, None)
        else:
            depths[word] = len(ancestors)
    if depths and not roots:
        roots = [min(depths, key=lambda word: (draft.get(word, "upos") == "PUNCT", depths[word]))]
        draft.attach(roots[0], "0", "root")
        if draft.get(roots[0], "deps") != ABSENT:
            arcs = [*draft.enhanced_arcs(roots[0]), ("0", "root")]
            draft.put(roots[0], "deps", fields.deps_of(arcs))
    for word in depths:
        if word is not roots[0]:
            draft.attach(word, roots[0].id, None)
    return roots[0] if roots else words[0]


def _ancestors(word: str, heads: dict[str, str]) -> list[str]:
    """The words above this one, from its head up. In a cycle, each comes once."""
    route = {word: None}
    head = heads[word]
    while head in heads and head not in route:
        route[head] = None
        head = heads[head]
    return list(route)[1:]
