"""Values that describe several words at once: their order, a frame, a subtree, some arcs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from arcwise.logic.checker import arcs
from arcwise.logic.checker.tables import Points
from arcwise.logic.checker.terms import located
from arcwise.logic.language import syntax as s
from arcwise.logic.language.simplify import chain
from arcwise.treebank import limits
from arcwise.treebank.arrays import Ints, renumbered, where
from arcwise.treebank.column import Column

if TYPE_CHECKING:
    from arcwise.logic.checker.model_checker import Checker

_LISTED_WORDS = 12
# In a shape, this stands where the head itself does.
_HEAD = "*"
_LEFT_OUT = "…"


def described(checker: "Checker", call: s.Call, points: Points) -> Column:
    """The value at each point of a function whose arguments are words."""
    words = [part for part in call.arguments if isinstance(part, s.Attribute)]
    nodes = [located(checker, word, points) for word in words]
    last = call.arguments[-1]
    condition = last if isinstance(last, s.Formula) else s.TRUE
    match call.function:
        case "order" | "precedence":
            return _order(checker, words, nodes, is_short=call.function == "order")
        case "frame":
            return _frame(checker, condition, Points(nodes[0], points.names))
        case "shape":
            return _shape(checker, condition, Points(nodes[0], points.names))
        case "features":
            return checker.attributes.text("feats").take(nodes[0]).converted(_feature_names, "|")
    # With one word only, the head is the root.
    heads = nodes[0] if len(nodes) == 2 else None
    return _labels(checker, heads, nodes[-1], has_basic=call.function == "arcs")


def listing(checker: "Checker", path: s.Path, body: s.Formula, points: Points) -> Column:
    """For each point the words that the path reaches, like `dog (2), barks (3)`."""
    point, nodes = checker.reached(chain([path, s.Test(body)]), points, _LISTED_WORDS + 1)
    forms = checker.attributes.text("form").take(nodes).texts()
    ids = checker.attributes.text("id").take(nodes).texts()
    words = [f"{form} ({word_id})" for form, word_id in zip(forms, ids, strict=True)]
    listings = []
    for listed in _by_point(words, point, len(points.here)):
        if len(listed) > _LISTED_WORDS:
            listed[-1] = _LEFT_OUT
        listings.append(", ".join(listed) or None)
    return Column.of_texts(listings)


def _by_point(texts: list[str], point: Ints, point_count: int) -> Iterator[list[str]]:
    bounds = np.searchsorted(point, np.arange(point_count + 1)).tolist()
    return (texts[start:stop] for start, stop in pairwise(bounds))


def _order(
    checker: "Checker", words: Sequence[s.Attribute], nodes: list[Ints], is_short: bool
) -> Column:
    """`s << v << o`. The short form has spaces, or for names of one letter is `SVO`."""
    names = [".".join(filter(None, [word.name, *word.hops])) or "self" for word in words]
    separator = " " if is_short else " << "
    if is_short and all(len(name) == 1 for name in names):
        names = [name.upper() for name in names]
        separator = ""
    table = np.stack(nodes, axis=1)
    ranking = np.argsort(checker.graph.position.take(table), axis=1, kind="stable")
    # A name that stands for no word comes last, and is left out.
    ranking[np.take_along_axis(table, ranking, axis=1) == checker.graph.nowhere] = -1
    packed = np.zeros(len(ranking), np.int64)
    for column in ranking.T:
        packed = renumbered(packed) * (len(names) + 1) + column + 1
    _, examples, order_of_row = np.unique(packed, return_index=True, return_inverse=True)
    orders = ranking[examples]
    texts = [separator.join(names[i] for i in order if i >= 0) or None for order in orders.tolist()]
    return Column.of_texts(texts).take(order_of_row)


def _frame(checker: "Checker", condition: s.Formula, points: Points) -> Column:
    """The relations of the dependents, in alphabetical order."""
    point, children = checker.reached(chain([s.CHILD, s.Test(condition)]), points)
    relations = checker.attributes.text("deprel").take(children).texts()
    frames = _by_point(relations, point, len(points.here))
    return Column.of_texts([" ".join(sorted(frame)) or None for frame in frames])


def _shape(checker: "Checker", condition: s.Formula, points: Points) -> Column:
    """The relations of the subtree in word order, such as `det * nmod[case *]`."""
    graph = checker.graph
    step = chain([s.CHILD, s.Test(condition)])
    sizes = checker.geometry.subtree_size.take(points.here)
    shapes: list[str | None] = [None] * len(points.here)
    for row in where(sizes > limits.SHAPE_WORDS).tolist():
        shapes[row] = _LEFT_OUT

    rows = where(sizes <= limits.SHAPE_WORDS)
    point, nodes = checker.reached(s.Repeat(step, 0, None), points.take(rows))
    relations = checker.attributes.text("deprel").take(nodes).texts()
    subtrees = list(zip(nodes.tolist(), graph.head.take(nodes).tolist(), relations, strict=True))
    bounds = np.searchsorted(point, np.arange(len(rows) + 1)).tolist()
    tops = points.here.take(rows).tolist()
    for row, top, (start, stop) in zip(rows.tolist(), tops, pairwise(bounds), strict=True):
        shapes[row] = _shape_of(top, subtrees[start:stop])
    return Column.of_texts(shapes)


def _shape_of(top: int, subtree: Sequence[tuple[int, int, str]]) -> str:
    """`subtree` has each word in order, with its head and its relation."""
    # For each word, itself and its dependents in order.
    members: dict[int, list[tuple[int, str]]] = {word: [] for word, _, _ in subtree}
    for word, head, relation in subtree:
        members[word].append((word, _HEAD))
        if word != top:
            members[head].append((word, relation))

    def spelt(head: int) -> str:
        parts = []
        for word, label in members[head]:
            has_dependents = word != head and len(members[word]) > 1
            parts.append(f"{label}[{spelt(word)}]" if has_dependents else label)
        return " ".join(parts)

    return spelt(top)


def _feature_names(features: str) -> str:
    return "|".join(feature.partition("=")[0] for feature in features.split("|"))


def _labels(checker: "Checker", heads: Ints | None, dependents: Ints, has_basic: bool) -> Column:
    """The set of the labels of the enhanced arcs, or of all the arcs, between each two words."""
    found = arcs.arcs_between(checker, heads, dependents)
    if not has_basic:
        found = found.take(where(arcs.are_enhanced(checker.shard, found.node)))
    labels = checker.arc_labels(shows_layer=has_basic).take(found.node)
    return labels.converted(str, "|").gathered(found.point, len(dependents))
