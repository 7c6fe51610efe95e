"""Formulas, paths and terms.

Nodes are frozen and interned: equal nodes are one object, so they compare and hash in one step
and a memo table shares the work on equal subformulas.
"""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from arcwise.logic.language.interning import Interned
from arcwise.logic.language.recursion import recursive
from arcwise.treebank.lazy import lazy

Names = frozenset[str]
NO_NAMES: Names = frozenset()
# The name of an arc is kept with this in front, which tells it from the name of a word.
ARC_MARK = "→"

# Deeper nodes are pickled from the bottom up.
_PICKLED_BY_RECURSION = 20


class Node(metaclass=Interned):
    """A part of a formula. A subclass lists its fields as a dataclass does."""

    __match_args__: ClassVar[tuple[str, ...]]

    @property
    def values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, field) for field in self.__match_args__)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a node is shared by all equal ones, so it cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        if self.depth <= _PICKLED_BY_RECURSION:
            return type(self), self.values
        # Pickle does not go down into what it has seen, so this order keeps its recursion shallow.
        *inner, _ = sorted(self.walk(), key=lambda node: node.depth)
        return _unpickled, (inner, type(self), self.values)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.values))})"

    @lazy
    def children(self) -> tuple["Node", ...]:
        """The nodes among the fields' values, in order."""
        items: list[Any] = []
        for value in self.values:
            if isinstance(value, tuple):
                items += value
            else:
                items.append(value)
        return tuple(item for item in items if isinstance(item, Node))

    @lazy
    @recursive
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @lazy
    @recursive
    def binds(self) -> tuple[str, ...]:
        """The names that stay bound to the right of this node, in the order bound."""
        if isinstance(self, Or):
            return self.names
        if isinstance(self, NamedArc):
            return (self.name,)
        if not isinstance(self, And | Diamond | At | Bind | Polyadic | Maybe):
            return ()
        own = (self.name,) if isinstance(self, Bind) else ()
        return own + tuple(name for child in self.children for name in child.binds)

    @lazy
    @recursive
    def free(self) -> Names:
        """The names that this node uses and does not bind."""
        free: set[str] = set()
        bound: set[str] = set()
        if isinstance(self, Bind):
            bound.add(self.name)
        elif isinstance(self, Name | At | Attribute | ArcLabel) and self.name:
            free.add(self.name)
        for child in self.children:
            free |= child.free - bound
            if isinstance(self, And | Implies | Polyadic):
                bound.update(child.binds)
        return frozenset(free)

    def walk(self) -> Iterator["Node"]:
        """This node and each different node within it."""
        seen = {self}
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            unseen = [child for child in dict.fromkeys(node.children) if child not in seen]
            stack += reversed(unseen)
            seen.update(node.children)


def _unpickled(_: list[Node], kind: type[Node], values: tuple[Any, ...]) -> Node:
    """The inner nodes are an argument only so that they are pickled first."""
    return kind(*values)


class Formula(Node):
    """True or false at a node."""


class Path(Node):
    """A relation between the nodes of a sentence."""


class Term(Node):
    """A value at a node, or absent."""


class Attribute(Term):
    """`x.head.lemma` is key `lemma`, one hop to the `head` from the word named `x`.

    With no key, it stands for the word itself, as the argument of an action or a function.
    """

    key: str
    name: str = ""
    hops: tuple[str, ...] = ()


class Number(Term):
    """A constant."""

    value: float


class Count(Term):
    """`count(path, body)`: how many nodes the path reaches at which the body holds."""

    path: Path
    body: Formula


class Sum(Term):
    """`a + b - c`."""

    added: tuple[Term, ...]
    subtracted: tuple[Term, ...]


class Literal(Term):
    """A text as it stands."""

    text: str


class Joined(Term):
    """The texts of `a + b`, one after another."""

    parts: tuple[Term, ...]


class Added(Term):
    """`x.misc.N + 1` among texts. Neighbours are added if they are numbers, and else joined."""

    parts: tuple[Term, ...]


class Call(Term):
    """One of the functions in `functions.py`, or the operator `*`, `/` or `else`."""

    function: str
    arguments: tuple[Node, ...]


class Listing(Term):
    """`words(path, body)`: the words that a path reaches where a formula holds."""

    path: Path
    body: Formula


class ArcLabel(Term):
    """`e.label`, where an enhanced label has `E:` in front, or `e.deprel`, where it has not."""

    name: str
    shows_layer: bool


class Pattern(Node):
    """A regular expression."""

    pattern: str
    ignore_case: bool = False


class Table(Node):
    """The rows of a file for `lookup`: a key and its value in turn."""

    file: str
    cells: tuple[str, ...]
    column: int | None = None  # of the values, if the user chose one


class Truth(Formula):
    """`true` or `false`."""

    value: bool


class Flag(Formula):
    """A built-in property, such as `root` or `nonprojective`."""

    key: str


class Present(Formula):
    """`Case=*`."""

    attribute: Attribute


