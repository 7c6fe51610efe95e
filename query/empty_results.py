"""Which conjunct emptied a query."""

from collections import Counter
from contextlib import suppress

from arcwise.display.text import counted
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.printer import printed
from arcwise.logic.language.simplify import conjuncts
from arcwise.query.hits import Query
from arcwise.treebank.errors import LimitError


def survivors(query: Query, checker: Checker) -> Counter[int]:
    """How many words meet the first conjunct, the first two, and so on."""
    parts = conjuncts(query.written)
    counts = Counter[int]()
    with suppress(LimitError):
        for length in range(1, len(parts)):
            counts[length] = len(
                Query(s.And(parts[:length]), empty_nodes=query.empty_nodes).run(
                    checker.shard, checker
                )
            )
            if not counts[length]:
                break
    return counts


def emptied(query: Query, counts: Counter[int]) -> str | None:
    """For a query with no matches, the conjunct at which the last words fell."""
    parts = conjuncts(query.written)
    length = max(+counts, default=0)
    if len(parts) < 2:
        return None
    culprit = printed(parts[length], 4)
    if not length:
        return f"no match: the first condition, {culprit}, holds nowhere"
    return (
        f"no match: {printed(s.And(parts[:length]))} has "
        f"{counted(counts[length], 'match')}, and {culprit} holds at none of them"
    )
