"""What a rule file says, as data."""

from dataclasses import dataclass

from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key

# This is the `file` of a rule that is in none.
TYPED_RULES = "<rules>"
# In an action, this name stands for the artificial root.
ROOT_NAME = "root"
# These are the verbs of the actions that change where sentences end.
SPLIT_SENTENCE = "split sentence"
JOIN_SENTENCES = "join"
# Unicode keeps this character for programs' own use, so no treebank has it.
STAND_IN_MARK = "\ufdd0"

# A message is text, with a key wherever it has braces.
Message = tuple[str | Key, ...]


def stand_in(name: str) -> str:
    """The text that stands for a numbered value until the edit is made and the number is known."""
    return f"{STAND_IN_MARK}{name}{STAND_IN_MARK}"


@dataclass(frozen=True, kw_only=True)
class Rule:
    """What checks and repairs have in common.

    Attributes:
        name: Its name.
        summary: The string after the name, as written.
        notes: The comment above it.
        source: Its own text.
        file: The rule file that it is from, or TYPED_RULES.
        line: Its first line there.
        empty_nodes: Whether it applies to empty nodes as well as to words.
    """

    name: str
    summary: str
    notes: str
    source: str
    file: str
    line: int
    empty_nodes: bool = False


@dataclass(frozen=True, kw_only=True)
class Check(Rule):
    """A rule that reports the words that break it.

    Attributes:
        message: What a finding says.
        violation: Holds at those words. It is None for a check that is code.
        severity: `error` or `warning`.
        assumed: The conditions of the `assuming` blocks around it. It counts only where they hold.
        corpus_has: If given, the check applies only to a corpus in which this holds somewhere.
        per: What gets one finding at most: a `word`, a `token` or a `sentence`.
        first_by: If given, a sentence has only its first finding, by this attribute or, if that is
            empty, by word order.
    """

    message: Message
    violation: s.Formula | None
    severity: str = "error"
    assumed: s.Formula = s.TRUE
    corpus_has: s.Formula | None = None
    per: str = "word"
    first_by: str | None = None

    @property
    def failure(self) -> s.Formula | None:
        """Holds at the words that break the check: the violation, where the assumptions hold."""
        if self.violation is None or self.assumed is s.TRUE:
            return self.violation
        return s.And((self.assumed, self.violation))


class Instruction(s.Node):
    """One action as it was written. `repair/actions.py` says what each verb does.

    Attributes:
        verb: Its first word, or `insert empty`, `add numbered` or `split sentence`.
        words: The words that it names. Each is an attribute with no key: a name and its hops.
        texts: The values that it writes.
        key: What `set`, `add` or `remove` writes to.
        side: `before` or `after`; for `join`, `previous` or `next`.
        new_name: The name of the word that the action makes.
        path: The dependents that `move` takes, or the condition of `skip` as a test.
        value_name: The name under which later actions know what `add numbered` wrote.
    """

    verb: str
    words: tuple[s.Attribute, ...]
    texts: tuple[s.Term, ...] = ()
    key: str = ""
    side: str = ""
    new_name: str = ""
    path: s.Path | None = None
    value_name: str = ""


@dataclass(frozen=True, kw_only=True)
class Repair(Rule):
    """A rule that edits the words at which its condition holds.

    Attributes:
        condition: Its `when` formula, after those of the `assuming` blocks around it.
        actions: What it does there, in order.
        fixes: The names of the checks that it is meant to fix.
        repeats: The places of the `repeat` blocks around it, outermost first.
        each_way: Whether it makes one edit for each way of its condition, and then stops.
        group: The group in which it is written, if any.
        run_from: The file whose `run` has brought it to this place, if one has.
    """

    condition: s.Formula
    actions: tuple[Instruction, ...]
    fixes: tuple[str, ...] = ()
    repeats: tuple[str, ...] = ()
    each_way: bool = False
    group: str = ""
    run_from: str = ""

    def has_action(self, verb: str) -> bool:
        return any(action.verb == verb for action in self.actions)


@dataclass(frozen=True, kw_only=True)
class Group(Rule):
    """Repairs under one name, which run only where a `run` asks for them.

    Attributes:
        repairs: In the order in which they run, with those of the groups that it runs in its turn.
    """

    repairs: tuple[Repair, ...]
