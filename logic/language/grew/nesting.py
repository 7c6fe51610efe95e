"""Arranges links and conditions among named words as one formula, which walks from word to word."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from arcwise.logic.language import syntax as s
from arcwise.logic.language.simplify import conjunction, rebuilt


class Link(NamedTuple):
    """A path between two named words, along which either can be found from the other.

    Attributes:
        source: One name.
        target: The other.
        forth: The path from the source.
        back: The path from the target.
        is_implied: Whether a condition says the same, so that it is only a means of finding words.
    """

    source: str
    target: str
    forth: s.Path
    back: s.Path
    is_implied: bool = False

    def as_condition(self) -> s.Formula:
        return s.At(self.source, s.Diamond(self.forth, s.Name(self.target)))


class Nesting:
    """Each condition goes to the first place at which its names are bound.

    Args:
        names: The words to find, in the order in which to start from them.
        words_only: Those of them that cannot be empty nodes.
        known: The names that are bound already.
        links: The paths among all those, the narrowest first.
        conditions: Formulas that speak only of named words, and never of the current one.
        filters: More of those, which read better after the rest.
    """

    def __init__(
        self,
        names: Sequence[str],
        words_only: Collection[str],
        known: Iterable[str],
        links: Sequence[Link],
        conditions: Sequence[s.Formula],
        filters: Sequence[s.Formula] = (),
    ) -> None:
        self._names = names
        self._words_only = words_only
        self._bound = set(known)
        self._links = list(links)
        self._conditions = list(conditions)
        self._filters = list(filters)

    def at_first_word(self) -> s.Formula:
        """A formula for the first of the words; with none, for the first word of the sentence."""
        if not self._names:
            is_first = s.Compare(s.Attribute("id"), "=", s.Number(1))
            return conjunction([is_first, *self._ready(""), *self._filters])
        first = self._names[0]
        described = self._described(first)
        return s.Bind(first, conjunction([described, *self._rest(first)]))

    def anywhere(self) -> s.Formula:
        """A formula that means the same at every node. It keeps only the names that it reads."""
        formula = conjunction([*self._ready(""), *self._rest("")])
        read = {name for node in formula.walk() if not node.children for name in node.free}
        read.update(node.name for node in formula.walk() if isinstance(node, s.At))
        return _without_names(formula, set(self._names) - read)

    def _rest(self, here: str) -> list[s.Formula]:
        """Finds the words that no path leads to from here."""
        parts: list[s.Formula] = []
        while unbound := [name for name in self._names if name not in self._bound]:
            ends = (end for link in self._links for end in link[:2] if end in self._bound)
            start = next((end for end in ends if self._way_on(end)), None)
            if start:
                parts.append(s.At(start, conjunction(self._followed(start))))
                continue
            name = unbound[0]
            path = s.ANYWHERE if name in self._words_only else s.ALL_NODES
            parts.append(s.Diamond(path, s.Bind(name, self._described(name))))
        return parts + [_read_at(each, here) for each in self._filters]

    def _described(self, name: str) -> s.Formula:
        self._bound.add(name)
        own = self._ready(name)
        return conjunction([*own, *self._followed(name), *self._filters_of(name)])

    def _filters_of(self, name: str) -> list[s.Formula]:
        """Takes the filters that speak of this word, and of no word that is yet to be found."""
        ready = [each for each in self._filters if name in each.free and each.free <= self._bound]
        self._filters = [each for each in self._filters if each not in ready]
        return [_read_at(each, name) for each in ready]

    def _followed(self, here: str) -> list[s.Formula]:
        parts: list[s.Formula] = []
        while way := self._way_on(here):
            link, path, other = way
            self._links.remove(link)
            parts.append(s.Diamond(path, s.Bind(other, self._described(other))))
        return parts

    def _way_on(self, here: str) -> tuple[Link, s.Path, str] | None:
        """The narrowest link from this word to one that is yet to be found."""
        for link in self._links:
            if link.source == here and link.target not in self._bound:
                return link, link.forth, link.target
            if link.target == here and link.source not in self._bound:
                return link, link.back, link.source
        return None

    def _ready(self, here: str) -> list[s.Formula]:
        """Takes the conditions whose names are all bound, as they read at this word."""
        closed = [link for link in self._links if self._bound.issuperset(link[:2])]
        self._links = [link for link in self._links if link not in closed]
        parts = [link.as_condition() for link in closed if not link.is_implied]
        while ready := [each for each in self._conditions if each.free <= self._bound]:
            self._conditions.remove(ready[0])
            parts.append(ready[0])
            # The name of an arc may be all that another condition was waiting for.
            self._bound.update(ready[0].binds)
        return [_read_at(part, here) for part in parts]


def _read_at(node: s.Node, here: str) -> s.Formula:
    """The formula as it reads at the word with this name, which then needs no mention."""
    result = _localised(node, here) if here else node
    assert isinstance(result, s.Formula)
    return result


def _localised(node: s.Node, here: str) -> s.Node:
    match node:
        case s.Attribute(key, name, hops) if name == here:
            return s.Attribute(key, "", hops)
        case s.At(name, body) if name == here:
            return body
        case s.At(name, s.Name(other)) if other == here:
            return s.Name(name)
        case s.At() | s.Diamond() | s.Box():
            # Within these, the current word is another.
            return node
        case s.And(parts):
            return conjunction(_read_at(part, here) for part in parts)
    return rebuilt(node, lambda child: _localised(child, here))


def _without_names(formula: s.Formula, names: Collection[str]) -> s.Formula:
    def stripped(node: s.Node) -> s.Node:
        if isinstance(node, s.Bind) and node.name in names:
            return stripped(node.body)
        return rebuilt(node, stripped)

    result = stripped(formula)
    assert isinstance(result, s.Formula)
    return result
