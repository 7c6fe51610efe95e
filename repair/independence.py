"""Tells when a repair's matches cannot affect one another, so that all can be edited at once."""

from collections.abc import Iterator

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import syntax as s
from arcwise.logic.language.rules import Literal, Repair
from arcwise.logic.language.simplify import conjuncts, simplify
from arcwise.treebank.arrays import Ints
from arcwise.treebank.column import Column


class Independence:
    """They cannot if each edit sets only values of the matched word, and no test or value that
    looks at another word can tell the difference.
    """

    def __init__(self, repair: Repair) -> None:
        core = simplify(repair.condition)
        self._own = {"", *_own_names(core)}
        self._written: dict[str, s.Node] = {}
        self._watched: list[s.OneOf] = []
        self.possible = all(
            action.verb == "set" and not action.nodes[0].hops and action.nodes[0].name in self._own
            for action in repair.actions
        )
        for action in repair.actions if self.possible else ():
            self.possible &= action.detail not in self._written and not action.detail.startswith(
                ("sent.", "token.", "deps")
            )
            self._written[action.detail] = action.texts[0]
        values = list(self._written.values())
        self.is_constant = all(isinstance(value, Literal) for value in values)
        self.possible = self.possible and all(
            self._is_blind(simplify(node), True) for node in (core, *values)
        )

    def holds(self, checker: Checker, matches: Ints) -> bool:
        return self.possible and not any(
            checker.truth(test).take(matches).any() for test in self._watched
        )

    def _is_blind(self, node: s.Node, at_match: bool) -> bool:
        """Whether edits at other words leave this alone, if the `_watched` tests are false."""
        match node:
            case s.Attribute(key, name, hops):
                is_own = not hops and (name in self._own if name else at_match)
                return is_own or not self._is_written(key)
            case s.Arc():
                return not self._is_written("deps")
            case s.OneOf(s.Attribute(key), wanted) if not at_match and self._is_written(key):
                new = self._written.get(key)
                if (
                    not isinstance(new, Literal)
                    or sum(map(_overlap, self._written, [key] * len(self._written))) > 1
                ):
                    return False
                self._watched.append(node)
                value = Column.of_texts([new.text or "_"], ",").vocabulary
                return not value.accepting(wanted.exact, wanted.families).any()
            case s.Defined():
                # Its names are its own, whatever they are called.
                own = self._own
                self._own = {""}
                blind = self._is_blind(node.body, at_match)
                self._own = own
                return blind
        stays = not isinstance(node, s.Diamond | s.Count | s.At)
        if isinstance(node, s.Bind) and node.name in self._own and not at_match:
            return False
        return all(self._is_blind(child, at_match and stays) for child in set(node.children))

    def _is_written(self, key: str) -> bool:
        return any(_overlap(written, key) for written in self._written)


def _overlap(written: str, read: str) -> bool:
    follows = {
        "deprel": ("deps",),
        "form": ("length", "sent.text"),
        "misc": ("sent.text",),
        "misc.SpaceAfter": ("sent.text",),
    }
    whole_of_one = written.partition(".")[0] == read or read.partition(".")[0] == written
    return read == written or whole_of_one or read in follows.get(written, ())


def _own_names(formula: s.Formula) -> Iterator[str]:
    for part in conjuncts(formula):
        if isinstance(part, s.Bind):
            yield part.name
            yield from _own_names(part.body)
