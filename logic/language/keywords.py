"""The words that the language knows."""

from arcwise.logic.language import syntax as s
from arcwise.logic.language.parser import STATEMENTS
from arcwise.treebank.attributes import FLAGS, NUMBERS, PLACES
from arcwise.treebank.formats import CONLLU
from arcwise.treebank.universal import TAGS

# Where several words mean the same, the printer uses the first.
STEPS: dict[str, s.Path] = {
    **{step.kind: step for step in (s.CHILD, s.HEAD, s.SIBLING, s.CROSSING)},
    **{step.kind: step for step in (s.NEXT, s.PREV, s.AFTER, s.BEFORE)},
    "self": s.SELF,
    "→": s.CHILD,
    "←": s.HEAD,
    "≺": s.AFTER,
    "≻": s.BEFORE,
    "E:sentence": s.ALL_NODES,
    "E:next": s.NEXT_NODE,
    "E:prev": s.PREV_NODE,
    "E:child": s.Arc(enhanced=True, relations=None),
    "E:*": s.Arc(enhanced=True, relations=None),
    "E:head": s.Arc(enhanced=True, relations=None, upward=True),
}
# These words are formulas by themselves.
FACTS: dict[str, s.Formula] = {
    **{tag: s.OneOf(s.Attribute("upos"), s.Values(frozenset([tag]))) for tag in TAGS},
    **{flag: s.Flag(flag) for flag in FLAGS},
    "true": s.TRUE,
    "false": s.FALSE,
}
# In an attribute, a hop leads to another word, as in `head.lemma`.
HOPS = ("head", "next", "prev")
# A group is followed by a key of its own, as in `misc.SpaceAfter`.
GROUPS = ("feats", "misc", "sent", "token", "doc", "par")
ATTRIBUTES = tuple(dict.fromkeys((*CONLLU, *NUMBERS, *PLACES)))
KEYWORDS = ("and", "or", "not", "in", "somewhere", "everywhere", "count")
# These cannot be defined. A rule file may have its own use for `treebank`, which then comes first.
RESERVED = frozenset(
    (*FACTS, *HOPS, *GROUPS, *ATTRIBUTES, *KEYWORDS, *STATEMENTS, "self", "must", "if", "do")
) - {"treebank"}
# These cannot name a word. A tag can, since `X:` and `X.lemma` can mean nothing else.
UNFIT_AS_NAMES = RESERVED.difference(TAGS)