class Values(Node):
    """Exact values, and families: the family `nmod` has `nmod` and its subtypes."""

    exact: frozenset[str]
    families: frozenset[str] = frozenset()
    file: str = ""


class OneOf(Formula):
    """`Case=Nom`, or `Case in {Nom, Acc}`."""

    attribute: Attribute
    wanted: Values


class NoneOf(Formula):
    """`Case!=Nom`: present, with none of the values."""

    attribute: Attribute
    wanted: Values


class Regex(Formula):
    """`form~/pattern/`, which has to match the whole value."""

    attribute: Attribute
    pattern: str
    ignore_case: bool


class Agree(Formula):
    """Both sides are present, and share a value if `equal`, or else share none."""

    left: Attribute
    right: Attribute
    equal: bool


class ValueTest(Formula):
    """A test of a text that is worked out, such as `lower(form)=the`. It is false of absence.

    Attributes:
        value: The text.
        operator: `=` or `!=`.
        other: Values, a pattern for the whole text, another text, or TRUE for any value.
    """

    value: Term
    operator: str
    other: Node


class Compare(Formula):
    """`id < head.id`: a comparison of numbers, which is false if one is absent."""

    left: Term
    operator: str
    right: Term


class Not(Formula):
    """`!body`."""

    body: Formula


class And(Formula):
    """`a & b`. A part may use the names that earlier parts bind."""

    parts: tuple[Formula, ...]


class Or(Formula):
    """`a | b`. The `names` are those that every part binds, and that stay bound after it."""

    parts: tuple[Formula, ...]
    names: tuple[str, ...] = ()


class Maybe(Formula):
    """`maybe(body)`, which always holds. Where the body does not, its names stand for nothing."""

    body: Formula


class NamedArc(Formula):
    """`e: arc(x, y)`: e is an arc, basic or enhanced, from x to y. No `head` means the root."""

    name: str
    head: Attribute | None
    dependent: Attribute


class Implies(Formula):
    """`a -> b`. The consequence may use the condition's names."""

    condition: Formula
    consequence: Formula


class Iff(Formula):
    """`a <-> b`."""

    left: Formula
    right: Formula


class Diamond(Formula):
    """`<path> body`: the body holds at some node that the path reaches."""

    path: Path
    body: Formula


class Box(Formula):
    """`[path] body`: the body holds at every node that the path reaches."""

    path: Path
    body: Formula


class Polyadic(Formula):
    """`<a, b>(f, g)`: each part is met by a different word, and those stand in this order."""

    parts: tuple[Diamond, ...]


class Bind(Formula):
    """`x: body`, which gives the current node a name."""

    name: str
    body: Formula


class Name(Formula):
    """`x`: true at the node with that name."""

    name: str


class At(Formula):
    """`@x body`: the body holds at the node with that name."""

    name: str
    body: Formula


class Defined(Formula):
    """A formula that goes by a name. Names bound within it stay within it."""

    title: str
    body: Formula


class Step(Path):
    """A built-in relation, such as `child`. The constants below are all that there are."""

    kind: str


class Arc(Path):
    """An arc with one of the relations, or with any, followed from the head or to it."""

    enhanced: bool
    relations: Values | None
    upward: bool = False


class Test(Path):
    """`?(condition)`: stays at the node, if the condition holds there."""

    condition: Formula


class Converse(Path):
    """`^path`."""

    path: Path


class Repeat(Path):
    """`path{least,most}`. For `path*` and `path+`, `most` is None."""

    path: Path
    least: int
    most: int | None


class Chain(Path):
    """`a ; b`: one path and then the next."""

    parts: tuple[Path, ...]


class Both(Path):
    """`a & b`: the nodes that every part reaches."""

    parts: tuple[Path, ...]


class Either(Path):
    """`a | b`: the nodes that any part reaches."""

    parts: tuple[Path, ...]


class Macro(Node):
    """A `let` with parameters, or one of a value. It is built anew wherever it is used."""

    parameters: tuple[str, ...]
    body: str
    file: str | None


def word_names(names: Iterable[str]) -> tuple[str, ...]:
    """The names that stand for words, and not for arcs."""
    return tuple(name for name in names if not name.startswith(ARC_MARK))


TRUE = Truth(True)
FALSE = Truth(False)
SELF = Test(TRUE)
CHILD = Step("child")
HEAD = Step("head")
SIBLING = Step("sibling")
CROSSING = Step("crossing")
NEXT = Step("next")
PREV = Step("prev")
AFTER = Step("after")
BEFORE = Step("before")
ANYWHERE = Step("anywhere")
ALL_NODES = Step("nodes")
NEXT_NODE = Step("next node")
PREV_NODE = Step("prev node")
# Each of these leads to one node at most.
SINGLE_STEPS = (HEAD, NEXT, PREV, NEXT_NODE, PREV_NODE)
# `child*` and `head*` are simplified to these.
BELOW = Step("below")
ABOVE = Step("above")
