"""Applies repairs to a shard.

Each round edits one match in every sentence that has one, and the next looks again at only those.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arcwise.check.waivers import waivers
from arcwise.logic.checker.joins import nearness
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.rules import Repair
from arcwise.query.hits import Hits, Query
from arcwise.repair.actions import Operands, perform
from arcwise.repair.draft import Change, Draft, Layout, PassedOver, Refused
from arcwise.repair.independence import Independence
from arcwise.repair.operands import are_idle, operands
from arcwise.treebank.arrays import Ints, marked, run_starts, sorted_distinct, where
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard

# After this many rounds, one sentence runs to its end alone: if it never settles, that shows soon.
_ROUNDS_BEFORE_PROBE = 6


class RepairError(ArcwiseError):
    """Rules that never settle, or a value that cannot be written."""


class Edit(NamedTuple):
    sentence: int
    rule: str
    changes: list[Change]


class Skip(NamedTuple):
    """A match that was passed over because it would have spoilt the sentence."""

    sentence: int
    rule: str
    word: str
    reason: str


class _View(NamedTuple):
    """A shard that holds the present text of some sentences."""

    checker: Checker
    numbers: Ints  # each of its sentences' number in the original shard


class Rewriter:
    def __init__(self, shard: Shard) -> None:
        self.shard = shard
        self._layout = Layout(shard.columns)
        self.texts: dict[int, str] = {}
        self.edits: list[Edit] = []
        self.skips: dict[tuple[int, str], dict[str, str]] = {}
        self._all = np.arange(shard.graph.sentence_count)
        self._original = _View(Checker(shard), self._all)
        self._latest: _View | None = None

    def run(self, repairs: Sequence[Repair]) -> "Rewriter":
        self._in_turn(repairs, 0, self._all)
        # One rule cannot bring a sentence back to where it was and settle, but several can.
        edited = list(self.texts) if len(repairs) > 1 else []
        for number, old in zip(
            edited, self.shard.sentence_texts(np.array(edited, np.intp)), strict=True
        ):
            if self.texts[number] == old:
                del self.texts[number]
        return self

    def skipped(self) -> list[Skip]:
        return [
            Skip(*key, *skip) for key, found in sorted(self.skips.items()) for skip in found.items()
        ]

    def _in_turn(self, repairs: Sequence[Repair], depth: int, sentences: Ints) -> Ints:
        """Runs the rules and `repeat` blocks at one depth, and returns the sentences that they
        edited.
        """
        first = len(self.edits)
        for block, members in groupby(repairs, lambda repair: repair.repeats[depth : depth + 1]):
            group = list(members)
            if block:
                self._settle(partial(self._in_turn, group, depth + 1), sentences)
            for repair in () if block else group:
                self._settle(partial(self._round, repair, Independence(repair)), sentences)
        return sorted_distinct(np.array([edit.sentence for edit in self.edits[first:]], np.intp))

    def _settle(self, step: Callable[[Ints], Ints], sentences: Ints) -> None:
        """Repeats a step on the sentences that it leaves unsettled."""
        seen: set[tuple[int, int]] = set()
        first = len(self.edits)
        rounds = 0
        while len(sentences := step(sentences)):
            rounds += 1
            lengths = self.shard.graph.sentence_lengths.take(sentences)
            if rounds == _ROUNDS_BEFORE_PROBE and len(sentences) > 1:
                shortest = int(lengths.argmin())
                self._settle(step, sentences[shortest : shortest + 1])
                sentences = np.delete(sentences, shortest)
                lengths = np.delete(lengths, shortest)
            for sentence in sentences[rounds > 100 + lengths * np.minimum(lengths, 50)].tolist():
                raise self._unsettled(sentence, first, f"is still changing after {rounds} rounds")
            for sentence in sentences.tolist() if rounds > 1 else ():
                text = self.texts[sentence]
                if (state := (sentence, hash(text))) in seen:
                    raise self._unsettled(sentence, first, "comes back to where it was")
                if len(text) > 4096 and len(text) > 32 * self._sizes[sentence]:
                    raise self._unsettled(sentence, first, "keeps growing")
                seen.add(state)

    @lazy
    def _sizes(self) -> list[int]:
        return [end - start for start, end in self.shard.sentence_ranges(self._all)]

    def _error(self, sentence: int, cause: str) -> RepairError:
        (origin,) = self.shard.origins.of(np.array([sentence]))
        sent_id = self.shard.attributes.sentence_ids.take(np.array([sentence])).texts()[0]
        return RepairError(f"{origin.file}:{origin.line}: sentence {sent_id}: {cause}")

    def _unsettled(self, sentence: int, first: int, how: str) -> RepairError:
        counts = Counter(edit.rule for edit in self.edits[first:] if edit.sentence == sentence)
        names = [name for name, count in counts.items() if count > 1] or list(counts)
        return self._error(
            sentence, f"{' and '.join(names)} never settle{'s' * (len(names) == 1)}: it {how}"
        )

    def _views(self, sentences: Ints) -> Iterator[tuple[_View, Ints]]:
        """The original shard for unedited sentences and a new one for the rest, and their rows."""
        is_edited = marked(np.fromiter(self.texts, np.intp, len(self.texts)), len(self._all)).take(
            sentences
        )
        if not is_edited.all():
            yield self._original, sentences[~is_edited]
        edited = sentences[is_edited]
        if len(edited):
            if self._latest is None or not np.array_equal(self._latest.numbers, edited):
                shard = self.shard.edited(edited, map(self.texts.__getitem__, edited.tolist()))
                self._latest = _View(Checker(shard), edited)
            yield self._latest, np.arange(len(edited))

    @lazy
    def _waivers(self) -> list[tuple[int, str]]:
        return [(waiver.sentence, waiver.rule) for waiver in waivers(self.shard)]

    def _round(self, repair: Repair, independence: Independence, sentences: Ints) -> Ints:
        """Edits each sentence once, and returns those that have to be looked at again."""
        if repair.fixes and self._waivers:
            sentences = np.setdiff1d(
                sentences, [n for n, rule in self._waivers if rule in repair.fixes]
            )
        query = Query(repair.condition, empty_nodes=repair.empty_nodes)
        again = []
        for view, wanted in list(self._views(sentences)):
            hits = query.run(view.checker.shard, view.checker)
            hits = hits.take(marked(wanted, len(view.numbers)).take(hits.sentence))
            if not len(hits):
                continue
            if independence.holds(view.checker, hits.nodes):
                edited = self._edit(repair, view, hits, every_match=True)
                again += [] if independence.is_constant else edited
            else:
                again += self._edit_leftmost(repair, view, hits)
        return np.array(sorted(again), np.intp)

    def _edit_leftmost(self, repair: Repair, view: _View, hits: Hits) -> list[int]:
        """Ways are built for each sentence's first matches, and for more only if those fail."""
        rank = np.arange(len(hits))
        rank -= np.maximum.accumulate(rank * run_starts(hits.sentence))
        edited: list[int] = []
        bound = 2
        while len(hits):
            edited += self._edit(repair, view, hits.take(rank < bound), every_match=False)
            done = marked(np.array(edited, np.intp), len(self._all)).take(
                view.numbers.take(hits.sentence)
            )
            rest = where((rank >= bound) & ~done)
            hits = hits.take(rest)
            rank = rank.take(rest)
            bound = min(4 * bound, bound + 64)
        return edited

    def _edit(self, repair: Repair, view: _View, hits: Hits, *, every_match: bool) -> list[int]:
        ways = _ways(view.checker, hits, repair)
        edited = list[int]()
        if not len(ways):
            return edited
        numbers = view.numbers.take(ways.sentence)
        starts = where(run_starts(numbers))
        texts = view.checker.shard.sentence_texts(ways.sentence.take(starts))
        rows = list(
            zip(ways.nodes.tolist(), operands(view.checker, ways, repair.actions), strict=False)
        )
        bounds = [*starts.tolist(), len(rows)]
        apply = self._apply_each if every_match else partial(self._apply_first, view)
        for index, (sentence, text) in enumerate(
            zip(numbers.take(starts).tolist(), texts, strict=True)
        ):
            try:
                new = apply(repair, sentence, text, rows[bounds[index] : bounds[index + 1]])
            except Refused as refusal:
                raise self._error(sentence, f"{repair.name}: {refusal}") from None
            if new is not None:
                self.texts[sentence] = new
                self._latest = None
                edited.append(sentence)
        return edited

    def _apply_first(
        self,
        view: _View,
        repair: Repair,
        sentence: int,
        text: str,
        ways: Iterable[tuple[int, Operands]],
    ) -> str | None:
        for node, needed in ways:
            draft = Draft(text, self._layout)
            try:
                if (
                    perform(draft, repair.actions, needed)
                    and draft.changes
                    and (new := draft.finish()) != text
                ):
                    self.edits.append(Edit(sentence, repair.name, draft.changes))
                    # Whatever is still passed over will show again when the sentence is next looked
                    # at.
                    self.skips.pop((sentence, repair.name), None)
                    return new
            except PassedOver as reason:
                ids = view.checker.attributes.text("id")
                word = ids.vocabulary.values[ids.codes[node]]
                self.skips.setdefault((sentence, repair.name), {}).setdefault(word, str(reason))
        return None

    def _apply_each(
        self, repair: Repair, sentence: int, text: str, ways: Iterable[tuple[int, Operands]]
    ) -> str | None:
        draft = Draft(text, self._layout)
        done = -1
        first = len(self.edits)
        for node, needed in ways:
            # One action alone cannot be left half done.
            if node != done and (len(needed) == 1 or not any(None in texts for _, texts in needed)):
                try:  # noqa: SIM105 (suppress is slow, and this runs for every edit)
                    perform(draft, repair.actions, needed)
                except PassedOver:
                    pass
                if draft.changes:
                    self.edits.append(Edit(sentence, repair.name, draft.changes))
                    draft.changes = []
                    done = node
        return draft.finish() if len(self.edits) > first else None


def _ways(checker: Checker, hits: Hits, repair: Repair) -> Hits:
    """A row for each way that the actions can tell apart, by match and then nearest first."""
    core = hits.query.core
    used = s.NO_NAMES.union(*(action.free for action in repair.actions))
    point, named = checker.all_ways(core, hits.nodes, used.intersection(core.binds))
    if not run_starts(point).all():
        order = np.lexsort(
            [*reversed(nearness(checker, list(named.values()), hits.nodes.take(point))), point]
        )
        point = point.take(order)
        named = {name: nodes.take(order) for name, nodes in named.items()}
    ways = hits.take(point)
    ways.named = named
    return ways.take(~are_idle(checker, ways, repair.actions))
