"""The labels of Universal Dependencies 2."""

TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
# The relations are split into those of content words and those of function words.
CONTENT = frozenset(
    (
        *("nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl", "vocative", "expl"),
        *("dislocated", "advcl", "advmod", "discourse", "nmod", "appos", "nummod", "acl", "amod"),
        *("conj", "fixed", "flat", "compound", "list", "parataxis", "orphan", "goeswith"),
        *("reparandum", "root", "dep"),
    )
)
FUNCTIONAL = frozenset(("aux", "cop", "mark", "det", "clf", "case", "cc"))
# These are the features that the CoNLL 2018 shared task scored.
FEATURES = frozenset(
    (
        *("PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy"),
        *("Number", "Case", "Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect"),
        *("Voice", "Evident", "Polarity", "Person", "Polite"),
    )
)
RELATIONS = CONTENT | FUNCTIONAL | {"punct", "ref"}
# Surface-syntactic UD has these as well.
SUD_RELATIONS = frozenset(("subj", "comp", "mod", "udep", "unk"))
# UD puts a colon before a subtype. Surface-syntactic UD also has `comp:aux@pass` and `mod/m`.
SUBTYPE_MARKS = (":", "@", "/")
# The values of these MISC keys are lists with commas. In others, as in `Gloss=,`, a comma is text.
MISC_LISTS = frozenset(("Bridge", "Cxn", "CxnElt", "Split", "SplitAnte"))


def main_type(relation: str) -> str:
    """The relation without any subtype: `comp` for `comp:obj@lvc`."""
    for mark in SUBTYPE_MARKS:
        relation = relation.partition(mark)[0]
    return relation
