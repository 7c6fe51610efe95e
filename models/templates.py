"""Feature templates: which functions exist, and the files that conjoin them."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from arcwise.logic.language import syntax as s
from arcwise.query.hits import Query, word_lists
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean

DEFAULT_TEMPLATES = os.path.join(os.path.dirname(__file__), "default.templates")
COLUMNS = ("form", "lemma", "upos", "xpos", "feats")
PROPERTIES = (
    *COLUMNS,
    *("coarse_tag", "suffix", "outline", "label", "attdir", "distance", "childno"),
    *("isfirstchild", "islastchild", "formula"),
)
STEPS = ("p", "f", "l", "r", "G", "m", "e")
# These reach several words, and make a feature for each different value.
SPREADS = ("b", "c", "s")
HEAD = "H"


class Function(NamedTuple):
    """A property of the word that some steps lead to. `formula` says which of the user's."""

    steps: tuple[str, ...]
    property: str
    formula: int = 0

    @classmethod
    def named(cls, name: str) -> "Function":
        from_head = name.isupper()
        *steps, last = (name.lower() if from_head else name).split(".")
        if last not in PROPERTIES or not set(steps) <= {*STEPS, *SPREADS}:
            raise ValueError(f"unknown feature function {name}{did_you_mean(last, PROPERTIES)}")
        if set(steps[1:]) & set(SPREADS) or (from_head and set(steps) & set(SPREADS)):
            raise ValueError(f"{name}: b, c and s can only come first, in lower case")
        path = (HEAD,) * from_head + tuple(steps)
        if last == "label" and not (path and set(path) <= {HEAD, "l", "G"}):
            raise ValueError(f"{name} is not yet known when a word is labelled")
        return cls(path, last)

    def is_spread(self) -> bool:
        return bool(self.steps) and self.steps[0] in SPREADS


Template = tuple[Function, ...]


def parsed(line: str) -> Template:
    """Raises ValueError for a line that is no template."""
    template = tuple(map(Function.named, line.split()))
    spreads = sum(function.is_spread() for function in template)
    if not template or spreads + reads_labels(template) > 1:
        raise ValueError("a template takes labels, or one function with b, c or s, but no more")
    return template


def reads_labels(template: Template) -> bool:
    return any(function.property == "label" for function in template)


def expanded(lines: Sequence[str], formulas: int) -> list[Template]:
    """A template that names `formula` stands for one with each formula."""
    return [
        tuple(f._replace(formula=number * (f.property == "formula")) for f in template)
        for template in map(parsed, lines)
        for number in range(formulas if any(f.property == "formula" for f in template) else 1)
    ]


def read_templates(path: str) -> list[str]:
    lines = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if text := " ".join(line.partition("#")[0].split()):
            try:
                parsed(text)
            except ValueError as error:
                raise ReadError(path, number, str(error)) from None
            lines.append(text)
    if not expanded(lines, 0):
        raise ReadError(path, None, "there is no template here that works without a formula")
    return lines


def feature_query(formula: str) -> Query:
    query = Query(formula)
    if word_lists(query.written):
        raise ArcwiseError(f"{formula}: a model cannot depend on a file; write in {{a, b}}")
    for node in query.core.walk():
        if isinstance(node, s.Arc) or (
            isinstance(node, s.Attribute) and node.key in ("deprel", "deps")
        ):
            raise ArcwiseError(
                f"{formula}: a feature cannot read relations, which in training are the answers"
            )
    return query
