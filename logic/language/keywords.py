"""The words that the language knows."""

from arcwise.logic.language import syntax as s
from arcwise.logic.language.parser import STATEMENTS
from arcwise.treebank.attributes import FLAGS, NUMBERS, PLACES
from arcwise.treebank.formats import CONLLU
from arcwise.treebank.universal import TAGS

STEPS: dict[str, s.Path] = {
    **{step.kind: step for step in (s.CHILD, s.HEAD, s.SIBLING, s.CROSSING)},
    **{step.kind: step for step in (s.NEXT, s.PREV, s.AFTER, s.BEFORE)},
    "self": s.SELF,
    "→": s.CHILD,
    "←": s.HEAD,
    "≺": s.AFTER,
    "≻": s.BEFORE,
    "E:sentence": s.ALL_NODES,
    "E:child": s.Arc(True, None),
    "E:*": s.Arc(True, None),
    "E:head": s.Arc(True, None, True),
}
FACTS: dict[str, s.Formula] = {
    **{tag: s.OneOf(s.Attribute("upos"), s.Values(frozenset([tag]))) for tag in TAGS},
    **{flag: s.Flag(flag) for flag in FLAGS},
    "true": s.TRUE,
    "false": s.FALSE,
}
HOPS = ("head", "next", "prev")
GROUPS = ("feats", "misc", "sent", "token", "doc", "par")
ATTRIBUTES = tuple(dict.fromkeys((*CONLLU, *NUMBERS, *PLACES)))
KEYWORDS = ("and", "or", "not", "in", "somewhere", "everywhere", "count")
RESERVED = frozenset(
    (*FACTS, *HOPS, *GROUPS, *ATTRIBUTES, *KEYWORDS, *STATEMENTS, "self", "must", "if", "do")
)
