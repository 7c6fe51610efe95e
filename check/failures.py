"""Where a check fails. Findings, explanations, the shell and rankings all ask here."""

from collections.abc import Collection

import numpy as np

from arcwise.check.waivers import waived_sentences, waivers
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language.builder import Definitions
from arcwise.logic.language.rules import Check
from arcwise.logic.language.simplify import simplify
from arcwise.query.hits import Hits, Query
from arcwise.treebank.arrays import Ints, run_starts
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.shard import Shard


class CheckQuery(Query):
    """Finds the words at which a check has a finding, as far as one shard can tell.

    What remains is whether the check applies to the corpus at all: see `applies_in`.

    Args:
        check: One that is a formula.
        columns: The columns that the data has.
        defined: The definitions that keys may use.
        with_waived: Whether to keep the findings that a comment waives.
    """

    def __init__(
        self,
        check: Check,
        columns: Collection[str] = (),
        defined: Definitions | None = None,
        *,
        with_waived: bool = False,
    ) -> None:
        if check.failure is None:
            raise ArcwiseError(f"{check.name} is not a formula; see arcwise rules {check.name}")
        super().__init__(check.failure, columns, defined, empty_nodes=check.empty_nodes)
        self.check = check
        self._with_waived = with_waived

    def run(self, shard: Shard, checker: Checker | None = None) -> Hits:
        hits = super().run(shard, checker)
        if not len(hits):
            return hits
        hits = self._one_for_each_finding(hits)
        if self._with_waived:
            return hits
        waived = waived_sentences(waivers(shard), [self.check.name])
        return hits.take(~np.isin(hits.sentence, waived))

    def _one_for_each_finding(self, hits: Hits) -> Hits:
        """Applies the options `first`, `per sentence` and `per token`."""
        check = self.check
        if check.first_by:
            values = hits.shard.attributes.text(check.first_by).take(hits.nodes).series()
            ranks = values.rank("dense").fill_null(0).to_numpy()
            hits = hits.take(np.lexsort((ranks, hits.sentence)))
        if check.first_by is not None or check.per == "sentence":
            return hits.take(run_starts(hits.sentence))
        if check.per == "token":
            return hits.take(run_starts(token_lines(hits)))
        return hits


def token_lines(hits: Hits) -> Ints:
    """The line of each match's multiword token, or its own if it is in none."""
    graph = hits.shard.graph
    range_lines = np.append(hits.shard.structure.range_line, np.int32(-1))
    lines = range_lines.take(graph.token.take(hits.nodes))
    return np.where(lines < 0, hits.lines, lines)


def applies_in(check: Check, checker: Checker) -> bool:
    """Whether this shard meets the check's `if corpus has`. One shard that does is enough."""
    return check.corpus_has is None or bool(checker.truth(simplify(check.corpus_has)).any())
