"""Gives a shard its new trees: by a model, by rules, or by a model that has to obey rules."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from arcwise.logic.language.rules import Check
from arcwise.models.parsing.analysis import Analysis
from arcwise.models.parsing.obeying.constraints import Constraints
from arcwise.models.parsing.obeying.grammar import parsed_by_rules
from arcwise.models.parsing.obeying.likely_options import likely_options
from arcwise.models.parsing.obeying.search import obeying
from arcwise.models.parsing.parser import Parser
from arcwise.repair.arcs import with_arcs
from arcwise.repair.outcome import Outcome
from arcwise.treebank.column import Column
from arcwise.treebank.diagnostics import Diagnostic
from arcwise.treebank.shard import Shard

CONFIDENCE_KEY = "misc.Confidence"
_CONFIDENCE_DECIMALS = 3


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
        items = {}
        if self.parser is None:
            trees = parsed_by_rules(shard, constraints, keeps_arcs=self.trust > 0)
        else:
            analysis = Analysis(self.parser, shard, self.trust)
            labels = analysis.labeller.labels
            trees = obeying(analysis.best, labels, constraints, partial(likely_options, analysis))
            if self.with_confidence:
                rounded = np.round(analysis.confidence(trees).astype(float), _CONFIDENCE_DECIMALS)
                items[CONFIDENCE_KEY] = Column.of_numbers(rounded)
        head = trees.structure.head
        outcome = with_arcs(shard, "parse", head, trees.relations, items, detailed=self.detailed)
        return outcome, constraints.report(trees)
