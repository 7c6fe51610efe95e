"""Changed sentences as a unified diff, or as diagrams of before and after."""

import difflib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from arcwise.display.drawings.room import PageRoom
from arcwise.display.text import counted, escape_controls, paint
from arcwise.repair.outcome import Rewritten
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.shard import Shard

if TYPE_CHECKING:
    from arcwise.display.drawings.picture import Card, Picture

_STYLES = {"-": "red", "+": "green", "@": "cyan"}
# A diagram shows these columns' changes by itself.
_DRAWN_COLUMNS = ("head", "deprel", "deps")


def diff_lines(
    sentences: Iterable[Rewritten], colour: bool = False, *, brief: bool = False
) -> Iterator[str]:
    """If `brief`, without the unchanged lines."""
    for hunk in _hunks(sentences):
        text = "\n".join(hunk).replace("\r\n", "\n").removesuffix("\r")
        lines = escape_controls(text).split("\n")
        if brief:
            lines = [line for line in lines if line[0] != " "]
        if colour:
            lines = [_painted(line) for line in lines]
        yield from lines


def _painted(line: str) -> str:
    style = _STYLES.get(line[0])
    return paint(line, style, True) if style else line


def _hunks(sentences: Iterable[Rewritten]) -> Iterator[list[str]]:
    """A heading for each file, and a hunk for each sentence that names the rules."""
    file = None
    lines_added = 0
    for sentence in _changed(sentences):
        if sentence.file != file:
            file = sentence.file
            lines_added = 0
            yield [f"--- {file}", f"+++ {file}"]
        old = sentence.old.split("\n")
        new = sentence.new.split("\n")
        ranges = f"-{sentence.line},{len(old)} +{sentence.line + lines_added},{len(new)}"
        lines_added += len(new) - len(old)
        yield [f"@@ {ranges} @@ {sentence.heading}", *_differences(old, new)]


def _differences(old: list[str], new: list[str]) -> list[str]:
    if len(old) != len(new):
        # The first three lines are the library's own headings.
        return list(difflib.unified_diff(old, new, n=len(old), lineterm=""))[3:]
    # Each new line stands right below its old one, where the eye can compare them.
    return [
        f" {before}" if before == after else f"-{before}\n+{after}"
        for before, after in zip(old, new, strict=True)
    ]


def _changed(sentences: Iterable[Rewritten]) -> Iterator[Rewritten]:
    return (sentence for sentence in sentences if sentence.old != sentence.new)


def diff_page(sentences: Iterable[Rewritten]) -> str:
    from arcwise.display.drawings.page import html_page

    room = PageRoom()
    cards = []
    not_shown = 0
    for sentence in _changed(sentences):
        if room.admits(sentence.old.count("\n") + sentence.new.count("\n")):
            cards.append(_before_and_after(sentence))
        else:
            not_shown += 1
    summary = f"{counted(len(cards) + not_shown, 'sentence')} changed"
    if not_shown:
        summary += f"; the first {len(cards):,} are shown"
    return html_page("arcwise repair", summary, cards)


def _before_and_after(sentence: Rewritten) -> "Card":
    from arcwise.display.drawings.picture import Card, contrasted

    changes = [change for edit in sentence.edits for change in edit.changes]
    enhanced = any(change.column == "deps" for change in changes)
    old = _pictures(sentence, sentence.old, enhanced)
    new = _pictures(sentence, sentence.new, enhanced)
    if len(old) == len(new) == 1:
        old, new = [contrasted(old[0], new[0])], [contrasted(new[0], old[0])]
    note = "; ".join(
        f"{change.column}: {change.old} → {change.new}"
        for change in changes
        if change.column not in _DRAWN_COLUMNS
    )
    return Card(
        heading=f"{sentence.file}:{sentence.line}  {sentence.heading}",
        note=note or old[0].text,
        pictures=[*(("before", each) for each in old), *(("after", each) for each in new)],
    )


def _pictures(sentence: Rewritten, text: str, enhanced: bool) -> "list[Picture]":
    """There are several where sentences were split or joined."""
    from arcwise.display.drawings.picture import pictures

    data = text.encode()
    shard = Shard([Piece(sentence.file, sentence.columns, 0, len(data), data)])
    return list(pictures(shard, np.arange(shard.graph.sentence_count), enhanced=enhanced))
