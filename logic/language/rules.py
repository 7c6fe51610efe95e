"""What a rule file says, as data."""

from dataclasses import dataclass

from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key

Message = tuple[str | Key, ...]


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str
    summary: str
    notes: str  # the comment above it
    source: str
    file: str
    line: int
    empty_nodes: bool = False


@dataclass(frozen=True, kw_only=True)
class Check(Rule):
    """`violation` is None for a check that is code. It counts only where `assumed` holds."""

    message: Message
    violation: s.Formula | None
    severity: str = "error"
    assumed: s.Formula = s.TRUE
    corpus_has: s.Formula | None = None
    per: str = "word"
    first_by: str | None = None  # the attribute that picks a sentence's one finding; "" for order


class Literal(s.Node):
    text: str


class Joined(s.Node):
    parts: tuple[s.Node, ...]


class Call(s.Node):
    """`lookup` has its table's rows as arguments, key and value in turn."""

    function: str
    value: s.Node
    arguments: tuple[str, ...]


class Action(s.Node):
    """`nodes` are attributes with no key: a name and hops. The name ROOT is the artificial root.

    `detail` is the key to set, or `before` or `after`.
    """

    verb: str
    nodes: tuple[s.Attribute, ...]
    texts: tuple[s.Node, ...] = ()
    detail: str = ""
    new_name: str = ""
    path: s.Path | None = None


ROOT = "root"


@dataclass(frozen=True, kw_only=True)
class Repair(Rule):
    condition: s.Formula
    actions: tuple[Action, ...]
    fixes: tuple[str, ...] = ()
    repeats: tuple[str, ...] = ()  # the places of the `repeat` blocks around it, outermost first
