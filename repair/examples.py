"""Runs the examples of repairs."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from arcwise.check.examples import Example, sentence_lines
from arcwise.logic.language.ruleset import Rules
from arcwise.repair.editor import RepairError
from arcwise.repair.outcome import Outcome, repair_shard
from arcwise.treebank.errors import ReadError


def repair_failures(example: Example, rules: Rules) -> Iterator[str]:
    """The repairs that an example says will change it run together, in their file's order."""
    for kind, judge in (("keeps", _unwanted_edits), ("changes", _missing_edits)):
        names = [claim.rule for claim in example.claims if claim.kind == kind]
        if not names:
            continue
        try:
            (outcome,) = example.corpus().map(partial(repair_shard, rules.only(names).repairs))
        except (ReadError, RepairError) as error:
            yield f"wrong: {error.cause}"
        else:
            yield from judge(example, names, outcome)


def _unwanted_edits(example: Example, names: list[str], outcome: Outcome) -> Iterator[str]:
    return (f"noisy: {name} changes it" for name in names if outcome.edits[name])


def _missing_edits(example: Example, names: list[str], outcome: Outcome) -> Iterator[str]:
    yield from (f"missing: {name} changes nothing" for name in names if not outcome.edits[name])
    if example.result is None or not outcome.changed:
        return
    result = (outcome.pieces[0].data or b"").decode()
    for found, expected in zip_longest(sentence_lines(result), sentence_lines(example.result)):
        if found != expected:
            yield f"wrong: the result has {found!r}, not {expected!r}"
            return
