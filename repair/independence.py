"""Tells when a repair's matches cannot affect one another, so that all can be edited at once."""

from collections.abc import Iterator

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.functions import STRUCTURAL
from arcwise.logic.language.recursion import recursive
from arcwise.logic.language.rules import Instruction, Repair
from arcwise.logic.language.simplify import conjuncts, simplify
from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import ABSENT, Column

# Writing to a key changes these attributes too.
_SIDE_EFFECTS = {
    "deprel": ("deps",),
    "form": ("length", "sent.text"),
    "misc": ("sent.text",),
    "misc.SpaceAfter": ("sent.text", "misc.SpacesAfter"),
    "misc.SpacesAfter": ("sent.text", "misc.SpaceAfter"),
}
# Several words share these.
_SHARED_KEYS = ("sent.", "doc.", "token.")
_MATCH = ""


class Independence:
    """Matches are independent if each edit sets only values of its own word, and no test or value
    that looks at another word can tell the difference.

    Attributes:
        is_constant: Whether every value that the repair sets is literal text.
    """

    def __init__(self, repair: Repair) -> None:
        condition = simplify(repair.condition)
        own_names = frozenset([_MATCH, *_names_of_match(condition)])
        self._written = {action.key: action.texts[0] for action in repair.actions if action.key}
        # What a list ends up with depends on what it had.
        self._lists = {action.key for action in repair.actions if action.verb != "set"}
        # Tests of other words that no edit can make true. They must also be true of no match.
        self._watched: list[s.OneOf] = []
        values = list(self._written.values())
        self.is_constant = all(isinstance(value, s.Literal) for value in values)
        self._is_possible = (
            len(self._written) == len(repair.actions)
            and not repair.has_action("add numbered")
            and all(_sets_own_value(action, own_names) for action in repair.actions)
            and all(self._is_unaffected(simplify(n), own_names, True) for n in (condition, *values))
        )

    def holds(self, checker: Checker, matches: Ints) -> bool:
        """Whether these matches can all be edited in one round."""
        if not self._is_possible:
            return False
        return not any(checker.truth(test).take(matches).any() for test in self._watched)

    @recursive
    def _is_unaffected(self, node: s.Node, own_names: s.Names, at_match: bool) -> bool:
        """Whether edits at other words leave this alone, if the `_watched` tests are false.

        Args:
            node: Part of the condition, or of a value.
            own_names: The names that stand for the match.
            at_match: Whether the node is evaluated at the match, and not at some other word.
        """
        match node:
            case s.Attribute(key, name, hops):
                is_of_match = not hops and (name in own_names if name else at_match)
                is_own = is_of_match and not key.startswith(_SHARED_KEYS)
                return is_own or not self._writers_of(key)
            case s.Arc() | s.NamedArc() | s.ArcLabel():
                return not self._writers_of("deps")
            case s.Call(function) if function in STRUCTURAL:
                return False
            case s.OneOf(s.Attribute(key)) if not at_match and self._writers_of(key):
                return self._stays_false(node)
            case s.Defined(_, body):
                # Its names are its own, whatever they are called.
                return self._is_unaffected(body, frozenset([_MATCH]), at_match)
            case s.Bind(name) if name in own_names and not at_match:
                return False
            case s.Diamond() | s.Count() | s.Listing() | s.At():
                at_match = False
        return all(self._is_unaffected(child, own_names, at_match) for child in set(node.children))

    def _stays_false(self, test: s.OneOf) -> bool:
        """Whether the value that the repair writes fails the test, which is then watched."""
        key = test.attribute.key
        new = self._written.get(key)
        if not isinstance(new, s.Literal) or key in self._lists or len(self._writers_of(key)) > 1:
            return False
        self._watched.append(test)
        vocabulary = Column.of_texts([new.text or ABSENT], ",").vocabulary
        return not vocabulary.accepting(test.wanted.exact, test.wanted.families).any()

    def _writers_of(self, key: str) -> list[str]:
        """The keys that the repair sets and that bear on this one."""
        return [written for written in self._written if _affects(written, key)]


def _sets_own_value(action: Instruction, own_names: s.Names) -> bool:
    word = action.words[0]
    # An arc of DEPS speaks of another word.
    sets_arcs = action.key == "deps" and action.texts != (s.Literal(""),)
    is_own_key = not action.key.startswith(_SHARED_KEYS) and not sets_arcs
    return word.name in own_names and not word.hops and is_own_key


def _affects(written: str, read: str) -> bool:
    # `SpaceAfter` that is set on a token's last word goes to the token.
    read = read.removeprefix("token.")
    one_holds_the_other = written.partition(".")[0] == read or read.partition(".")[0] == written
    return read == written or one_holds_the_other or read in _SIDE_EFFECTS.get(written, ())


def _names_of_match(formula: s.Formula) -> Iterator[str]:
    for part in conjuncts(formula):
        if isinstance(part, s.Bind):
            yield part.name
            yield from _names_of_match(part.body)
