"""Writes heads and relations that were worked out as whole columns, as models give them."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from arcwise.compare.words import shared_codes
from arcwise.repair.draft import Draft
from arcwise.repair.editor import Editor, Extent
from arcwise.repair.outcome import Outcome
from arcwise.treebank.arrays import Ints, run_starts, where
from arcwise.treebank.column import Column
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.shard import Shard

# A word's line within its sentence, its new head and its new relation, and then the value of each
# further item. None keeps what is there.
_NewArc = tuple[Any, ...]


def with_arcs(
    shard: Shard,
    name: str,
    head: Ints,
    relations: Column,
    items: Mapping[str, Column] | None = None,
    *,
    detailed: bool,
) -> Outcome:
    """The shard with these arcs. The outcome counts each word whose arc changes as an edit.

    Args:
        shard: The sentences.
        name: The rule that the edits are recorded under. A sentence's changes make one edit.
        head: For each word, its head's row or ROOT_HEAD.
        relations: For each word, its relation. An absent one keeps the word's own.
        items: Further values to set on every word, by a key such as `misc.Confidence`.
        detailed: Whether the outcome lists each edit.
    """
    graph = shard.graph
    old_codes, new_codes = shared_codes(shard.attributes.text("deprel"), relations)
    is_moved = head != shard.structure.head
    is_relabelled = (old_codes[: graph.word_count] != new_codes) & (new_codes != 0)
    is_changed = is_moved | is_relabelled
    items = items or {}
    words = where(is_changed | bool(items))

    sentence = graph.sentence.take(words)
    lines = graph.position.take(words) - shard.origins.first_lines.take(sentence)
    heads = head.take(words)
    head_ids = np.where(heads == ROOT_HEAD, 0, heads - graph.first_word.take(words) + 1)
    new_heads = np.where(is_moved.take(words), head_ids.astype(str), np.array(None)).tolist()
    new_relations = relations.take(words).optional_texts()
    values = [column.take(words).texts() for column in items.values()]
    arcs = list(zip(lines.tolist(), new_heads, new_relations, *values, strict=True))
    edit = partial(_attach_all, list(items))

    editor = Editor(shard)
    starts = where(run_starts(sentence))
    sentences = sentence.take(starts)
    for number, text, (start, stop) in zip(
        sentences.tolist(),
        shard.sentence_texts(sentences),
        pairwise([*starts.tolist(), len(arcs)]),
        strict=True,
    ):
        editor.edit(number, text, name, edit, [("", arcs[start:stop])], Extent.FIRST_WAY)
    skipped = editor.skipped()
    if skipped:
        raise editor.error(skipped[0].sentence, f"{name}: {skipped[0].reason}")
    outcome = Outcome.of(editor, detailed=detailed)
    outcome.edits[name] = int(is_changed.sum())
    return outcome


def _attach_all(keys: Sequence[str], draft: Draft, arcs: Sequence[_NewArc]) -> None:
    for line, head, relation, *values in arcs:
        row = draft.row(line)
        draft.attach(row, head, relation)
        for key, value in zip(keys, values, strict=True):
            draft.set(row, key, value)
