"""Says why a query found nothing: at which of its conditions the last words dropped out."""

from collections import Counter

from arcwise.display.text import counted
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.printer import PREFIX_STRENGTH, printed
from arcwise.logic.language.simplify import conjuncts
from arcwise.query.hits import Query
from arcwise.treebank.errors import LimitError


def count_partial_matches(query: Query, checker: Checker) -> Counter[int]:
    """For each n, how many words of the shard meet the query's first n conditions."""
    conditions = conjuncts(query.written)
    counts = Counter[int]()
    for length in range(1, len(conditions)):
        beginning = Query(s.And(conditions[:length]), empty_nodes=query.empty_nodes)
        try:
            found = len(beginning.run(checker.shard, checker))
        except LimitError:
            # Without its later conditions a formula may be too costly, and this is only a hint.
            break
        if not found:
            break
        counts[length] = found
    return counts


def explain_no_match(query: Query, partial_matches: Counter[int]) -> str | None:
    """None for a query of one condition, which needs no explaining."""
    conditions = conjuncts(query.written)
    if len(conditions) < 2:
        return None
    length = max(partial_matches, default=0)
    failing = printed(conditions[length], PREFIX_STRENGTH)
    if not length:
        return f"no match: the first condition, {failing}, holds nowhere"
    beginning = printed(s.And(conditions[:length]))
    matches = counted(partial_matches[length], "match")
    return f"no match: {beginning} has {matches}, and {failing} holds at none of them"
