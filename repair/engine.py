"""Applies repairs to a shard.

Each round edits one match in every sentence that has one, and the next looks again at only those.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from arcwise.check.waivers import Waiver, waived_sentences, waivers
from arcwise.logic.checker.joins import nearness
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.rules import JOIN_SENTENCES, Repair
from arcwise.query.hits import Hits, Query, in_order
from arcwise.repair.action_list import ActionList, Operands
from arcwise.repair.editor import Editor, Extent, RepairError
from arcwise.repair.independence import Independence
from arcwise.repair.operands import are_idle, operands
from arcwise.treebank import limits
from arcwise.treebank.arrays import (
    NO_ROWS,
    Ints,
    marked,
    ranks_in_runs,
    run_starts,
    sorted_distinct,
    where,
)
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard

# After this many rounds, one sentence runs to its end alone: if it never settles, that shows soon.
_ROUNDS_BEFORE_PROBE = 6
# Operands are Python objects, which take far more memory than the ways that they come from.
_WAYS_AT_A_TIME = 100_000

# Edits some sentences once, and returns those that have to be looked at again.
_Round = Callable[[Ints], Ints]


def apply_repairs(repairs: Sequence[Repair], shard: Shard) -> Editor:
    """Runs the repairs in order, each until it changes nothing more."""
    editor = Editor(shard)
    apply_with(repairs, editor)
    return editor


def apply_with(repairs: Sequence[Repair], editor: Editor) -> None:
    """The same, with an editor that the caller can still ask if this raises."""
    # Running a sentence ahead of its neighbours would make joins depend on what shares the shard.
    may_probe = not any(repair.has_action(JOIN_SENTENCES) for repair in repairs)
    _Engine(editor, may_probe).run_in_turn(repairs, 0, np.arange(editor.order.count))
    # One rule cannot bring a sentence back to where it was and settle, but several edits can.
    if len(repairs) > 1 or any(repair.each_way for repair in repairs):
        editor.forget_unchanged()


class _Prepared:
    """What every round of one repair needs."""

    def __init__(self, repair: Repair) -> None:
        self.repair = repair
        self.query = Query(repair.condition, empty_nodes=repair.empty_nodes)
        self.actions = ActionList(repair.actions)
        self.independence = Independence(repair)


class _View(NamedTuple):
    """A shard that holds the present text of some sentences."""

    checker: Checker
    numbers: Ints  # the number by which the editor knows each of its sentences


class _Engine:
    def __init__(self, editor: Editor, may_probe: bool) -> None:
        self._editor = editor
        self._may_probe = may_probe
        self._order = editor.order
        self._shard = editor.shard
        self._original = _View(Checker(self._shard), np.arange(self._order.count))
        # The edited sentences as last read. It serves the next rule too, unless one changes again.
        self._reread: _View | None = None

    def run_in_turn(self, repairs: Sequence[Repair], depth: int, sentences: Ints) -> Ints:
        """Runs the rules and `repeat` blocks at one depth. Returns the sentences that changed."""
        first_edit = len(self._editor.edits)
        first_event = len(self._order.regrouped)
        for one_round in self._steps(repairs, depth):
            events = len(self._order.regrouped)
            self._settle(one_round, sentences)
            sentences = self._order.updated(sentences, since=events)
        edited = [edit.sentence for edit in self._editor.edits[first_edit:]]
        return self._order.updated(sorted_distinct(np.array(edited, np.intp)), since=first_event)

    def _steps(self, repairs: Sequence[Repair], depth: int) -> Iterator[_Round]:
        """The round of each rule or `repeat` block at this depth."""
        for block, members in groupby(repairs, lambda repair: repair.repeats[depth : depth + 1]):
            if block:
                yield partial(self.run_in_turn, list(members), depth + 1)
            else:
                yield from (partial(self._round, _Prepared(repair)) for repair in members)

    # Settling

    def _settle(self, one_round: _Round, sentences: Ints) -> None:
        """Repeats a round on the sentences that it leaves unsettled."""
        states: set[tuple[int, int]] = set()
        first_edit = len(self._editor.edits)
        rounds = 0
        while len(sentences := one_round(sentences)):
            rounds += 1
            if rounds == _ROUNDS_BEFORE_PROBE and len(sentences) > 1 and self._may_probe:
                shortest = int(self._lengths(sentences).argmin())
                self._settle(one_round, sentences[shortest : shortest + 1])
                sentences = np.delete(sentences, shortest)
            if rounds > 1:
                self._require_progress(sentences, rounds, states, first_edit)

    def _require_progress(
        self, sentences: Ints, rounds: int, states: set[tuple[int, int]], first_edit: int
    ) -> None:
        """Raises for a sentence that will never settle. `states` has those that were seen."""
        lengths = self._lengths(sentences)
        allowed = limits.REPAIR_ROUNDS + lengths * np.minimum(lengths, limits.REPAIR_ROUNDS_A_WORD)
        overdue = sentences[rounds > allowed]
        if len(overdue):
            symptom = f"is still changing after {rounds} rounds"
            raise self._unsettled(int(overdue[0]), first_edit, symptom)
        if self._order.regrouped:
            for sentence, length in zip(sentences.tolist(), lengths.tolist(), strict=True):
                if self._order.parts_gained(sentence) > limits.SENTENCES_A_WORD * length:
                    raise self._unsettled(sentence, first_edit, "keeps making more sentences")
        sizes = self._order.totals(sentences, self._original_sizes)
        for sentence, size in zip(sentences.tolist(), sizes.tolist(), strict=True):
            text = self._editor.texts[sentence]
            state = sentence, hash(text)
            if state in states:
                raise self._unsettled(sentence, first_edit, "comes back to where it was")
            states.add(state)
            is_long = len(text) > limits.GROWTH_FROM_CHARACTERS
            if is_long and len(text) > limits.GROWTH_FACTOR * size:
                raise self._unsettled(sentence, first_edit, "keeps growing")

    def _lengths(self, sentences: Ints) -> Ints:
        """How many words, as read, each sentence comes from."""
        return self._order.totals(sentences, self._shard.graph.sentence_lengths)

    @lazy
    def _original_sizes(self) -> Ints:
        ranges = self._shard.sentence_ranges(self._original.numbers)
        return np.array([end - start for start, end in ranges], np.intp)

    def _unsettled(self, sentence: int, first_edit: int, symptom: str) -> RepairError:
        edits = self._editor.edits[first_edit:]
        (first,), (last,) = self._order.passages(np.array([sentence]))
        source = self._order.source
        counts = Counter(edit.rule for edit in edits if first <= source(edit.sentence) <= last)
        names = [name for name, count in counts.items() if count > 1] or list(counts)
        verb = "settles" if len(names) == 1 else "settle"
        return self._editor.error(sentence, f"{' and '.join(names)} never {verb}: it {symptom}")

    # One round

    def _round(self, prepared: _Prepared, sentences: Ints) -> Ints:
        """Edits each sentence once, and returns those that have to be looked at again."""
        repair = prepared.repair
        if repair.fixes and self._waivers:
            waived = waived_sentences(self._waivers, repair.fixes)
            waives = marked(waived, len(self._original.numbers)).astype(np.intp)
            sentences = sentences[self._order.totals(sentences, waives) == 0]
        again: list[int] = []
        for view, wanted in self._views(sentences):
            hits = prepared.query.run(view.checker.shard, view.checker)
            hits = hits.take(marked(wanted, len(view.numbers)).take(hits.sentence))
            if not len(hits):
                continue
            if repair.each_way:
                self._edit(prepared, view, hits, Extent.EACH_WAY)
            elif prepared.independence.holds(view.checker, hits.nodes):
                edited = self._edit(prepared, view, hits, Extent.ONE_WAY_OF_EACH_MATCH)
                # Writing the same constants a second time would change nothing.
                if not prepared.independence.is_constant:
                    again += edited
            else:
                again += self._edit_leftmost(prepared, view, hits)
        events = len(self._order.regrouped)
        self._editor.regroup(repair.name)
        if len(self._order.regrouped) > events:
            self._reread = None
        if repair.each_way:
            return NO_ROWS
        return self._order.updated(np.array(sorted(again), np.intp), since=events)

    @lazy
    def _waivers(self) -> list[Waiver]:
        return waivers(self._shard)

    def _views(self, sentences: Ints) -> list[tuple[_View, Ints]]:
        """The original shard for unedited sentences and a new one for the rest, and their rows."""
        texts = self._editor.texts
        ever_edited = np.fromiter(texts, np.intp, len(texts))
        is_edited = marked(ever_edited, self._order.count).take(sentences)
        views = []
        if not is_edited.all():
            views.append((self._original, sentences[~is_edited]))
        edited = sentences[is_edited]
        if len(edited):
            if self._reread is None or not np.array_equal(self._reread.numbers, edited):
                shard = self._shard.edited(
                    self._order.sources(edited), [texts[number] for number in edited.tolist()]
                )
                self._reread = _View(Checker(shard), edited)
            views.append((self._reread, np.arange(len(edited))))
        return views

    def _edit_leftmost(self, prepared: _Prepared, view: _View, hits: Hits) -> list[int]:
        """Ways are built for each sentence's first matches, and for more only if those fail."""
        rank = ranks_in_runs(hits.sentence)
        edited: list[int] = []
        tried = 2
        while len(hits):
            edited += self._edit(prepared, view, hits.take(rank < tried), Extent.FIRST_WAY)
            is_done = marked(np.array(edited, np.intp), self._order.count)
            rest = where((rank >= tried) & ~is_done.take(view.numbers.take(hits.sentence)))
            hits = hits.take(rest)
            rank = rank.take(rest)
            tried = min(4 * tried, tried + 64)
        return edited

    def _edit(self, prepared: _Prepared, view: _View, hits: Hits, extent: Extent) -> list[int]:
        """Hands each sentence and its ways to the editor. Returns those that changed."""
        repair = prepared.repair
        edited = []
        # A sentence's attempts may come in several parts.
        for (number, text), parts in groupby(_attempts(view, hits, repair), itemgetter(0)):
            attempts = chain.from_iterable(map(itemgetter(1), parts))
            if self._editor.edit(
                number, text, repair.name, prepared.actions.apply, attempts, extent
            ):
                edited.append(number)
        if edited:
            self._reread = None
        return edited


