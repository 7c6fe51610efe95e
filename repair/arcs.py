"""Writes heads and relations that were worked out as whole columns."""

from collections.abc import Callable
from itertools import groupby
from operator import itemgetter

import numpy as np

from arcwise.compare.words import ROOT, comparable
from arcwise.repair.draft import Draft, Layout, PassedOver, Refused
from arcwise.repair.engine import Edit, Rewriter
from arcwise.repair.outcome import Outcome, outcome
from arcwise.treebank.arrays import Ints, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ReadError
from arcwise.treebank.shard import Shard

# Is told how much is done, and of how much.
Progress = Callable[[float, float | None], None]


def unwatched(done: float, total: float | None) -> None:
    """Progress that is shown nowhere."""


def with_arcs(shard: Shard, name: str, head: Ints, relations: Column, *, detailed: bool) -> Outcome:
    """The shard with these arcs, each sentence's changes being one edit by the rule `name`.

    `head` has rows or ROOT. A word whose relation is absent keeps the one it has.
    """
    graph = shard.graph
    rewriter = Rewriter(shard)
    layout = Layout(shard.columns)
    old, new = comparable(shard.attributes.text("deprel"), relations)
    moved = head != shard.structure.head
    words = where(moved | ((old[: graph.word_count] != new) & (new != 0)))
    sentences = graph.sentence.take(words)
    lines = graph.position.take(words) - shard.origins.first_lines.take(sentences)
    ids = np.where(head == ROOT, 0, head - graph.first_word[: graph.word_count] + 1)
    arcs = zip(
        sentences.tolist(),
        lines.tolist(),
        [str(n) if n >= 0 else None for n in np.where(moved, ids, -1).take(words).tolist()],
        relations.take(words).optional_texts(),
        strict=True,
    )
    texts = shard.sentence_texts(np.unique(sentences))
    for (sentence, changes), text in zip(groupby(arcs, itemgetter(0)), texts, strict=True):
        draft = Draft(text, layout)
        try:
            for _, line, head_id, relation in changes:
                draft.hang(draft.row(line), head_id, relation)
            rewriter.texts[sentence] = draft.finish()
        except (Refused, PassedOver) as refusal:
            (origin,) = shard.origins.of(np.array([sentence]))
            raise ReadError(origin.file, origin.line, f"{name}: {refusal}") from None
        rewriter.edits.append(Edit(sentence, name, draft.changes if detailed else []))
    result = outcome(rewriter, detailed=detailed)
    result.edits[name] = len(words)
    return result
