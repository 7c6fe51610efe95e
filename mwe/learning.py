"""Learns a lexicon: proposes entries from annotated expressions, and keeps those that pay."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

import numpy as np

from arcwise.logic.language.builder import Definitions
from arcwise.mwe.cupt import Annotation, annotated, read_annotation
from arcwise.mwe.index import LexiconIndex
from arcwise.mwe.lexicon import FIXED, FLEXIBLE, FLEXIBLE_WORDS, SEMI_FIXED, Entry, Lexicon, literal
from arcwise.mwe.matching import Matcher, find
from arcwise.mwe.occurrences import Occurrences
from arcwise.mwe.scoring import Annotated, ExpressionScores
from arcwise.treebank.arrays import Ints, offsets, where
from arcwise.treebank.column import ABSENT
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard
from arcwise.treebank.universal import TAGS

# The paths of the pack `mwe`. Where the data cannot tell them apart, the first is taken.
_LINKS = ("", "mwe_arc", "mwe_loose")
_SLOT_LINKS = ("mwe_arc", "")
# A slot is a guess about unseen words, so several must have filled it.
_FILLERS = 2


class _Example(NamedTuple):
    """One annotated expression, word by word."""

    category: str
    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    slots: tuple[str, ...]


class _Trial(NamedTuple):
    entry: Entry
    right: int
    found: int


class LexiconLearner(NamedTuple):
    min_precision: float
    slots: bool = True
    defined: Definitions | None = None

    def learn(self, shards: Sequence[Shard]) -> Lexicon:
        data = [(shard, read_annotation(shard)) for shard in shards]
        examples = [example for shard, gold in data for example in _examples(shard, gold)]
        if not examples:
            raise ArcwiseError("there is no annotated expression to learn from")
        trials = self._chosen(_listed(examples), data, None)
        trials.sort(key=lambda trial: (-trial.right, trial.entry))
        if self.slots:
            guesses = self._chosen(_with_slots(examples), data, self._index(trials))
            trials += sorted(guesses, key=lambda trial: (-trial.right / trial.found, trial.entry))
        return Lexicon.of(((entry, counts) for entry, *counts in trials), ("right", "found"))

    def _index(self, trials: Sequence[_Trial]) -> LexiconIndex:
        return LexiconIndex(Lexicon.of((trial.entry, ()) for trial in trials), (), self.defined)

    def _chosen(
        self,
        rivals: list[list[Entry]],
        data: list[tuple[Shard, Annotation]],
        known: LexiconIndex | None,
    ) -> list[_Trial]:
        """The best of each list of rivals, if it is right often enough."""
        entries = [entry for group in rivals for entry in group]
        index = self._index([_Trial(entry, 0, 0) for entry in entries])
        counts = np.zeros((2, len(entries)), np.intp)
        for shard, gold in data:
            found = Matcher(index, shard).of_each_entry()
            counted = gold.is_annotated.take(shard.graph.sentence.take(found.first))
            if known:
                counted &= ~found.touching(_seen_elsewhere(find(known, shard), gold.occurrences))
            is_right = np.isin(found.fingerprints, gold.occurrences.fingerprints)
            for row, chosen in enumerate([counted & is_right, counted]):
                counts[row] += np.bincount(found.label[chosen], minlength=len(entries))
        trials = list(map(_Trial, entries, *counts.tolist()))
        bounds = offsets(np.array([len(group) for group in rivals], np.intp)).tolist()
        best = (max(trials[a:b], key=self._gain) for a, b in pairwise(bounds))
        least = _FILLERS if known else 1
        return [trial for trial in best if trial.right >= least and self._gain(trial) >= 0]

    def _gain(self, trial: _Trial) -> float:
        return round(trial.right - self.min_precision * trial.found, 9)

    def cross_validate(self, shards: Sequence[Shard], folds: int) -> ExpressionScores:
        """Tags each fold (every nth sentence) with a lexicon learned from the others."""
        counts = np.array([shard.graph.sentence_count for shard in shards])
        if not 2 <= folds <= counts.sum():
            raise ArcwiseError(f"cross-validation needs 2 to {counts.sum()} folds: one a sentence")
        numbers = [
            np.arange(count) + at for count, at in zip(counts, offsets(counts), strict=False)
        ]
        gold = []
        system = []
        for fold in range(folds):
            held_out, rest = (
                [
                    _part(shard, where((number % folds == fold) == is_held_out))
                    for shard, number in zip(shards, numbers, strict=True)
                ]
                for is_held_out in (True, False)
            )
            index = LexiconIndex(self.learn(rest), (), self.defined)
            for shard in held_out:
                found = find(index, shard)
                tagged = annotated(shard, found, index.category.take(found.label))
                gold.append(Annotated.of(shard))
                system.append(Annotated.of(Shard(tagged)))
        return ExpressionScores.of(Annotated.joined(gold), Annotated.joined(system))


def _part(shard: Shard, sentences: Ints) -> Shard:
    return shard.edited(sentences, shard.sentence_texts(sentences))


def _seen_elsewhere(listed: Occurrences, gold: Occurrences) -> Occurrences:
    """What the listed entries would claim in new text: not the example that each came from."""
    is_right = np.isin(listed.fingerprints, gold.fingerprints)
    right = np.bincount(listed.label, is_right).take(listed.label)
    return listed.take(where(right > is_right))


def _examples(shard: Shard, gold: Annotation) -> Iterator[_Example]:
    found = gold.occurrences
    forms, lemmas, tags, relations = (
        shard.attributes.text(key).take(found.words).texts()
        for key in ("form", "lemma", "upos", "deprel")
    )
    lemmas = [form if lemma == ABSENT else lemma for form, lemma in zip(forms, lemmas, strict=True)]
    columns = [*map(literal, forms)], [*map(literal, lemmas)], [*map(_slot, tags, relations)]
    for category, *words in zip(gold.categories, *map(found.grouped, columns), strict=True):
        yield _Example(category, *map(tuple, words))


def _slot(tag: str, relation: str) -> str:
    """Empty where the tags give nothing to go by, or would need quotation marks."""
    is_plain = tag in TAGS and all(part.isalpha() for part in relation.split(":"))
    return f"{{{tag} & deprel={relation}}}" if is_plain else ""


def _listed(examples: list[_Example]) -> list[list[Entry]]:
    """For each set of lemmas, an entry of each flexibility."""
    groups: dict[tuple[str, ...], list[_Example]] = defaultdict(list)
    for example in examples:
        groups[tuple(sorted(example.lemmas))].append(example)
    rivals = []
    for group in groups.values():
        category = mode(example.category for example in group)
        lemmas = mode(e.lemmas for e in group)
        forms = mode(e.forms for e in group)
        links = _LINKS if 1 < len(lemmas) <= FLEXIBLE_WORDS else ()
        rivals.append(
            [
                *(Entry(lemmas, category, FLEXIBLE, link) for link in links),
                Entry(lemmas, category, SEMI_FIXED),
                Entry(forms, category, FIXED),
            ]
        )
    return rivals


def _with_slots(examples: list[_Example]) -> list[list[Entry]]:
    """Entries with a slot in place of one word, where different words have stood there."""
    groups: dict[tuple[str, ...], list[tuple[Entry, str]]] = defaultdict(list)
    for category, _, lemmas, slots in examples:
        for at, slot in enumerate(slots if 1 < len(slots) <= FLEXIBLE_WORDS else ()):
            if slot:
                words = (*lemmas[:at], slot, *lemmas[at + 1 :])
                groups[tuple(sorted(words))].append((Entry(words, category), lemmas[at]))
    rivals = []
    for group in groups.values():
        if len({filler for _, filler in group}) >= _FILLERS:
            words = mode(e.words for e, _ in group)
            category = mode(e.category for e, _ in group)
            rivals.append([Entry(words, category, FLEXIBLE, link) for link in _SLOT_LINKS])
    return rivals
