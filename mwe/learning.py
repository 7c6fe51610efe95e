"""Learns a lexicon: proposes entries from annotated expressions, and keeps the precise ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from statistics import mode
from typing import NamedTuple

import numpy as np

from arcwise.logic.language.builder import Definitions
from arcwise.mwe.cupt import Annotation, annotated, read_annotation
from arcwise.mwe.entries import (
    FIXED,
    FLEXIBLE,
    MOST_FLEXIBLE_WORDS,
    SEMI_FIXED,
    Entry,
    normalise_word,
)
from arcwise.mwe.index import LexiconIndex
from arcwise.mwe.lexicon import Lexicon, lexicon_of
from arcwise.mwe.matching import Matcher, find
from arcwise.mwe.occurrences import Occurrences
from arcwise.mwe.scoring import Annotated, ExpressionScores, score_annotation
from arcwise.treebank.arrays import Ints, offsets, where
from arcwise.treebank.column import ABSENT
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard
from arcwise.treebank.universal import TAGS

# These are paths of the pack `mwe`, and an empty one is the default. Where the data cannot tell
# them apart, the first is taken.
_LINKS = ("", "mwe_arc", "mwe_loose")
_SLOT_LINKS = ("mwe_arc", "")
# A slot is a guess about unseen words, so several must have filled it.
_LEAST_FILLERS = 2
# Rounding keeps an entry whose precision is exactly the least from failing by a float's error.
_GAIN_DECIMALS = 9

_TrainingData = Sequence[tuple[Shard, Annotation]]
# Entries for one expression, of which the lexicon gets one at most.
_Alternatives = list[Entry]


class _Example(NamedTuple):
    """One annotated expression. `slots` has the slot that could stand for each word, if any."""

    category: str
    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    slots: tuple[str, ...]


class _Trial(NamedTuple):
    """How often an entry is found in the training data, and how often rightly."""

    entry: Entry
    right: int
    found: int


class LexiconLearner(NamedTuple):
    """The settings for learning.

    Attributes:
        min_precision: Entries that are right less often than this are dropped.
        slots: Whether to try entries with a slot.
        defined: Definitions that take the place of the pack's links.
    """

    min_precision: float
    slots: bool = True
    defined: Definitions | None = None

    def learn(self, shards: Sequence[Shard]) -> Lexicon:
        """A lexicon with the columns `right` and `found`. Entries with a slot come last."""
        data = [(shard, read_annotation(shard)) for shard in shards]
        examples = [example for shard, gold in data for example in _examples(shard, gold)]
        if not examples:
            raise ArcwiseError("there is no annotated expression to learn from")
        trials = self._best_of_each(_listed_entries(examples), data, least_right=1)
        trials.sort(key=lambda trial: (-trial.right, trial.entry))
        if self.slots:
            listed = self._index([trial.entry for trial in trials])
            with_slots = self._best_of_each(_slot_entries(examples), data, _LEAST_FILLERS, listed)
            with_slots.sort(key=lambda trial: (-trial.right / trial.found, trial.entry))
            trials += with_slots
        notes = {
            "right": [trial.right for trial in trials],
            "found": [trial.found for trial in trials],
        }
        return lexicon_of([trial.entry for trial in trials], notes)

    def _index(self, entries: Sequence[Entry]) -> LexiconIndex:
        return LexiconIndex(lexicon_of(entries), defined=self.defined)

    def _best_of_each(
        self,
        groups: list[_Alternatives],
        data: _TrainingData,
        least_right: int,
        listed: LexiconIndex | None = None,
    ) -> list[_Trial]:
        """The best entry of each group, if it is right often enough."""
        trials = iter(self._trials([entry for group in groups for entry in group], data, listed))
        kept = []
        for group in groups:
            best = max(islice(trials, len(group)), key=self._gain)
            if best.right >= least_right and self._gain(best) >= 0:
                kept.append(best)
        return kept

    def _trials(
        self, entries: list[Entry], data: _TrainingData, listed: LexiconIndex | None
    ) -> list[_Trial]:
        """Tags the data with each entry alone, apart from words that `listed` would take first."""
        index = self._index(entries)
        right_counts = np.zeros(len(entries), np.intp)
        found_counts = np.zeros(len(entries), np.intp)
        for shard, gold in data:
            found = Matcher(index, shard).of_each_entry()
            is_counted = gold.is_annotated.take(shard.graph.sentence.take(found.first))
            if listed is not None:
                taken = _leave_one_out(find(listed, shard), gold.occurrences)
                is_counted &= ~found.overlaps(taken)
            is_right = found.is_among(gold.occurrences)
            right_counts += np.bincount(found.label[is_counted & is_right], minlength=len(entries))
            found_counts += np.bincount(found.label[is_counted], minlength=len(entries))
        return list(map(_Trial, entries, right_counts.tolist(), found_counts.tolist()))

    def _gain(self, trial: _Trial) -> float:
        """How many more times the entry is right than the least precision demands."""
        return round(trial.right - self.min_precision * trial.found, _GAIN_DECIMALS)

    def cross_validate(self, shards: Sequence[Shard], folds: int) -> ExpressionScores:
        """Tags each fold (every nth sentence) with a lexicon learned from the others."""
        total = sum(shard.graph.sentence_count for shard in shards)
        if not 2 <= folds <= total:
            raise ArcwiseError(f"cross-validation needs 2 to {total} folds: one a sentence")
        gold = []
        system = []
        for fold in range(folds):
            training, held_out = _split(shards, fold, folds)
            index = LexiconIndex(self.learn(training), defined=self.defined)
            for shard in held_out:
                found = find(index, shard)
                tagged = annotated(shard, found, index.category.take(found.label))
                gold.append(Annotated.of(shard))
                system.append(Annotated.of(Shard(tagged)))
        return score_annotation(Annotated.joined(gold), Annotated.joined(system))


def _split(shards: Sequence[Shard], fold: int, folds: int) -> tuple[list[Shard], list[Shard]]:
    """The sentences outside a fold, and those in it."""
    training = []
    held_out = []
    start = 0
    for shard in shards:
        stop = start + shard.graph.sentence_count
        is_held_out = np.arange(start, stop) % folds == fold
        training.append(_subset(shard, where(~is_held_out)))
        held_out.append(_subset(shard, where(is_held_out)))
        start = stop
    return training, held_out


def _subset(shard: Shard, sentences: Ints) -> Shard:
    return shard.edited(sentences, shard.sentence_texts(sentences))


def _leave_one_out(listed: Occurrences, gold: Occurrences) -> Occurrences:
    """The occurrences whose entry is right somewhere else too, and so would be known without them.

    The others stand for the unseen expressions of a new text, which are what slots are for.
    """
    is_right = listed.is_among(gold)
    right_by_entry = np.bincount(listed.label, weights=is_right)
    right_elsewhere = right_by_entry.take(listed.label) - is_right
    return listed.take(where(right_elsewhere > 0))


def _examples(shard: Shard, gold: Annotation) -> Iterator[_Example]:
    found = gold.occurrences

    def values(key: str) -> list[str]:
        return shard.attributes.text(key).take(found.words).texts()

    forms = [normalise_word(form) for form in values("form")]
    lemmas = [
        form if lemma == ABSENT else normalise_word(lemma)
        for form, lemma in zip(forms, values("lemma"), strict=True)
    ]
    slots = list(map(_slot, values("upos"), values("deprel")))
    bounds = pairwise(offsets(found.sizes).tolist())
    for category, (start, stop) in zip(gold.categories, bounds, strict=True):
        own = slice(start, stop)
        yield _Example(category, tuple(forms[own]), tuple(lemmas[own]), tuple(slots[own]))


def _slot(tag: str, relation: str) -> str:
    """Empty where the tags give nothing to go by, or would need quotation marks."""
    is_plain = tag in TAGS and all(part.isalpha() for part in relation.split(":"))
    return f"{{{tag} & deprel={relation}}}" if is_plain else ""


def _can_be_flexible(words: Sequence[str]) -> bool:
    return 1 < len(words) <= MOST_FLEXIBLE_WORDS


def _listed_entries(examples: list[_Example]) -> list[_Alternatives]:
    """For each set of lemmas, an entry of each flexibility and link."""
    by_lemmas: dict[tuple[str, ...], list[_Example]] = defaultdict(list)
    for example in examples:
        by_lemmas[tuple(sorted(example.lemmas))].append(example)
    groups = []
    for same in by_lemmas.values():
        category = mode(example.category for example in same)
        lemmas = mode(example.lemmas for example in same)
        forms = mode(example.forms for example in same)
        alternatives = []
        if _can_be_flexible(lemmas):
            alternatives += [Entry(lemmas, category, FLEXIBLE, link) for link in _LINKS]
        alternatives.append(Entry(lemmas, category, SEMI_FIXED))
        alternatives.append(Entry(forms, category, FIXED))
        groups.append(alternatives)
    return groups


class _Generalised(NamedTuple):
    """An example with a slot in place of one lemma, the filler."""

    words: tuple[str, ...]
    category: str
    filler: str


def _generalisations(example: _Example) -> Iterator[_Generalised]:
    if not _can_be_flexible(example.lemmas):
        return
    for place, slot in enumerate(example.slots):
        if slot:
            words = (*example.lemmas[:place], slot, *example.lemmas[place + 1 :])
            yield _Generalised(words, example.category, example.lemmas[place])


def _slot_entries(examples: list[_Example]) -> list[_Alternatives]:
    """Entries with a slot in place of one word, where different words have stood there."""
    by_words: dict[tuple[str, ...], list[_Generalised]] = defaultdict(list)
    for example in examples:
        for generalised in _generalisations(example):
            by_words[tuple(sorted(generalised.words))].append(generalised)
    groups = []
    for same in by_words.values():
        fillers = {generalised.filler for generalised in same}
        if len(fillers) >= _LEAST_FILLERS:
            words = mode(generalised.words for generalised in same)
            category = mode(generalised.category for generalised in same)
            groups.append([Entry(words, category, FLEXIBLE, link) for link in _SLOT_LINKS])
    return groups
