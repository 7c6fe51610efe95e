"""What a rule file says, as data."""

from dataclasses import dataclass

from arcwise.logic import syntax as s
from arcwise.logic.builder import Key

Template = tuple[str | Key, ...]


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str
    summary: str
    notes: str  # the comment above it
    source: str
    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Check(Rule):
    """`violation` is None for a check that is code. It counts only where `assumed` holds."""

    message: Template
    violation: s.Formula | None
    severity: str = "error"
    assumed: s.Formula = s.TRUE
    corpus_has: s.Formula | None = None
    empty_nodes: bool = False
    per: str = "word"
    first_by: str | None = None  # the attribute that picks a sentence's one finding; "" for order
