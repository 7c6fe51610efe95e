"""Says whether a check reports a word, and if its formula holds there, why it still does not."""

from arcwise.check.failures import CheckQuery
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.rules import Check
from arcwise.logic.language.simplify import simplify
from arcwise.query.explain import Explanation, Verdict
from arcwise.query.hits import Hits


def explain_check(check: Check, at: Hits, applies: bool) -> Explanation:
    """Explains a check at a word.

    Args:
        check: One that is a formula.
        at: The word, in a shard that holds only its sentence.
        applies: Whether the corpus meets the check's `if corpus has`.
    """
    shard = at.shard
    checker = Checker(shard)
    query = CheckQuery(check, with_waived=True)
    findings = query.run(shard, checker)
    if check.per == "sentence" and len(findings) and at.nodes[0] == 0:
        # Such a finding is printed at the first word, whichever word caused it.
        at = findings
    node = int(at.nodes[0])
    assert check.violation is not None

    def verdict(because: str = "", formula: s.Formula = check.violation) -> Explanation:
        return Explanation(formula, at, Verdict(check.name, False, because))

    if not checker.truth(simplify(check.violation))[node]:
        return verdict()
    if not checker.truth(query.core)[node]:
        return verdict("what it assumes does not hold there", query.written)
    if node >= shard.graph.word_count and not check.empty_nodes:
        return verdict("it does not look at empty nodes")
    if node not in findings.nodes:
        unit = "token" if check.per == "token" and check.first_by is None else "sentence"
        return verdict(f"it reports another word of that {unit} instead")
    if not applies:
        return verdict("nothing in the corpus meets its `if corpus has`")
    if node not in CheckQuery(check).run(shard, checker).nodes:
        return verdict("a comment waives it for that sentence")
    return Explanation(check.violation, at, Verdict(check.name, True))
