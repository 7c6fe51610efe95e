"""What each action does to a draft."""

from collections.abc import Callable, Sequence

from arcwise.logic.language.rules import Action
from arcwise.repair import fields
from arcwise.repair.draft import Draft, PassedOver, Row
from arcwise.repair.tokenisation import Reshaped
from arcwise.treebank.column import ABSENT

# The artificial root, where an action allows it.
ROOT_ROW = Row("0", 0)
_ON_THE_SURFACE = ("form", "misc.SpaceAfter", "misc")

Rows = Sequence[Row]
Texts = Sequence[str]


def _attach(draft: Draft, _: Action, rows: Rows, texts: Texts) -> None:
    draft.hang(rows[0], rows[1].id, texts[0] if texts else "root" if rows[1] is ROOT_ROW else None)


def _promote(draft: Draft, _: Action, rows: Rows, texts: Texts) -> None:
    (word,) = rows
    head = draft.find(draft.get(word, "head"))
    if head and head is not word:
        relation = texts[0] if texts else draft.get(word, "deprel")
        draft.hang(word, draft.get(head, "head"), draft.get(head, "deprel"))
        draft.hang(head, word.id, relation)


def _move(draft: Draft, _: Action, rows: Rows, texts: Texts) -> None:
    """After its two words come those that the path reached. The new head itself stays put."""
    for word in rows[2:]:
        if word is not rows[1]:
            draft.hang(word, rows[1].id, texts[0] if texts else None)


def _set(draft: Draft, action: Action, rows: Rows, texts: Texts) -> None:
    key = action.detail
    (row,) = rows
    if key == "deprel":
        draft.hang(row, None, texts[0].strip(" ") or ABSENT)
    elif key.startswith("sent."):
        draft.set_comment("sent_id" if key == "sent.id" else key.removeprefix("sent."), texts[0])
    elif key.startswith("token."):
        if token := Reshaped.of(draft).tokens.get(row):
            draft.set(token, key.removeprefix("token."), texts[0])
    else:
        if key in _ON_THE_SURFACE:
            Reshaped.of(draft)  # so that the text follows
        draft.set(row, key, texts[0])


def _link(draft: Draft, _: Action, rows: Rows, texts: Texts) -> None:
    draft.relink(rows[0], [*fields.arcs(draft.get(rows[0], "deps")), (rows[1].id, texts[0])])


def _unlink(draft: Draft, _: Action, rows: Rows, texts: Texts) -> None:
    arcs = fields.arcs(draft.get(rows[0], "deps"))
    draft.relink(
        rows[0],
        [(h, label) for h, label in arcs if h != rows[1].id or (texts and label != texts[0])],
    )


def _skip(_: Draft, __: Action, rows: Rows, texts: Texts) -> None:
    """The condition is a path from the match to itself, which gives a second row if it holds."""
    if rows[1:]:
        raise PassedOver(texts[0])


VERBS: dict[str, Callable[[Draft, Action, Rows, Texts], Row | None]] = {
    "attach": _attach,
    "promote": _promote,
    "move": _move,
    "set": _set,
    "link": _link,
    "unlink": _unlink,
    "skip": _skip,
    "insert": lambda draft, action, rows, _: Reshaped.of(draft).insert(action.detail, rows[0]),
    "insert_empty": lambda draft, action, rows, _: Reshaped.of(draft).insert(
        action.detail, rows[0], empty=True
    ),
    "place": lambda draft, action, rows, _: Reshaped.of(draft).place(
        rows[0], action.detail, rows[1]
    ),
    "delete": lambda draft, _, rows, __: Reshaped.of(draft).delete(rows[0]),
    "split": lambda draft, _, rows, texts: Reshaped.of(draft).split(rows[0], texts[0], texts[1]),
    "merge": lambda draft, _, rows, __: Reshaped.of(draft).merge(rows[0], rows[1]),
    "fuse": lambda draft, _, rows, texts: Reshaped.of(draft).fuse(
        rows[0], rows[1], texts[0] if texts else None
    ),
    "unfuse": lambda draft, _, rows, __: Reshaped.of(draft).unfuse(rows[0]),
}

# For each action: its nodes, as lines of the sentence or as names of new words, and its texts.
Operands = Sequence[tuple[Sequence[int | str], Sequence[str | None]]]
NOWHERE = -1
ROOT_LINE = -2


def perform(draft: Draft, actions: Sequence[Action], operands: Operands) -> bool:
    """False if the way lacks something that an action needs: a neighbour, or a captured text."""
    made: dict[int | str, Row] = {ROOT_LINE: ROOT_ROW}
    for action, (nodes, texts) in zip(actions, operands, strict=True):
        if NOWHERE in nodes or None in texts:
            return False
        rows = [made.get(node) or draft.row(node) for node in nodes]  # type: ignore[arg-type]
        if draft.reshaped and any(
            row.id not in draft.reshaped.by_id and row is not ROOT_ROW for row in rows
        ):
            raise PassedOver("an action needs a word that an earlier one deleted")
        if new := VERBS[action.verb](draft, action, rows, texts):  # type: ignore[arg-type]
            made[action.new_name] = new
    return True
