"""The tuples of the whole corpus, against which those of a few chosen words are scored."""

from collections.abc import Collection

from arcwise.logic.language import syntax as s
from arcwise.logic.language.simplify import conjunction, conjuncts, rebuilt
from arcwise.query.hits import Query

_LEXICAL = ("form", "lemma")


def background_of(query: Query, by: s.Node) -> Query | None:
    """The same pattern with any words in it; or None, if the query already takes any.

    It lacks the conditions that say which form, lemma or value of `by` a named word has,
    so `v: lemma=give & <obj> o:*` becomes `v:* & <obj> o:*`. It holds wherever the query does.
    """
    keys = {*_LEXICAL, by.key} if isinstance(by, s.Attribute) else _LEXICAL
    opened = _opened(query.core, keys, is_named=False)
    if opened is query.core:
        return None
    return Query(opened, query.columns, query.defined, empty_nodes=query.empty_nodes)


def _opened(formula: s.Formula, keys: Collection[str], is_named: bool) -> s.Formula:
    """`is_named` says whether the word at which the formula is tested has a name."""
    is_named = is_named or any(isinstance(part, s.Bind) for part in conjuncts(formula))
    match formula:
        case s.And(parts):
            return conjunction(_opened(part, keys, is_named) for part in parts)
        case s.Or(parts, names):
            opened = tuple(_opened(part, keys, is_named) for part in parts)
            # In `VERB | lemma=be` the lemma adds a word to a class, and does not single it out.
            if any(new is old for new, old in zip(opened, parts, strict=True)):
                return formula
            return s.Or(opened, names)
        case s.Bind(name, body) | s.At(name, body):
            return type(formula)(name, _opened(body, keys, is_named=True))
        case s.Defined(title, body):
            return s.Defined(title, _opened(body, keys, is_named))
        case s.Diamond(path, body):
            return s.Diamond(path, _opened(body, keys, is_named=False))
        case s.Polyadic():
            return rebuilt(formula, lambda part: _opened(part, keys, is_named=False))
        case s.OneOf(value) | s.Regex(value) | s.ValueTest(value, "=", s.Values() | s.Pattern()):
            if _reads_only(value, keys, is_named):
                return s.TRUE
    return formula


def _reads_only(value: s.Term, keys: Collection[str], is_named: bool) -> bool:
    """Whether the value is made of these attributes of named words, and of no other."""
    attributes = [node for node in value.walk() if isinstance(node, s.Attribute)]
    return bool(attributes) and all(
        attribute.key in keys and not attribute.hops and (is_named or attribute.name)
        for attribute in attributes
    )
