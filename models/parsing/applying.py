"""Gives a shard its new trees: by a model, by rules, or by a model that has to obey rules."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arcwise.logic.language.rules import Check
from arcwise.models.parsing.analysis import Analysis
from arcwise.models.parsing.obeying.constraints import Constraints
from arcwise.models.parsing.obeying.grammar import parsed_by_rules
from arcwise.models.parsing.obeying.likely_options import LikelyOptions
from arcwise.models.parsing.obeying.search import obeying
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.worlds.sampling import arc_probabilities
from arcwise.repair.arcs import changed_arcs, with_arcs
from arcwise.repair.outcome import Outcome
from arcwise.treebank import defaults
from arcwise.treebank.column import Column
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import Worlds

CONFIDENCE_KEY = "misc.ArcConfidence"
OTHER_SCHEME = Diagnostic.note(
    "other-scheme", "some trees of the input were not weighed in, as their relations are unknown"
)


class Parsing(NamedTuple):
    """How to parse. The fields are described at `workflows.parse`."""

    parser: Parser | None
    checks: Sequence[Check]
    trust: float
    with_confidence: bool
    detailed: bool

    def of_shard(self, shard: Shard) -> tuple[Outcome, list[Diagnostic]]:
        """The shard with its new arcs, and a warning for each rule that a sentence still breaks."""
        constraints = Constraints(self.checks, shard)
        confidence = None
        notes = []
        if self.parser is None:
            trees = parsed_by_rules(shard, constraints, keeps_arcs=self.trust > 0)
        else:
            analysis = Analysis(self.parser, shard, self.trust)
            options = LikelyOptions(analysis, constraints.named_relations)
            trees = obeying(analysis.best, options.labels, constraints, options.of_words)
            if self.with_confidence:
                confidence = Column.of_numbers(arc_probabilities(analysis, trees, defaults.WORLDS))
            if analysis.has_other_scheme:
                notes.append(OTHER_SCHEME)
        outcome = written(shard, trees, confidence, detailed=self.detailed)
        return outcome, notes + constraints.report(trees)


def written(
    shard: Shard, trees: Worlds, confidence: Column | None = None, *, detailed: bool = False
) -> Outcome:
    """The shard with these trees. An arc that changes loses the confidence that it had."""
    head = trees.structure.head
    if confidence is None:
        codes, vocabulary = shard.attributes.text(CONFIDENCE_KEY).take(trees.copies.words)
        is_changed = changed_arcs(shard, head, trees.relations)
        confidence = Column(np.where(is_changed, 0, codes), vocabulary)
    items = {CONFIDENCE_KEY: confidence}
    return with_arcs(
        shard, "parse", head, trees.relations, items, detailed=detailed, hides_orphans=True
    )
