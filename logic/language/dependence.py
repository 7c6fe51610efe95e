"""Which arcs the truth of a simplified formula depends on."""

from arcwise.logic.language import syntax as s
from arcwise.logic.language.functions import STRUCTURAL
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.simplify import (
    conjunction,
    disjunction,
    links,
    memoised,
    negation,
    sealed,
)
from arcwise.treebank.attributes import TREE_FLAGS, TREE_NUMBERS

_TREE_STEPS = (s.CHILD, s.HEAD, s.SIBLING, s.CROSSING, s.BELOW, s.ABOVE)
_OF_OWN_ARC = ("head", "distance", "deprel")


@memoised
def reads_tree(node: s.Node) -> bool:
    """Whether it reads a basic arc: its head, its relation, or what follows from those."""
    return reads_heads(node) or reads_relations(node)


def reads_heads(node: s.Node) -> bool:
    return any(map(_is_about_heads, node.walk()))


def _is_about_heads(node: s.Node) -> bool:
    match node:
        case s.Attribute(key, _, hops):
            return key in TREE_NUMBERS or "head" in hops
        case s.Flag(key):
            return key in TREE_FLAGS
    return node in _TREE_STEPS or _is_about_whole_arcs(node)


def reads_relations(node: s.Node) -> bool:
    return any(_is_column(part, "deprel") or _is_about_whole_arcs(part) for part in node.walk())


def _is_about_whole_arcs(node: s.Node) -> bool:
    if isinstance(node, s.Call):
        return node.function in STRUCTURAL and node.function != "features"
    return isinstance(node, s.NamedArc | s.ArcLabel)


def reads_enhanced_graph(node: s.Node) -> bool:
    """Simplifying leaves no `Arc` but the enhanced ones."""
    return any(_is_column(part, "deps") or isinstance(part, s.Arc) for part in node.walk())


def _is_column(node: s.Node, key: str) -> bool:
    return isinstance(node, s.Attribute) and node.key == key


@recursive
def reads_only_own_arc(node: s.Node, own_names: s.Names = s.NO_NAMES) -> bool:
    """Whether, at a word, it reads no arc but that to the word itself.

    Args:
        node: A formula or a term.
        own_names: The names that are known to stand for that word.
    """
    match node:
        case _ if not reads_tree(node):
            return True
        case s.Attribute(key, name, hops) if not name or name in own_names:
            if not hops:
                return key in _OF_OWN_ARC
            return hops[0] == "head" and not reads_tree(s.Attribute(key, name, hops[1:]))
        case s.Flag(key):
            return key == "root"
        case s.Bind(name, body):
            return reads_only_own_arc(body, own_names | {name})
        case s.At(name, body):
            return name in own_names and reads_only_own_arc(body, own_names)
        case s.And(parts):
            bound_here = {part.name for part in parts if isinstance(part, s.Bind)}
            return all(reads_only_own_arc(part, own_names | bound_here) for part in parts)
        case s.Diamond(path, body) | s.Count(path, body):
            return _leaves_by_own_arc(path) and not reads_tree(body)
        case s.Attribute() | s.Polyadic() | s.Listing() | s.NamedArc() | s.ArcLabel():
            return False
        case s.Call() if _is_about_whole_arcs(node):
            return False
    return all(reads_only_own_arc(child, own_names) for child in node.children)


def _leaves_by_own_arc(path: s.Path) -> bool:
    """Whether no step in it but the first reads a tree, and that one only to go to the head."""
    if isinstance(path, s.Both | s.Either):
        return all(map(_leaves_by_own_arc, path.parts))
    first, *others = links(path)
    if any(map(reads_tree, others)):
        return False
    if isinstance(first, s.Both | s.Either):
        return _leaves_by_own_arc(first)
    return first is s.HEAD or not reads_tree(first)


@recursive
def surely(formula: s.Formula) -> s.Formula | None:
    """For unfinished trees: a formula that holds only where this will, however they are finished.

    It is None if nothing can be told before the end.
    """
    match formula:
        case _ if not reads_tree(formula):
            return formula
        case _ if reads_only_own_arc(formula):
            return s.And((s.Present(s.Attribute("deprel")), formula))
        case s.Or(parts, ()):
            sure = [part for part in map(surely, parts) if part]
            return disjunction(sure) if sure else None
        case s.And(parts):
            sure = [part for part in map(surely, parts) if part]
            return s.And(tuple(sure)) if len(sure) == len(parts) else None
        case s.Bind(name, body) | s.At(name, body) | s.Defined(name, body):
            inner = surely(body)
            return inner and type(formula)(name, inner)
        case s.Diamond(path, body) if _only_grows(path):
            inner = surely(body)
            return inner and s.Diamond(path, inner)
        case s.Compare(s.Count(path, body), ">" | ">=", s.Number()) if _only_grows(path):
            inner = surely(body)
            return inner and s.Compare(s.Count(path, inner), formula.operator, formula.right)
    return None


def _only_grows(path: s.Path) -> bool:
    """Whether more arcs can only make the path lead to more words."""
    if isinstance(path, s.Test):
        condition = path.condition
        is_of_own_arc = isinstance(condition, s.OneOf) and reads_only_own_arc(condition)
        return is_of_own_arc or not reads_tree(condition)
    return all(isinstance(part, s.Path) and _only_grows(part) for part in path.children)


@recursive
def whatever_the_heads(formula: s.Formula, *, holds: bool = True) -> s.Formula:
    """A formula that reads no head, and is true only where this one is with any heads.

    If not `holds`, it is false only where this one is false with any heads.
    """
    match formula:
        case _ if not (reads_heads(formula) or formula.free):
            return sealed(formula)
        case s.Not(body):
            return negation(whatever_the_heads(body, holds=not holds))
        case s.And(parts):
            return conjunction(whatever_the_heads(part, holds=holds) for part in parts)
        case s.Or(parts):
            return disjunction(whatever_the_heads(part, holds=holds) for part in parts)
        case s.Bind(_, body) | s.Defined(_, body):
            return whatever_the_heads(body, holds=holds)
    return s.Truth(not holds)
