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
from arcwise.treebank.arrays import Ints, Mask, run_starts, where
from arcwise.treebank.column import Column
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.shard import Shard

# A word's line within its sentence, its new head and its new relation, and then the value of each
# further item. None keeps what is there.
_NewArc = tuple[Any, ...]
_ORPHAN = "orphan"
_UNSPECIFIED = "dep"


def with_arcs(
    shard: Shard,
    name: str,
    head: Ints,
    relations: Column,
    items: Mapping[str, Column] | None = None,
    *,
    detailed: bool,
    hides_orphans: bool = False,
) -> Outcome:
    """The shard with these arcs. The outcome counts each changed word as an edit.

    Args:
        shard: The sentences.
        name: The rule that the edits are recorded under. A sentence's changes make one edit.
        head: For each word, its head's row or ROOT_HEAD.
        relations: For each word, its relation. An absent one keeps the word's own.
        items: Further values of each word, by a key such as `misc.Gloss`. An absent one is unset.
        detailed: Whether the outcome lists each edit.
        hides_orphans: Whether a new `orphan` is `dep` in DEPS, as empty nodes demand.
    """
    graph = shard.graph
    is_moved = head != shard.structure.head
    is_changed = changed_arcs(shard, head, relations)
    new_items = {}
    for key, column in (items or {}).items():
        old_codes, new_codes = shared_codes(shard.attributes.text(key), column)
        if (differs := old_codes[: graph.word_count] != new_codes).any():
            is_changed |= differs
            new_items[key] = column
    words = where(is_changed)

    sentence = graph.sentence.take(words)
    lines = graph.position.take(words) - shard.origins.first_lines.take(sentence)
    heads = head.take(words)
    head_ids = np.where(heads == ROOT_HEAD, 0, heads - graph.first_word.take(words) + 1)
    new_heads = np.where(is_moved.take(words), head_ids.astype(str), np.array(None)).tolist()
    new_relations = relations.take(words).optional_texts()
    values = [column.take(words).texts() for column in new_items.values()]
    arcs = list(zip(lines.tolist(), new_heads, new_relations, *values, strict=True))
    edit = partial(_attach_all, list(new_items), hides_orphans)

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
    outcome.edits[name] = len(words)
    return outcome


def changed_arcs(shard: Shard, head: Ints, relations: Column) -> Mask:
    """For each word, whether `with_arcs` would give it another head or relation."""
    old_codes, new_codes = shared_codes(shard.attributes.text("deprel"), relations)
    is_relabelled = (old_codes[: len(head)] != new_codes) & (new_codes != 0)
    is_changed: Mask = (head != shard.structure.head) | is_relabelled
    return is_changed


def _attach_all(
    keys: Sequence[str], hides_orphans: bool, draft: Draft, arcs: Sequence[_NewArc]
) -> None:
    for line, head, relation, *values in arcs:
        row = draft.row(line)
        if hides_orphans and relation == _ORPHAN and draft.get(row, "deprel") != _ORPHAN:
            draft.attach(row, head, _UNSPECIFIED)
            draft.put(row, "deprel", _ORPHAN)
        else:
            draft.attach(row, head, relation)
        for key, value in zip(keys, values, strict=True):
            draft.set(row, key, value)
