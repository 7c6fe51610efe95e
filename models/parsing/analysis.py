"""What a parser makes of a shard: its best trees, and how likely they and the other arcs are."""

from collections.abc import Sequence

import numpy as np

from arcwise.models.labelling import ArcLabels, labelled
from arcwise.models.parsing.adagrad import softmax
from arcwise.models.parsing.candidates import heads_to_include
from arcwise.models.parsing.decoding import best_heads
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.scorer import Arcs
from arcwise.models.parsing.stages import Evidence
from arcwise.models.parsing.word_features import guide_query
from arcwise.treebank.arrays import Floats, Ints, Mask
from arcwise.treebank.column import Column
from arcwise.treebank.lazy import lazy
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import Copies, Worlds, with_trees

# What a label's margins are multiplied by to give its log probability, chosen on development data.
_SHARPNESS_OF_LABELS = 4.5
# A sentence follows another scheme if the model does not know this share of its relations.
_SHARE_OF_FOREIGN_RELATIONS = 0.2


class Analysis:
    """Each part is worked out when first asked for.

    Args:
        parser: The model.
        shard: The tagged words.
        trust: What is added to the probability of each arc that the shard has already.

    Attributes:
        has_other_scheme: Whether some trees are not trusted, because of their relations.

    Raises:
        ReadError: The words are not tagged as the parser expects.
    """

    def __init__(self, parser: Parser, shard: Shard, trust: float = 0) -> None:
        parser.expectations.require(shard)
        self.parser = parser
        self.labeller = parser.labeller
        self._given = Copies(shard).with_own_trees()
        graph = self._given.graph
        self._is_trusted = _has_known_scheme(self._given, self.labeller.labels) & bool(trust)
        self.has_other_scheme = bool(trust) and (graph.has_head[:-1] & ~self._is_trusted).any()
        self._trust = trust if self._is_trusted.any() else 0
        self._trusted_heads = np.where(self._is_trusted, heads_to_include(graph), graph.rows[:-1])

        evidence = _last_evidence(parser, self._given)
        if self._trust:
            evidence.candidates = evidence.candidates.including(self._trusted_heads)
        self._opinion = parser.stages[-1].opinion(evidence)

    @property
    def arcs(self) -> Arcs:
        """A few possible heads for every word."""
        return self._opinion.arcs

    @lazy
    def best(self) -> Worlds:
        """The likeliest tree of each sentence."""
        head = self._opinion.head if not self._trust else self._heads_with_trust()
        # A word's own relation says nothing of an arc from another head.
        is_kept = self._trusted_heads == self._given.graph.as_nodes(head)
        codes, vocabulary = self._given.relations
        trees = with_trees(self._given, head, Column(np.where(is_kept, codes, 0), vocabulary))
        return labelled(self.labeller, trees, self._trust)

    def _heads_with_trust(self) -> Ints:
        head = best_heads(self._given, self.arcs, self.trusted_probabilities)
        if self._is_trusted.all():
            return head
        # The other sentences are parsed alike, whether or not their neighbours have trees.
        return np.where(self._is_trusted, head, self._opinion.head)

    @lazy
    def trusted_probabilities(self) -> Floats:
        """For each of `arcs`, the weight by which the best tree is chosen."""
        arcs = self.arcs
        is_given = (arcs.heads == self._trusted_heads[:, None]) & (arcs.penalties == 0)
        weights: Floats = softmax(self._opinion.scores) + self._trust * is_given
        return weights

    @lazy
    def head_scores(self) -> Floats:
        """For each of `arcs`, the parser's own log probability but for a constant in each row."""
        return self._opinion.scores * self._opinion.sharpness

    @property
    def lags(self) -> Floats:
        """For each of `arcs`, how unlikely it seems at first sight."""
        return self._opinion.candidates.lags

    def label_probabilities(self, words: Ints, heads: Ints) -> Floats:
        """A row for each of these arcs, and a column for each label. `nowhere` is the root."""
        return softmax(self._arc_labels.margins(words, heads) * _SHARPNESS_OF_LABELS)

    def label_bonuses(self, words: Ints, heads: Ints, labels: Ints) -> Floats:
        """What trust adds to the log probability of each of these labelled arcs."""
        given_labels = self._given.relations.take(words).numbers_among(self.labeller.labels)
        is_given = (self._trusted_heads.take(words) == heads) & (given_labels == labels)
        bonuses: Floats = is_given * (self._trust * _SHARPNESS_OF_LABELS)
        return bonuses

    @lazy
    def _arc_labels(self) -> ArcLabels:
        """The context is the parser's own trees, so that trust has no bearing on a probability."""
        if not self._trust:
            return ArcLabels(self.labeller, self.best)
        own_trees = with_trees(self._given, self._opinion.head)
        return ArcLabels(self.labeller, labelled(self.labeller, own_trees))


def _has_known_scheme(given: Worlds, labels: Sequence[str]) -> Mask:
    """For each word, whether its sentence has arcs, and with the kind of relations that these are.

    The heads of another annotation scheme would only mislead.
    """
    graph = given.graph
    types = frozenset(label.partition(":")[0] for label in labels)
    codes, vocabulary = given.attributes.text("deprel")
    is_foreign = (codes != 0) & ~vocabulary.accepting(frozenset(), types).take(codes)
    arcs = np.bincount(graph.sentence, graph.has_head)
    is_known = np.bincount(graph.sentence, is_foreign) < arcs * _SHARE_OF_FOREIGN_RELATIONS
    has_known_scheme: Mask = is_known.take(graph.sentence[:-1])
    return has_known_scheme


def _last_evidence(parser: Parser, given: Worlds) -> Evidence:
    """What the last stage is given, once the others have run."""
    guide = given if parser.expectations.reads_input else given.copies.without_trees()
    evidence = Evidence(guide, [guide_query(each) for each in parser.formulas], parser.pruner)
    for stage in parser.stages[:-1]:
        assert parser.guide_labeller is not None
        evidence = stage.opinion(evidence).as_evidence(parser.guide_labeller)
    return evidence
