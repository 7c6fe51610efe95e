"""What a rule file says, as data."""

from dataclasses import dataclass

from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key

# The `file` of a rule that is in none.
TYPED_RULES = "<rules>"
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

    @property
    def failure(self) -> s.Formula | None:
        """Holds at the words that break the check: the violation, where the assumptions hold."""
        if self.violation is None or self.assumed is s.TRUE:
            return self.violation
        return s.And((self.assumed, self.violation))


class Literal(s.Node):
    text: str


class Joined(s.Node):
    parts: tuple[s.Node, ...]


class Call(s.Node):
    """`lookup` has its table's rows as arguments, key and value in turn."""

    function: str
    value: s.Node
    arguments: tuple[str, ...]


class Instruction(s.Node):
    """One action as it was written. `repair/actions.py` says what each verb does.

    A word is an attribute with no key: a name and its hops. ROOT_NAME is the artificial root.
    """

    verb: str
    words: tuple[s.Attribute, ...]
    texts: tuple[s.Node, ...] = ()
    key: str = ""  # what `set` writes to
    side: str = ""  # `before` or `after`
    new_name: str = ""  # of the word that the action makes
    path: s.Path | None = None


ROOT_NAME = "root"


@dataclass(frozen=True, kw_only=True)
class Repair(Rule):
    condition: s.Formula
    actions: tuple[Instruction, ...]
    fixes: tuple[str, ...] = ()
    repeats: tuple[str, ...] = ()  # the places of the `repeat` blocks around it, outermost first
