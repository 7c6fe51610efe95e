"""Takes back the changes of a search that turned out to mend nothing."""

from collections.abc import Sequence

import numpy as np

from arcwise.models.parsing.obeying.constraints import Constraints
from arcwise.models.parsing.obeying.drafts import Drafts, Moves
from arcwise.models.parsing.obeying.options import Options
from arcwise.models.trees import sentences_without_tree
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, batches, marked, run_starts, where

# A sentence with more changes than this has too many to try one by one.
_MOST_CHANGES = 50


def without_needless_changes(
    found: Drafts, start: Drafts, labels: Sequence[str], constraints: Constraints
) -> Drafts:
    """Both have one draft for each of the same sentences, in the same order."""
    copies = found.copies
    findings = constraints.findings(found.worlds(labels))
    is_better = (findings < constraints.findings(start.worlds(labels))).take(copies.copy)
    columns = (np.where(is_better, new, old) for new, old in zip(found[1:], start[1:], strict=True))
    drafts = Drafts(copies, *columns)

    is_open = np.ones(len(findings), bool)
    while True:
        is_changed = (drafts.head != start.head) | (drafts.label != start.label)
        is_open &= np.bincount(copies.copy, is_changed, len(findings)) <= _MOST_CHANGES
        rows = where(is_changed & is_open.take(copies.copy))
        rows = _needless(drafts, start, rows, findings, labels, constraints)
        # Two changes may each be needless only while the other stays, so one goes at a time.
        rows = rows.compress(run_starts(copies.copy.take(rows)))
        if not len(rows):
            return drafts
        for column, old in zip(drafts[1:], start[1:], strict=True):
            column[rows] = old.take(rows)
        is_open = marked(copies.copy.take(rows), len(findings))


def _needless(
    drafts: Drafts,
    start: Drafts,
    rows: Ints,
    findings: Ints,
    labels: Sequence[str],
    constraints: Constraints,
) -> Ints:
    """Those of the rows that can have their old arc back, in a tree with no more findings."""
    copies = drafts.copies
    lengths = np.diff(copies.sentence_start).take(copies.copy.take(rows))
    is_needless = np.zeros(len(rows), bool)
    for batch in batches(lengths, limits.WORLD_WORDS):
        chosen = rows[batch]
        draft = copies.copy.take(chosen)
        old = Options(copies.words, start.head, start.label, start.cost).take(chosen)
        worlds = drafts.after(Moves(draft, old, old, old.cost)).worlds(labels)
        is_tree = ~marked(sentences_without_tree(worlds.attributes.geometry), len(draft))
        is_needless[batch] = is_tree & (constraints.findings(worlds) <= findings.take(draft))
    return rows.compress(is_needless)
