"""What a drawing can show besides forms, tags and arcs: rows of values, and comments."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arcwise.display.text import escape_controls
from arcwise.treebank.shard import Shard

# This stands in place of a key for all the comments that translate a sentence.
TRANSLATION = "translation"
# A language's code has two or three letters, which leaves out `text_orig` and `text_translit`.
_TRANSLATING_COMMENT = re.compile(
    r"text_[a-z]{2,3}(?:-\w+)?|text\[[a-z]{2,3}\]|(?:text_)?english(?:_text)?|translation(?:_\w+)?"
)
_LISTS = ("feats", "misc", "deps")
_ALWAYS_DRAWN = ("form", "upos")
_OPENING_QUOTES = tuple("\"'«\u2018\u201c\u201e")


class Row(NamedTuple):
    """A value for each word, or a comment of the sentence.

    Attributes:
        label: What the user called it.
        key: An attribute, such as `lemma`, `misc.Gloss` or `sent.text_en`; or TRANSLATION.
    """

    label: str
    key: str


class DrawnRows(NamedTuple):
    """The rows of one sentence. Those for which it has no value are left out.

    Attributes:
        values: Rows with a text for each node, which stand between the forms and the tags.
        lists: Rows like `feats`, with any number of items for each node. They follow the tags.
        comments: Lines that stand below the sentence.
        labels: Those of all these rows.
    """

    values: Sequence[list[str]] = ()
    lists: Sequence[list[list[str]]] = ()
    comments: Sequence[str] = ()
    labels: Sequence[str] = ()

    def stacked_lists(self) -> Iterator[list[str]]:
        """The lists as rows of texts: each node's first item, then its second, and so on."""
        for row in self.lists:
            for depth in range(max(map(len, row))):
                yield [items[depth] if depth < len(items) else "" for items in row]


def drawn_rows(shard: Shard, sentence: int, nodes: list[int], rows: Sequence[Row]) -> DrawnRows:
    """What the rows have for these nodes of a sentence, with control characters escaped."""
    values = []
    lists = []
    comments = []
    labels = []
    for label, key in rows:
        if key == TRANSLATION or key.startswith("sent."):
            texts = _comments(shard, sentence, nodes[0], key)
            comments += texts
        else:
            texts = _texts(shard, nodes, key)
            if any(texts) and key in _LISTS:
                lists.append([text.split("|") if text else [] for text in texts])
            elif any(texts) and key not in _ALWAYS_DRAWN:
                values.append(texts)
        if any(texts):
            labels.append(label)
    return DrawnRows(values, lists, comments, labels)


def _texts(shard: Shard, nodes: list[int], key: str) -> list[str]:
    """An absent value is empty."""
    column = shard.attributes.text(key).take(np.array(nodes))
    texts = [
        escape_controls(text).replace("\t", " ") if code else ""
        for text, code in zip(column.texts(), column.codes.tolist(), strict=True)
    ]
    # In LEMMA an underscore can be a value, but a sentence of them has no lemmas.
    if set(texts) == {"_"}:
        return [""] * len(texts)
    return texts


def _comments(shard: Shard, sentence: int, node: int, key: str) -> list[str]:
    """Translations stand in quotes, as below a glossed example. Other comments have their names."""
    names = [key.removeprefix("sent.")]
    if key == TRANSLATION:
        names = list(filter(_TRANSLATING_COMMENT.fullmatch, _comment_names(shard, sentence)))
    lines = []
    for name in names:
        (text,) = _texts(shard, [node], f"sent.{name}")
        if not text:
            continue
        if _TRANSLATING_COMMENT.fullmatch(name):
            lines.append(text if text.startswith(_OPENING_QUOTES) else f"\u2018{text}\u2019")
        elif name == "text":
            lines.append(text)
        else:
            lines.append(f"{escape_controls(name)} = {text}")
    return lines


def _comment_names(shard: Shard, sentence: int) -> list[str]:
    comments = shard.attributes.items("sent")
    start, stop = np.searchsorted(comments.owner, [sentence, sentence + 1])
    return list(dict.fromkeys(comments.keys.take(np.arange(start, stop)).texts()))