def _attempts(
    view: _View, hits: Hits, repair: Repair
) -> Iterator[tuple[tuple[int, str], list[tuple[str, Operands]]]]:
    """A sentence's number and text, and for some of its ways the match's id and the operands."""
    checker = view.checker
    tables = _each_way(checker, hits) if repair.each_way else _ways(checker, hits, repair)
    for ways in chain.from_iterable(map(_in_parts, tables)):
        starts = where(run_starts(ways.sentence))
        sentences = ways.sentence.take(starts)
        match_ids = checker.graph.ids_of(ways.nodes)
        attempts = list(zip(match_ids, operands(checker, ways, repair.actions), strict=False))
        for number, text, (start, stop) in zip(
            view.numbers.take(sentences).tolist(),
            checker.shard.sentence_texts(sentences),
            pairwise([*starts.tolist(), len(attempts)]),
            strict=True,
        ):
            yield (number, text), attempts[start:stop]


def _ways(checker: Checker, hits: Hits, repair: Repair) -> Iterator[Hits]:
    """A row for each way that the actions can tell apart, by match and then nearest first."""
    formula = hits.query.core
    used = s.NO_NAMES.union(*(action.free for action in repair.actions))
    for found in checker.ways_in_batches(formula, hits.nodes, used.intersection(formula.binds)):
        if not run_starts(found.point).all():
            matches = hits.nodes.take(found.point)
            preferences = nearness(
                checker, [found.names[name] for name in hits.query.names], matches
            )
            found = found.take(np.lexsort([*reversed(preferences), found.point]))
        ways = hits.with_ways(found)
        yield ways.take(~are_idle(checker, ways, repair.actions))


def _each_way(checker: Checker, hits: Hits) -> Iterator[Hits]:
    """A row for each way, in the order in which a query lists them."""
    formula = hits.query.core
    for found in checker.ways_in_batches(formula, hits.nodes, frozenset(formula.binds)):
        yield hits.with_ways(in_order(found, checker.shard))


def _in_parts(ways: Hits) -> Iterator[Hits]:
    for start in range(0, len(ways), _WAYS_AT_A_TIME):
        yield ways.take(slice(start, start + _WAYS_AT_A_TIME))
