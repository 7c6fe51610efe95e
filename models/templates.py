"""Feature templates: which functions exist, and the files that conjoin them.

`docs/learning.md` defines each step and property.
"""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arcwise.logic.language.dependence import reads_enhanced_graph, reads_relations
from arcwise.query.hits import Query, word_lists
from arcwise.treebank.errors import ArcwiseError, ReadError
from arcwise.treebank.reading.text_files import read_text
from arcwise.treebank.spelling import did_you_mean

DEFAULT_TEMPLATES = os.path.join(os.path.dirname(__file__), "default.templates")

COLUMN_PROPERTIES = ("form", "lemma", "upos", "xpos", "feats")
PROPERTIES = (
    *COLUMN_PROPERTIES,
    "coarse_tag",
    "tag_family",
    "suffix",
    "outline",
    "label",
    "attdir",
    "distance",
    "childno",
    "isfirstchild",
    "islastchild",
    "formula",
)

# A template never spells this step: a function in capitals starts with it.
HEAD = "H"

PRECEDING = "p"
FOLLOWING = "f"
LEFT_SIBLING = "l"
RIGHT_SIBLING = "r"
GRANDPARENT = "G"
# These lead to the first child that is an ADP, SCONJ or PART, and the first that is not PUNCT.
MARKER = "m"
FIRST_CHILD = "e"
_ONE_WORD_STEPS = frozenset(
    (PRECEDING, FOLLOWING, LEFT_SIBLING, RIGHT_SIBLING, GRANDPARENT, MARKER, FIRST_CHILD)
)

BETWEEN = "b"
CHILDREN = "c"
SIBLINGS = "s"
_MULTI_WORD_STEPS = frozenset((BETWEEN, CHILDREN, SIBLINGS))

# Labelling goes top-down and left to right, so these lead to words that have their labels.
_STEPS_TO_LABELLED_WORDS = frozenset((HEAD, LEFT_SIBLING, GRANDPARENT))


class FeatureFunction(NamedTuple):
    """A property of the word that some steps lead to.

    Attributes:
        formula: For the property `formula`, the number of the user's formula; otherwise 0.
    """

    steps: tuple[str, ...]
    property: str
    formula: int = 0

    def is_multi_valued(self) -> bool:
        """Whether it reaches several words, and makes a feature for each different value."""
        return bool(self.steps) and self.steps[0] in _MULTI_WORD_STEPS


Template = tuple[FeatureFunction, ...]


def parse_function(name: str, properties: Sequence[str] = PROPERTIES) -> FeatureFunction:
    """The function with a name such as `r.m.lemma` or `P.COARSE_TAG`."""
    starts_from_head = name.isupper()
    spelling = name.lower() if starts_from_head else name
    *steps, property_name = spelling.split(".")
    if starts_from_head:
        # This step is a capital wherever it stands.
        steps = [GRANDPARENT if step == GRANDPARENT.lower() else step for step in steps]
    if property_name not in properties:
        hint = did_you_mean(property_name, properties)
        if property_name.lower() in properties:
            hint = "; to start from the head, write all of it in capitals"
        raise ValueError(f"unknown feature function {name}{hint}")
    known_steps = _ONE_WORD_STEPS | _MULTI_WORD_STEPS
    if not known_steps.issuperset(steps):
        listed = ", ".join(sorted(known_steps))
        raise ValueError(f"unknown feature function {name}; the steps are {listed}")
    if starts_from_head:
        steps.insert(0, HEAD)
    if _MULTI_WORD_STEPS.intersection(steps[1:]):
        raise ValueError(f"{name}: b, c and s can only come first, in lower case")
    reaches_labelled_word = bool(steps) and set(steps) <= _STEPS_TO_LABELLED_WORDS
    if property_name == "label" and not reaches_labelled_word:
        raise ValueError(f"{name} is not yet known when a word is labelled")
    return FeatureFunction(tuple(steps), property_name)


def _parse_template(line: str) -> Template:
    """Raises ValueError for a line that is no template."""
    template = tuple(parse_function(name) for name in line.split())
    multi_valued = sum(function.is_multi_valued() for function in template)
    most_multi_valued = 0 if reads_labels(template) else 1
    if not template or multi_valued > most_multi_valued:
        raise ValueError("a template takes labels, or one function with b, c or s, but no more")
    return template


def reads_labels(template: Template) -> bool:
    return any(function.property == "label" for function in template)


def parse_templates(lines: Sequence[str], formula_count: int) -> list[Template]:
    """The lines' templates. A line that names `formula` gives one for each formula."""
    templates = map(_parse_template, lines)
    return [each for template in templates for each in for_each_formula(template, formula_count)]


def for_each_formula(template: Template, formula_count: int) -> list[Template]:
    """The template once for each formula; or just once, if it names none."""
    if any(function.property == "formula" for function in template):
        return [_with_formula(template, number) for number in range(formula_count)]
    return [template]


def _with_formula(template: Template, number: int) -> Template:
    return tuple(
        function._replace(formula=number) if function.property == "formula" else function
        for function in template
    )


def template_lines(path: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a template file, without comments or needless spaces."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if names := line.partition("#")[0].split():
            yield number, " ".join(names)


def read_templates(path: str) -> list[str]:
    """The lines of a file of the labeller's templates, checked."""
    lines = []
    for number, text in template_lines(path):
        try:
            _parse_template(text)
        except ValueError as error:
            raise ReadError(path, number, str(error)) from None
        lines.append(text)
    if not parse_templates(lines, formula_count=0):
        raise ReadError(path, None, "there is no template here that works without a formula")
    return lines


def feature_query(formula: str) -> Query:
    """The formula as a query, if a labeller may use it as a feature."""
    query = storable_query(formula)
    if reads_relations(query.core) or reads_enhanced_graph(query.core):
        raise ArcwiseError(
            f"{formula}: a feature cannot read relations, which in training are the answers"
        )
    return query


def storable_query(formula: str) -> Query:
    """The formula as a query, if its text is all that a model needs to keep."""
    query = Query(formula)
    if word_lists(query.written):
        raise ArcwiseError(f"{formula}: a model cannot depend on a file; write in {{a, b}}")
    return query
