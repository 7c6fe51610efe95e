"""Changed sentences as a unified diff, or as diagrams of before and after."""

import difflib
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from arcwise.display.text import counted, escape_controls, paint
from arcwise.repair.outcome import Rewritten
from arcwise.treebank import limits
from arcwise.treebank.reading.sources import Piece
from arcwise.treebank.shard import Shard

_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


def diff_lines(
    details: Iterable[Rewritten], colour: bool = False, *, brief: bool = False
) -> Iterator[str]:
    """If `brief`, without the unchanged lines."""
    for hunk in _unified(details):
        text = escape_controls("\n".join(hunk).replace("\r\n", "\n").removesuffix("\r"))
        lines = [line for line in text.split("\n") if not (brief and line[0] == " ")]
        yield from (
            (paint(x, _COLOURS[x[0]], True) if x[0] in _COLOURS else x for x in lines)
            if colour
            else lines
        )


def diff_page(details: Iterable[Rewritten]) -> str:
    from arcwise.display.drawings.cards import Card
    from arcwise.display.drawings.page import page
    from arcwise.display.drawings.picture import Picture, contrasted, pictures

    def both(sentence: Rewritten) -> list[Picture]:
        data = f"{sentence.old}\n\n{sentence.new}".encode()
        shard = Shard([Piece(sentence.file, sentence.columns, 0, len(data), data)])
        enhanced = any(
            change.column == "deps" for edit in sentence.edits for change in edit.changes
        )
        old, new = pictures(shard, np.arange(2), enhanced=enhanced)
        return [contrasted(old, new), contrasted(new, old)]

    changed = (sentence for sentence in details if sentence.old != sentence.new)
    cards = []
    for sentence in islice(changed, limits.DIAGRAMS):
        changes = (
            c
            for edit in sentence.edits
            for c in edit.changes
            if c.column not in ("head", "deprel", "deps")
        )
        note = "; ".join(f"{c.column}: {c.old} → {c.new}" for c in changes)
        before, after = both(sentence)
        cards.append(
            Card(
                f"{sentence.file}:{sentence.line}  {sentence.heading}",
                note or before.text,
                [("before", before), ("after", after)],
            )
        )
    more = sum(1 for _ in changed)
    summary = (
        f"{counted(len(cards) + more, 'sentence')} changed"
        + f"; the first {len(cards):,} are shown" * bool(more)
    )
    return page("arcwise repair", summary, cards)


def _unified(details: Iterable[Rewritten]) -> Iterator[list[str]]:
    """A unified diff with a hunk for each sentence, headed by the rules that changed it."""
    file = None
    shift = 0
    for sentence in (sentence for sentence in details if sentence.old != sentence.new):
        if sentence.file != file:
            file = sentence.file
            shift = 0
            yield [f"--- {file}", f"+++ {file}"]
        old = sentence.old.split("\n")
        new = sentence.new.split("\n")
        hunk = [
            f"@@ -{sentence.line},{len(old)} "
            f"+{sentence.line + shift},{len(new)} @@ {sentence.heading}"
        ]
        shift += len(new) - len(old)
        if len(old) == len(new):
            hunk += (f" {a}" if a == b else f"-{a}\n+{b}" for a, b in zip(old, new, strict=True))
        else:
            hunk += list(difflib.unified_diff(old, new, n=len(old), lineterm=""))[3:]
        yield hunk
