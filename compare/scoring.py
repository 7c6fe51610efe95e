"""The scores of the CoNLL 2018 shared task (Zeman et al., 2018), and where the errors lie."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from arcwise.compare.alignment import CharacterSpans, align
from arcwise.compare.bootstrap import Difference, paired_bootstrap
from arcwise.compare.gold_arcs import GoldArcs
from arcwise.compare.words import Words, shared_codes, without_subtypes
from arcwise.query.tally import tally
from arcwise.treebank import defaults
from arcwise.treebank.arrays import Ints, Mask, marked, offsets, where
from arcwise.treebank.column import ABSENT, Column
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.universal import CONTENT, FEATURES, FUNCTIONAL

_OVER_CONTENT_WORDS = ("CLAS", "MLAS", "BLEX")


class Score(NamedTuple):
    """Counts of words, tokens or sentences. The properties are percentages."""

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


class Confusion(NamedTuple):
    """How many wrong words have this relation in the gold and that one in the system."""

    gold: str
    system: str
    same_head: bool
    words: int


class _Counted(NamedTuple):
    """What one measure counts: the pairs that are right, and the words of either side."""

    right_pairs: Mask
    gold_words: Mask
    system_words: Mask


class Scores(Mapping[str, float]):
    """A system's F1, as a percentage, by the name of the measure.

    Attributes:
        counts: For each measure, `correct`, `gold`, `system`, `precision`, `recall` and `f1`.

    >>> gold = arcwise.load("examples/english.conllu")
    >>> parsed = arcwise.Treebank.from_text(gold.to_conllu().replace("\\tobl\\t", "\\tnmod\\t"))
    >>> scores = gold.score(parsed)
    >>> scores["UAS"], scores["LAS"], scores.counts["LAS"].correct
    (100.0, 97.5, 117)
    """

    def __init__(
        self, gold: Words, system: Words, chosen: Mask | None = None, *, whole_labels: bool = False
    ) -> None:
        # With `chosen`, only those gold words count, and the system's that pair with them.
        if not gold.size:
            raise ArcwiseError("the gold treebank has no words")
        if chosen is not None and not chosen.any():
            raise ArcwiseError("the formula holds at no gold word, so there is nothing to score")
        self._gold = gold
        self._system = system
        self._pairs = align(gold, system)
        self._gold_types = without_subtypes(gold.text["deprel"])
        self._system_types = without_subtypes(system.text["deprel"])
        # The types still tell content words from function words, even if whole labels are judged.
        self._gold_labels = gold.text["deprel"] if whole_labels else self._gold_types
        self._system_labels = system.text["deprel"] if whole_labels else self._system_types
        arcs = GoldArcs.of_alignment(gold, system, self._pairs, whole_labels=whole_labels)
        self._right = self._right_pairs(arcs)

        self.counts: dict[str, Score] = {}
        if chosen is None:
            self._gold_chosen: Mask = np.ones(gold.size, bool)
            self._system_chosen: Mask = np.ones(system.size, bool)
            self.counts |= self._segmentation()
        else:
            self._gold_chosen = chosen
            partners = self._pairs.system[chosen.take(self._pairs.gold)]
            self._system_chosen = marked(partners, system.size)
        for name in self._right:
            sizes = (int(np.count_nonzero(mask)) for mask in self._counted(name))
            self.counts[name] = Score(*sizes)

    def __getitem__(self, name: str) -> float:
        return self.counts[name].f1

    def __iter__(self) -> Iterator[str]:
        return iter(self.counts)

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        figures = (f"{name} {self[name]:.2f}" for name in ("UAS", "LAS", "CLAS"))
        return f"<Scores: {', '.join(figures)}>"

    def by_relation(self) -> dict[str, Score]:
        """LAS for each relation, commonest first. Subtypes are apart only with `whole_labels`.

        >>> gold = arcwise.load("examples/english.conllu")
        >>> gold.score(gold).by_relation()["punct"]
        Score(correct=19, gold=19, system=19)
        """
        counted = self._counted("LAS")
        correct = _count_labels(self._gold_labels, self._pairs.gold[counted.right_pairs])
        in_gold = _count_labels(self._gold_labels, where(counted.gold_words))
        in_system = _count_labels(self._system_labels, where(counted.system_words))
        names = sorted(in_gold | in_system, key=lambda name: (-in_gold[name], name))
        return {name: Score(correct[name], in_gold[name], in_system[name]) for name in names}

    def confusions(self, most: int = defaults.CONFUSIONS) -> list[Confusion]:
        """The commonest errors: both relations, whether the head was right, and how often.

        Args:
            most: How many kinds of error to list.

        >>> gold = arcwise.load("examples/english.conllu")
        >>> text = gold.to_conllu().replace("\\tobl\\t", "\\tnmod\\t")
        >>> gold.score(arcwise.Treebank.from_text(text)).confusions()
        [Confusion(gold='obl', system='nmod', same_head=True, words=3)]
        """
        pairs = self._pairs
        wrong = where(~self._right["LAS"] & self._gold_chosen.take(pairs.gold))
        has_right_head = self._right["UAS"].take(wrong).astype(np.intp)
        counts = tally(
            [
                self._gold_labels.take(pairs.gold[wrong]),
                self._system_labels.take(pairs.system[wrong]),
                Column.of_texts(["no", "yes"]).take(has_right_head),
            ]
        )
        confusions = [
            Confusion(gold or ABSENT, system or ABSENT, same_head == "yes", count)
            for (gold, system, same_head), count in counts.items()
        ]
        return sorted(confusions, key=lambda confusion: (-confusion.words, confusion))[:most]

    def against(
        self,
        other: "Scores",
        name: str = "LAS",
        samples: int = defaults.BOOTSTRAP_SAMPLES,
        seed: int = defaults.BOOTSTRAP_SEED,
    ) -> Difference:
        """This system's F1 less another's, with its 95% interval and p, by a paired bootstrap.

        Args:
            other: Another system's scores against the same gold.
            name: The measure.
            samples: How many times the gold sentences are drawn anew.
            seed: Makes the drawing repeatable.

        >>> gold = arcwise.load("examples/english.conllu")
        >>> text = gold.to_conllu().replace("\\tobl\\t", "\\tnmod\\t")
        >>> gold.score(gold).against(gold.score(arcwise.Treebank.from_text(text))).points
        2.5
        """
        return paired_bootstrap(self._by_sentence(name), other._by_sentence(name), samples, seed)

    def _right_pairs(self, arcs: GoldArcs) -> dict[str, Mask]:
        """For each measure, which pairs of words are right."""
        gold = self._gold.text
        system = self._system.text
        pairs = self._pairs
        upos = self._agree(gold["upos"], system["upos"])
        xpos = self._agree(gold["xpos"], system["xpos"])
        feats = self._agree(_universal(gold["feats"]), _universal(system["feats"]))
        # Where the gold has no lemma, any lemma is right.
        lacks_lemma = gold["lemma"].equal_to(ABSENT) | (gold["lemma"].codes == 0)
        lemma = self._agree(gold["lemma"], system["lemma"]) | lacks_lemma.take(pairs.gold)

        attached = arcs.has_right_head(self._system.head).take(pairs.system)
        labelled = arcs.is_right(self._system.head, system["deprel"]).take(pairs.system)
        analysed = labelled & upos & feats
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
            "MLAS": analysed & self._same_function_words(analysed),
            "BLEX": labelled & lemma,
        }

    def _agree(self, gold: Column, system: Column) -> Mask:
        gold_codes, system_codes = shared_codes(gold, system)
        agree: Mask = gold_codes.take(self._pairs.gold) == system_codes.take(self._pairs.system)
        return agree

    def _same_function_words(self, analysed: Mask) -> Mask:
        """For each pair, whether all the function words below it, on both sides, are `analysed`."""
        pairs = self._pairs
        in_gold = _has_type(self._gold_types, FUNCTIONAL)
        in_system = _has_type(self._system_types, FUNCTIONAL)
        right_ones = pairs.gold[analysed & in_gold.take(pairs.gold)]
        right = _count_dependents(self._gold, right_ones).take(pairs.gold)
        gold = _count_dependents(self._gold, where(in_gold)).take(pairs.gold)
        system = _count_dependents(self._system, where(in_system)).take(pairs.system)
        same: Mask = (gold == right) & (system == right)
        return same

    def _counted(self, name: str) -> _Counted:
        gold = self._gold_chosen
        system = self._system_chosen
        if name in _OVER_CONTENT_WORDS:
            gold = gold & _has_type(self._gold_types, CONTENT)
            system = system & _has_type(self._system_types, CONTENT)
        return _Counted(self._right[name] & gold.take(self._pairs.gold), gold, system)

    def _segmentation(self) -> dict[str, Score]:
        gold = _segments(self._gold, self._pairs.gold_spans)
        system = _segments(self._system, self._pairs.system_spans)
        scores = {}
        for name in gold:
            shared = np.intersect1d(gold[name], system[name], assume_unique=True)
            scores[name] = Score(len(shared), len(gold[name]), len(system[name]))
        return scores

    def _by_sentence(self, name: str) -> Ints:
        """For each gold sentence: twice the right words, and the gold and system words together."""
        pairs = self._pairs
        counted = self._counted(name)
        sentence = self._gold.sentence

        def per_sentence(gold_rows: Ints | Mask) -> Ints:
            return np.bincount(sentence[gold_rows], minlength=sentence[-1] + 1)

        # A system's word counts in the sentence of the gold word that covers its first character.
        system_starts = pairs.system_spans.start[counted.system_words]
        covering = np.searchsorted(pairs.gold_spans.start, system_starts, "right") - 1
        correct = per_sentence(pairs.gold[counted.right_pairs])
        both_sides = per_sentence(counted.gold_words) + per_sentence(covering)
        return np.stack([2 * correct, both_sides], 1)


def _segments(words: Words, spans: CharacterSpans) -> dict[str, Ints]:
    """The start and the end of each token and of each sentence, packed into one number."""
    first_words = where(words.opens_token)
    bounds = offsets(words.sentence_lengths)
    return {
        "Tokens": spans.start.take(first_words) << 32 | spans.end.take(first_words),
        "Sentences": spans.start.take(bounds[:-1]) << 32 | spans.end.take(bounds[1:] - 1),
    }


def _has_type(types: Column, wanted: frozenset[str]) -> Mask:
    return types.having(types.vocabulary.accepting(wanted))


def _count_labels(labels: Column, rows: Ints) -> Counter[str]:
    counts = tally([labels.take(rows)])
    return Counter({name or ABSENT: count for (name,), count in counts.items()})


def _count_dependents(words: Words, rows: Ints) -> Ints:
    """For each word, how many of these rows hang from it."""
    heads = words.head.take(rows)
    return np.bincount(heads[heads >= 0], minlength=words.size)


def _universal(feats: Column) -> Column:
    """FEATS with only the features that the shared task scored, in a fixed order."""

    def kept(value: str) -> str:
        items = (item for item in value.split("|") if item.partition("=")[0] in FEATURES)
        return "|".join(sorted(items))

    return feats.mapped(map(kept, feats.vocabulary.values))
