"""The words against which a rate is measured."""

from collections import Counter
from collections.abc import Sequence

from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.checker.tables import Points
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import Key
from arcwise.logic.language.simplify import rebuilt, simplify
from arcwise.query.tally import Group, tally
from arcwise.treebank.attributes import PLACES


def sentence_keys(keys: Sequence[Key]) -> dict[int, s.Node]:
    """The keys that describe sentences or files, by their place, in a form that needs no names."""
    return {
        place: _without_names(key.value)
        for place, key in enumerate(keys)
        if describes_sentence(key.value)
    }


def tally_words(checker: Checker, values: Sequence[s.Node]) -> Counter[Group]:
    """How many words of the shard have each combination of the values, match or no match."""
    graph = checker.graph
    if not values:
        return Counter({(): graph.word_count})
    words = Points(graph.rows[: graph.word_count], {})
    return tally([checker.texts(simplify(value), words) for value in values])


def describes_sentence(node: s.Node) -> bool:
    """Whether the value is the same at all the words of a sentence."""
    match node:
        case s.Attribute(key, _, hops):
            return not hops and (key in PLACES or key.startswith(("sent.", "doc.")))
        case s.Diamond(s.ANYWHERE) | s.Box(s.ANYWHERE):
            return not node.free
        case s.Path() | s.Flag() | s.Name() | s.At() | s.ArcLabel() | s.NamedArc():
            return False
    return all(map(describes_sentence, node.children))


def _without_names(node: s.Node) -> s.Node:
    """`v.sent.genre` is `sent.genre`, since a named word is in the sentence of its match."""
    if isinstance(node, s.Attribute):
        return s.Attribute(node.key)
    return rebuilt(node, _without_names) if node.free else node
