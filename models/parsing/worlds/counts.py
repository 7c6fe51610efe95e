"""Counts the matches of formulas in each of a parser's worlds."""

from collections.abc import Sequence
from typing import NamedTuple

from arcwise.models.parsing.analysis import Analysis
from arcwise.models.parsing.parser import Parser
from arcwise.models.parsing.worlds.sampling import possible_worlds
from arcwise.query.absent_values import Absent, Wanted
from arcwise.query.frequencies import Counted, Tallies, tally_table
from arcwise.treebank.shard import Shard


class WorldCounting(NamedTuple):
    """The work of a table of expected counts.

    Attributes:
        wanted: What the formulas look for, and might have misspelt.
    """

    parser: Parser
    world_count: int
    formulas: Sequence[Counted]
    with_words: bool
    wanted: list[Wanted]

    def of_shard(self, shard: Shard) -> tuple[Tallies, Absent]:
        analysis = Analysis(self.parser, shard)
        tallies = Tallies.summed(map(self._tallies, possible_worlds(analysis, self.world_count)))
        # The vocabulary of the best trees has every label of the parser, used or not.
        return tallies, Absent.of(self.wanted, analysis.best)

    def _tallies(self, worlds: Shard) -> Tallies:
        return tally_table(self.formulas[0].query.run(worlds), self.formulas, self.with_words)
