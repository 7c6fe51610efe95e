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
from arcwise.logic.language.rules import Repair
from arcwise.query.hits import Hits, Query
from arcwise.repair.actions import ActionList, Operands
from arcwise.repair.editor import Editor, RepairError
from arcwise.repair.independence import Independence
from arcwise.repair.operands import are_idle, operands
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, marked, ranks_in_runs, run_starts, sorted_distinct, where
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
    _Engine(editor).run_in_turn(repairs, 0, np.arange(shard.graph.sentence_count))
    # One rule cannot bring a sentence back to where it was and settle, but several can.
    if len(repairs) > 1:
        editor.forget_unchanged()
    return editor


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
    numbers: Ints  # each of its sentences' number in the original shard


class _Engine:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._shard = editor.shard
        self._sentence_count = self._shard.graph.sentence_count
        self._original = _View(Checker(self._shard), np.arange(self._sentence_count))
        # The edited sentences as last read. It serves the next rule too, unless one changes again.
        self._reread: _View | None = None

    def run_in_turn(self, repairs: Sequence[Repair], depth: int, sentences: Ints) -> Ints:
        """Runs the rules and `repeat` blocks at one depth. Returns the sentences that changed."""
        first_edit = len(self._editor.edits)
        for block, members in groupby(repairs, lambda repair: repair.repeats[depth : depth + 1]):
            if block:
                self._settle(partial(self.run_in_turn, list(members), depth + 1), sentences)
            else:
                for repair in members:
                    self._settle(partial(self._round, _Prepared(repair)), sentences)
        edited = [edit.sentence for edit in self._editor.edits[first_edit:]]
        return sorted_distinct(np.array(edited, np.intp))

    # Settling

    def _settle(self, one_round: _Round, sentences: Ints) -> None:
        """Repeats a round on the sentences that it leaves unsettled."""
        states: set[tuple[int, int]] = set()
        first_edit = len(self._editor.edits)
        rounds = 0
        while len(sentences := one_round(sentences)):
            rounds += 1
            if rounds == _ROUNDS_BEFORE_PROBE and len(sentences) > 1:
                shortest = int(self._shard.graph.sentence_lengths.take(sentences).argmin())
                self._settle(one_round, sentences[shortest : shortest + 1])
                sentences = np.delete(sentences, shortest)
            if rounds > 1:
                self._require_progress(sentences, rounds, states, first_edit)

    def _require_progress(
        self, sentences: Ints, rounds: int, states: set[tuple[int, int]], first_edit: int
    ) -> None:
        """Raises for a sentence that will never settle. `states` has those that were seen."""
        lengths = self._shard.graph.sentence_lengths.take(sentences)
        allowed = limits.REPAIR_ROUNDS + lengths * np.minimum(lengths, limits.REPAIR_ROUNDS_A_WORD)
        overdue = sentences[rounds > allowed]
        if len(overdue):
            symptom = f"is still changing after {rounds} rounds"
            raise self._unsettled(int(overdue[0]), first_edit, symptom)
        for sentence in sentences.tolist():
            text = self._editor.texts[sentence]
            state = sentence, hash(text)
            if state in states:
                raise self._unsettled(sentence, first_edit, "comes back to where it was")
            states.add(state)
            is_long = len(text) > limits.GROWTH_FROM_CHARACTERS
            if is_long and len(text) > limits.GROWTH_FACTOR * self._original_sizes[sentence]:
                raise self._unsettled(sentence, first_edit, "keeps growing")

    @lazy
    def _original_sizes(self) -> list[int]:
        ranges = self._shard.sentence_ranges(self._original.numbers)
        return [end - start for start, end in ranges]

    def _unsettled(self, sentence: int, first_edit: int, symptom: str) -> RepairError:
        edits = self._editor.edits[first_edit:]
        counts = Counter(edit.rule for edit in edits if edit.sentence == sentence)
        names = [name for name, count in counts.items() if count > 1] or list(counts)
        verb = "settles" if len(names) == 1 else "settle"
        return self._editor.error(sentence, f"{' and '.join(names)} never {verb}: it {symptom}")

    # One round

    def _round(self, prepared: _Prepared, sentences: Ints) -> Ints:
        """Edits each sentence once, and returns those that have to be looked at again."""
        fixes = prepared.repair.fixes
        if fixes and self._waivers:
            sentences = np.setdiff1d(sentences, waived_sentences(self._waivers, fixes))
        again: list[int] = []
        for view, wanted in self._views(sentences):
            hits = prepared.query.run(view.checker.shard, view.checker)
            hits = hits.take(marked(wanted, len(view.numbers)).take(hits.sentence))
            if not len(hits):
                continue
            if prepared.independence.holds(view.checker, hits.nodes):
                edited = self._edit(prepared, view, hits, every_match=True)
                # Writing the same constants a second time would change nothing.
                if not prepared.independence.is_constant:
                    again += edited
            else:
                again += self._edit_leftmost(prepared, view, hits)
        return np.array(sorted(again), np.intp)

    @lazy
    def _waivers(self) -> list[Waiver]:
        return waivers(self._shard)

    def _views(self, sentences: Ints) -> list[tuple[_View, Ints]]:
        """The original shard for unedited sentences and a new one for the rest, and their rows."""
        texts = self._editor.texts
        ever_edited = np.fromiter(texts, np.intp, len(texts))
        is_edited = marked(ever_edited, self._sentence_count).take(sentences)
        views = []
        if not is_edited.all():
            views.append((self._original, sentences[~is_edited]))
        edited = sentences[is_edited]
        if len(edited):
            if self._reread is None or not np.array_equal(self._reread.numbers, edited):
                shard = self._shard.edited(edited, [texts[number] for number in edited.tolist()])
                self._reread = _View(Checker(shard), edited)
            views.append((self._reread, np.arange(len(edited))))
        return views

    def _edit_leftmost(self, prepared: _Prepared, view: _View, hits: Hits) -> list[int]:
        """Ways are built for each sentence's first matches, and for more only if those fail."""
        rank = ranks_in_runs(hits.sentence)
        edited: list[int] = []
        tried = 2
        while len(hits):
            edited += self._edit(prepared, view, hits.take(rank < tried), every_match=False)
            is_done = marked(np.array(edited, np.intp), self._sentence_count)
            rest = where((rank >= tried) & ~is_done.take(view.numbers.take(hits.sentence)))
            hits = hits.take(rest)
            rank = rank.take(rest)
            tried = min(4 * tried, tried + 64)
        return edited

    def _edit(self, prepared: _Prepared, view: _View, hits: Hits, every_match: bool) -> list[int]:
        """Hands each sentence and its ways to the editor. Returns those that changed."""
        repair = prepared.repair
        edited = []
        # A sentence's attempts may come in several parts.
        for (number, text), parts in groupby(_attempts(view, hits, repair), itemgetter(0)):
            attempts = chain.from_iterable(map(itemgetter(1), parts))
            if self._editor.edit(
                number, text, repair.name, prepared.actions.apply, attempts, every_match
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
    for ways in _ways(checker, hits, repair):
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
        ways = ways.take(~are_idle(checker, ways, repair.actions))
        for start in range(0, len(ways), _WAYS_AT_A_TIME):
            yield ways.take(slice(start, start + _WAYS_AT_A_TIME))
