"""The scores of the CoNLL 2018 shared task (Zeman et al., 2018), and where the errors lie."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from arcwise.compare.alignment import CharacterSpans, align
from arcwise.compare.words import NO_HEAD, ROOT, Words, comparable, main_types
from arcwise.query.tally import tally
from arcwise.treebank.arrays import Ints, Mask, marked, offsets, where
from arcwise.treebank.column import Column
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.lazy import lazy
from arcwise.treebank.universal import CONTENT, FEATURES, FUNCTIONAL


class Score(NamedTuple):
    """Counts; the properties are percentages."""

    correct: int
    gold: int
    system: int

    @property
    def precision(self) -> float:
        return 100 * (self.correct / (self.system or 1))

    @property
    def recall(self) -> float:
        return 100 * (self.correct / (self.gold or 1))

    @property
    def f1(self) -> float:
        return 100 * (2 * self.correct / (self.gold + self.system or 1))


class Difference(NamedTuple):
    """One system's F1 less another's, its 95% interval, and the two-sided p-value."""

    points: float
    low: float
    high: float
    p: float


class Scores(Mapping[str, float]):
    """F1 percentages by name. `counts[name]` has precision and recall too."""

    def __init__(self, gold: Words, system: Words, chosen: Mask | None = None) -> None:
        """With `chosen`, only those gold words count, and the system's that pair with them."""
        if not len(gold.head):
            raise ArcwiseError("the gold treebank has no words")
        if chosen is not None and not chosen.any():
            raise ArcwiseError("the formula holds at no gold word, so there is nothing to score")
        self._gold = gold
        self._system = system
        self._alignment = pairs = align(gold, system)
        self._relations = main_types(gold.text["deprel"]), main_types(system.text["deprel"])
        self._right = self._judge()
        self._in_gold = np.ones(len(gold.head), bool) if chosen is None else chosen
        self._in_pairs = self._in_gold.take(pairs.gold)
        self._in_system = (
            np.ones(len(system.head), bool)
            if chosen is None
            else marked(pairs.system[self._in_pairs], len(system.head))
        )
        self.counts = self._segmentation() if chosen is None else {}
        for name in self._right:
            self.counts[name] = Score(*(int(np.count_nonzero(mask)) for mask in self._masks(name)))

    def __getitem__(self, name: str) -> float:
        return self.counts[name].f1

    def __iter__(self) -> Iterator[str]:
        return iter(self.counts)

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        return (
            f"<Scores: {', '.join(f'{name} {self[name]:.2f}' for name in ('UAS', 'LAS', 'CLAS'))}>"
        )

    def _agree(self, gold: Column, system: Column) -> Mask:
        ours, theirs = comparable(gold, system)
        agree: Mask = ours.take(self._alignment.gold) == theirs.take(self._alignment.system)
        return agree

    def _judge(self) -> dict[str, Mask]:
        """For each measure, which pairs of words are right."""
        gold = self._gold
        system = self._system
        pairs = self._alignment
        upos, xpos, lemma = (
            self._agree(gold.text[key], system.text[key]) for key in ("upos", "xpos", "lemma")
        )
        lemma |= (gold.text["lemma"].equal_to("_") | (gold.text["lemma"].codes == 0)).take(
            pairs.gold
        )
        feats = self._agree(_universal(gold.text["feats"]), _universal(system.text["feats"]))
        # The last two places answer for the heads NO_HEAD and ROOT.
        gold_row = np.full(len(system.head) + 2, NO_HEAD - 1)
        gold_row[pairs.system] = pairs.gold
        gold_row[ROOT] = ROOT
        attached = gold_row.take(system.head.take(pairs.system)) == gold.head.take(pairs.gold)
        labelled = attached & self._agree(*self._relations)

        def function_words(words: Words, rows: Ints) -> Ints:
            return np.bincount(words.head.take(rows) + 2, minlength=len(words.head) + 2)[2:]

        ours, theirs = (
            relations.having(relations.vocabulary.accepting(FUNCTIONAL))
            for relations in self._relations
        )
        shared = function_words(
            gold, pairs.gold[labelled & upos & feats & ours.take(pairs.gold)]
        ).take(pairs.gold)
        same_children = (function_words(gold, where(ours)).take(pairs.gold) == shared) & (
            function_words(system, where(theirs)).take(pairs.system) == shared
        )
        return {
            "Words": np.ones(len(pairs.gold), bool),
            "UPOS": upos,
            "XPOS": xpos,
            "UFeats": feats,
            "AllTags": upos & xpos & feats,
            "Lemmas": lemma,
            "UAS": attached,
            "LAS": labelled,
            "CLAS": labelled,
            "MLAS": labelled & upos & feats & same_children,
            "BLEX": labelled & lemma,
        }

    def _masks(self, name: str) -> tuple[Mask, Mask, Mask]:
        """The right pairs, and the gold and system words that count."""
        gold = self._in_gold
        system = self._in_system
        if name in ("CLAS", "MLAS", "BLEX"):
            ours, theirs = self._content
            gold = gold & ours
            system = system & theirs
        return self._right[name] & gold.take(self._alignment.gold), gold, system

    @lazy
    def _content(self) -> list[Mask]:
        return [
            relations.having(relations.vocabulary.accepting(CONTENT))
            for relations in self._relations
        ]

    def _segmentation(self) -> dict[str, Score]:
        def packed(spans: CharacterSpans, first: Ints, last: Ints) -> Ints:
            keys: Ints = spans.start.take(first) << 32 | spans.end.take(last)
            return keys

        tokens = []
        sentences = []
        for words, spans in zip((self._gold, self._system), self._alignment[2:], strict=True):
            bounds = offsets(words.sentence_lengths)
            firsts = where(words.opens_token)
            tokens.append(packed(spans, firsts, firsts))
            sentences.append(packed(spans, bounds[:-1], bounds[1:] - 1))
        return {
            name: Score(
                len(np.intersect1d(ours, theirs, assume_unique=True)), len(ours), len(theirs)
            )
            for name, (ours, theirs) in (("Tokens", tokens), ("Sentences", sentences))
        }

    def by_relation(self) -> dict[str, Score]:
        """LAS for each relation, commonest first."""
        (ours, theirs) = self._relations
        (right, gold, system) = self._masks("LAS")
        parts = (
            ours.take(self._alignment.gold[right]),
            ours.take(where(gold)),
            theirs.take(where(system)),
        )
        counts = [
            Counter({group[0] or "_": n for group, n in tally([part]).items()}) for part in parts
        ]
        names = sorted(counts[1] | counts[2], key=lambda name: (-counts[1][name], name))
        return {name: Score(*(count[name] for count in counts)) for name in names}

    def confusions(self, most: int = 10) -> list[tuple[str, str, bool, int]]:
        """The commonest errors: gold relation, system's relation, whether the head was right,
        count.
        """
        pairs = self._alignment
        wrong = where(~self._right["LAS"] & self._in_pairs)
        heads = Column.of_texts(["no", "yes"]).take(self._right["UAS"].take(wrong).astype(np.intp))
        counts = tally(
            [
                self._relations[0].take(pairs.gold[wrong]),
                self._relations[1].take(pairs.system[wrong]),
                heads,
            ]
        )
        rows = (
            (gold or "_", system or "_", head == "yes", n)
            for (gold, system, head), n in counts.items()
        )
        return sorted(rows, key=lambda row: (-row[3], row))[:most]

    def _by_sentence(self, name: str) -> Ints:
        """For each gold sentence: twice the right words, and the gold and system words together."""
        pairs = self._alignment
        sentence = self._gold.sentence
        right, gold, system = self._masks(name)
        covering = (
            np.searchsorted(pairs.gold_spans.start, pairs.system_spans.start[system], "right") - 1
        )
        counts = (
            np.bincount(sentence[rows], minlength=sentence[-1] + 1)
            for rows in (pairs.gold[right], gold, covering)
        )
        correct, ours, theirs = counts
        return np.stack([2 * correct, ours + theirs], 1)

    def against(
        self, other: "Scores", name: str = "LAS", samples: int = 1000, seed: int = 0
    ) -> Difference:
        """A paired bootstrap: both systems are scored on the same resamplings of the gold
        sentences.
        """
        counts = np.hstack([self._by_sentence(name), other._by_sentence(name)]).astype(float)
        generator = np.random.default_rng(seed)
        size = len(counts)
        drawn = (
            np.bincount(generator.integers(size, size=size), minlength=size) for _ in range(samples)
        )
        totals = np.array([times @ counts for times in drawn])
        f1 = 100 * totals[:, ::2] / np.maximum(totals[:, 1::2], 1)
        differences = f1[:, 0] - f1[:, 1]
        rarer = min(np.count_nonzero(differences <= 0), np.count_nonzero(differences >= 0))
        low, high = np.percentile(differences, [2.5, 97.5]).tolist()
        return Difference(
            self[name] - other[name], low, high, min(1.0, 2 * (int(rarer) + 1) / (samples + 1))
        )


def _universal(feats: Column) -> Column:
    def kept(value: str) -> str:
        return "|".join(
            sorted(item for item in value.split("|") if item.partition("=")[0] in FEATURES)
        )

    return feats.mapped(map(kept, feats.vocabulary.values))
