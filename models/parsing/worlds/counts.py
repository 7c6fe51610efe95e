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
        parts = []
        for worlds in possible_worlds(Analysis(self.parser, shard), self.world_count):
            hits = self.formulas[0].query.run(worlds)
            parts.append(tally_table(hits, self.formulas, self.with_words))
        # The worlds know every value of the shard, and every label of the parser.
        return Tallies.summed(parts), Absent.of(self.wanted, worlds)
