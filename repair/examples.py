"""Runs the examples of repairs."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from arcwise.check.examples import Example
from arcwise.logic.language.ruleset import Rules
from arcwise.repair.outcome import repair_shard
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.sources import TextSource
from arcwise.treebank.running.corpus import Corpus


def repair_failures(example: Example, rules: Rules) -> Iterator[str]:
    """The repairs that an example says will change it run together, in their file's order."""
    for kind in ("keeps", "changes"):
        names = [claim.rule for claim in example.claims if claim.kind == kind]
        if not names:
            continue
        try:
            (outcome,) = Corpus([TextSource(example.data)]).map(
                partial(repair_shard, rules.only(names).repairs)
            )
        except ArcwiseError as error:
            yield f"wrong: {str(error).partition(': ')[2]}"
            continue
        for name in names:
            if (kind == "changes") != bool(outcome.edits[name]):
                yield (
                    f"missing: {name} changes nothing"
                    if kind == "changes"
                    else f"noisy: {name} changes it"
                )
        if kind == "changes" and example.result and outcome.changed:
            found = _lines((outcome.pieces[0].data or b"").decode())
            expected = _lines(example.result)
            wrong = [
                f"{got!r}, not {wanted!r}"
                for got, wanted in zip_longest(found, expected)
                if got != wanted
            ]
            yield from (f"wrong: the result has {difference}" for difference in wrong[:1])


def _lines(text: str) -> list[str]:
    return [
        line
        for line in text.split("\n")
        if not re.match(r"$|#\s*(fails|passes|changes|keeps|result)\b", line)
    ]
