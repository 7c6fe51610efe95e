"""Makes one sentence of several."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arcwise.repair import comments, fields, numbering
from arcwise.repair.annotation.boundaries import PARAGRAPH_START
from arcwise.repair.annotation.lineage import Lineage
from arcwise.repair.annotation.mwe_codes import MweCodes
from arcwise.repair.annotation.spacing import SPACE_AFTER
from arcwise.repair.rows import PassedOver, Row
from arcwise.treebank import limits
from arcwise.treebank.column import ABSENT

if TYPE_CHECKING:
    from arcwise.repair.draft import Draft

OUTSIDE_DOCUMENT = "its document has no sentence on that side"
_SOURCE_ID = "source_sent_id"


def require_open_start(second: "Draft") -> None:
    """Raises PassedOver if what begins with this sentence cannot begin within one."""
    found = list(map(comments.key_and_value, second.comments))
    if any(key.startswith(comments.NEW_DOCUMENT) for key, _ in found):
        raise PassedOver(OUTSIDE_DOCUMENT)
    for key, _ in found:
        if key.startswith(comments.NEW_PARAGRAPH) and key != comments.NEW_PARAGRAPH:
            raise PassedOver(f"`# {key}` has no place within a sentence")


def joined_sentences(drafts: Sequence["Draft"], relations: Sequence[str]) -> str:
    """One sentence, in which the root of each later one hangs from the first by its relation."""
    first, *others = drafts
    if sum(len(draft.nodes()) for draft in drafts) > limits.SENTENCE_WORDS:
        raise PassedOver(f"a sentence would pass the limit of {limits.SENTENCE_WORDS:,} words")
    _join_texts(drafts)
    root = next(iter(_roots(first)), None)
    root_id = root.id if root else None
    rows = first.original_rows()
    last_id = first.nodes()[-1].id
    expression_count = MweCodes(first, rows).count
    lines = []
    for draft, relation in zip(others, relations, strict=True):
        require_open_start(draft)
        _take_comments(first, draft)
        rows = draft.original_rows()
        expressions = MweCodes(draft, rows)
        expressions.shift(rows, expression_count)
        expression_count += expressions.count
        tokens = draft.tokenisation().tokens
        numbering.renumber(draft, rows, tokens, Lineage(draft.nodes()), after=last_id)
        last_id = draft.get(draft.nodes()[-1], "id")
        if root_id:
            _hang_from(draft, root_id, relation)
        elif roots := _roots(draft):
            root_id = draft.get(roots[0], "id")
        lines += draft.lines_of(rows)
    return "\n".join([first.text_of(first.original_rows()), *lines])


def _roots(draft: "Draft") -> list[Row]:
    return [word for word in draft.words() if draft.get(word, "head") == "0"]


def _hang_from(draft: "Draft", head: str, relation: str) -> None:
    """All that hung from the artificial root, in either layer, now hangs from this head."""
    for word in _roots(draft):
        draft.put(word, "head", head)
        draft.put(word, "deprel", relation)
    for node in draft.nodes():
        if draft.get(node, "phead") == "0":
            draft.put(node, "phead", head)
            draft.put(node, "pdeprel", relation)
        if draft.get(node, "deps") != ABSENT:
            arcs = [(head, relation) if arc[0] == "0" else arc for arc in draft.enhanced_arcs(node)]
            draft.put(node, "deps", fields.deps_of(arcs))


def _join_texts(drafts: Sequence["Draft"]) -> None:
    """If any of the sentences has a text, the first gets that of them all."""
    if all(draft.comment(comments.TEXT) is None for draft in drafts):
        return
    parts = []
    for draft in drafts:
        tokens = draft.tokenisation().surface()
        text = draft.comment(comments.TEXT)
        if text:
            parts += [text, _gap_after(draft, tokens[-1])]
            continue
        for token in tokens:
            parts += [draft.get(token, "form"), _gap_after(draft, token)]
    drafts[0].set_comment(comments.TEXT, "".join(parts[:-1]).replace("\t", " "))


def _gap_after(draft: "Draft", token: Row) -> str:
    return "" if draft.item(token, SPACE_AFTER) == "No" else " "


def _take_comments(first: "Draft", later: "Draft") -> None:
    """The first sentence gains what the later one's comments say, but for its ids and its text."""
    known = set(map(comments.key_and_value, first.comments))
    for line in later.comments:
        key, value = comments.key_and_value(line)
        if not line.strip() or key in (*comments.IDENTIFIERS, _SOURCE_ID, comments.TEXT):
            continue
        if key == comments.NEW_PARAGRAPH:
            later.put_item(later.tokenisation().surface()[0], PARAGRAPH_START, "Yes")
        elif comments.renders_text(key) and value and (so_far := first.comment(key)):
            first.set_comment(key, f"{so_far} {value}".replace("\t", " "))
        elif (key, value) not in known:
            first.comments = [*first.comments, line]
