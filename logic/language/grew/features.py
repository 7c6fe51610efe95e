"""Grew's features of nodes as values, and its tests of any value as formulas."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from arcwise.logic.language import syntax as s
from arcwise.logic.language.atoms import whole_value
from arcwise.logic.language.comparisons import text_test
from arcwise.logic.language.grew import clauses as c
from arcwise.logic.language.simplify import conjunction, negation
from arcwise.treebank.column import ABSENT
from arcwise.treebank.universal import MISC_LISTS

NODE_0_FORM = "__0__"
_RAW_MISC = "__RAW_MISC__"
_WITH_BARE_ITEM = r"(.*\|)?[^=|]+(\|.*)?"
_IN_MISC = "__MISC__"
# Grew looks for these in FEATS alone. If MISC has one, it goes by a name such as __MISC__Case.
_ONLY_IN_FEATS = frozenset(
    """Abbr Accomp AdjType AdpType Advlz AdvType Agglutination Also Analyt Animacy Aspect Assoc
    BadStyle Case Caus Cfm Clas Class CleftType Clitic Clusivity Compound Comt Conces ConjType
    Connegative Contrast Contv ConvType Corf Decl Definite Definitizer Degree Deixis DeixisRef Delib
    Deo Derivation Determ Detrans Dev Dialect Dist Dyn Echo Emph Emphatic Encl Epenthesis Ergative
    Evident Excl ExtPos Fact False Foc Focus FocusType Foreign Form Fragment Gender HebBinyan
    HebExistential Hnfc Htp Hum Human Hyph Imprs Incorp InfForm InflClass InfStruct Int Intens
    Intense Intension Irr LangId Language Link LongForm Modal Modality Mood Movement Mutation
    NameType NCount NegationType Neutral Nmzr Nominal Nomzr NonFoc NounBase NounClass NounType
    Number NumForm NumType NumValue Obl Orth PartForm PartType PartTypeQpm Pcl Person Polarity
    Polite Position Poss Possessed Pred Prefix PrepCase PrepForm Priv PronClass PronType Proper Prp
    PunctSide PunctType Purp RcpType Reach Recip Red Redup Reflex Rel Reln RelType Report Shared
    Speech Strength Style Subcat SubForm SubGender Subord Subordinative Tense Top Trans Tv Typo
    Uninflect Valency Variant Ventive VerbClass VerbForm VerbStem VerbType Voice""".split()  # noqa: SIM905
)
_LAYERS_IN_FEATS = re.compile(
    r"abs|cs|dat|erg|gram|grnd|io|lo|nominal|obj|p|po|psed|psor|refl|ro|subj"
)
# UD defines these for MISC, so there is no need to look in FEATS first.
_ONLY_IN_MISC = re.compile(
    r"Spaces?(After|Before)|Correct[A-Z]\w*|[LM]?Gloss|L?Translit|(Orig)?Lang|Align(Begin|End)|Entity"
)


class Value(NamedTuple):
    """A feature's value, which counts as absent unless the condition holds. No term is absent."""

    term: s.Term | None
    condition: s.Formula = s.TRUE

    def as_term(self) -> s.Term | None:
        if self.term is None or self.condition is s.TRUE:
            return self.term
        return s.Call("if", (self.condition, self.term))


def of_node_0(feature: str) -> Value:
    constants = {"form": s.Literal(NODE_0_FORM), "__id__": s.Number(0)}
    return Value(constants.get(feature))


def of_word(name: str, feature: str, *, trusts_misc: bool = True) -> Value:
    """The feature of the word or empty node that has this name in the formula.

    If an item of MISC has no `=`, Grew sees that column only as a whole, under `__RAW_MISC__`.
    With `trusts_misc`, the value takes no account of that.
    """
    misc = s.Attribute("misc", name)
    is_raw = s.Regex(misc, _WITH_BARE_ITEM, ignore_case=False)
    if feature == _RAW_MISC:
        return Value(misc, is_raw)

    def from_misc(key: str) -> s.Term:
        item = s.Attribute(f"misc.{key}", name)
        return item if trusts_misc else s.Call("if", (s.Not(is_raw), item))

    match feature:
        case "form" | "upos" | "xpos":
            return Value(s.Attribute(feature, name))
        case "lemma":
            lemma = s.Attribute("lemma", name)
            return Value(lemma, s.NoneOf(lemma, exactly([ABSENT])))
        case "__id__":
            return Value(s.Attribute("id", name))
        case "textform":
            return Value(_textform(name))
        case "wordform":
            return Value(s.Call("else", (from_misc("wordform"), _wordform(name))))
    return Value(_item(name, feature, from_misc))


def _item(name: str, feature: str, from_misc: Callable[[str], s.Term]) -> s.Term:
    """To Grew, `Int,Rel` is one value and not a set, and FEATS and MISC share their names."""
    base, _, layer = feature.removeprefix(_IN_MISC).partition("__")
    key = f"{base}[{layer}]" if base and layer else feature.removeprefix(_IN_MISC)
    in_feats = s.Attribute(f"feats.{key}", name)
    in_misc = from_misc(key)
    is_listed = base in _ONLY_IN_FEATS and (not layer or bool(_LAYERS_IN_FEATS.fullmatch(layer)))
    if feature.startswith(_IN_MISC) and not is_listed:
        # Grew gives that name to no other key.
        return from_misc(feature)
    if _ONLY_IN_MISC.fullmatch(key):
        return in_misc
    if feature.startswith(_IN_MISC) or key in MISC_LISTS:
        return _whole(in_misc)
    return _whole(in_feats if is_listed else s.Call("else", (in_feats, in_misc)))


def _whole(term: s.Term) -> s.Term:
    return s.Call("whole", (term,))


def _textform(name: str) -> s.Term:
    """A multiword token's form is on its first word. The others, and empty nodes, have `_`."""
    token = s.Attribute("token.id")
    is_later_word = s.Agree(token, s.Attribute("token.id", hops=("prev",)), equal=True)
    has_none = s.At(name, s.Or((s.Flag("empty"), is_later_word)))
    form = s.Call("else", (s.Attribute("token.form", name), _spelt_form(name)))
    return s.Call("if", (has_none, s.Literal(ABSENT), form))


def _wordform(name: str) -> s.Term:
    is_empty = s.At(name, s.Flag("empty"))
    return s.Call("if", (is_empty, s.Literal("__EMPTY__"), _spelt_form(name)))


def _spelt_form(name: str) -> s.Term:
    form = s.Attribute("form", name)
    return s.Call("if", (s.OneOf(form, exactly([ABSENT])), s.Literal("UNDERSCORE"), form))


def exactly(values: Iterable[str]) -> s.Values:
    return s.Values(frozenset(values))


def all_of(parts: Iterable[s.Formula]) -> s.Formula:
    """A conjunction, which is FALSE if a part is."""
    listed = list(parts)
    return s.FALSE if s.FALSE in listed else conjunction(listed)


def any_of(parts: Iterable[s.Formula]) -> s.Formula:
    """A disjunction without its FALSE parts."""
    possible = tuple(dict.fromkeys(part for part in parts if part is not s.FALSE))
    if s.TRUE in possible:
        return s.TRUE
    if len(possible) < 2:
        return possible[0] if possible else s.FALSE
    return s.Or(possible)


def passing(value: Value, test: c.Test) -> s.Formula:
    """Holds where the value passes the test. An absent one passes none but ABSENT."""
    if test.operator == c.ABSENT:
        return negation(_presence(value))
    if test.operator == c.PRESENT or value.term is None:
        return _presence(value)
    if test.operator not in ("=", "<>"):
        number = s.Number(float(str(test.values[0])))
        return all_of([value.condition, s.Compare(value.term, test.operator, number)])

    texts = [wanted for wanted in test.values if isinstance(wanted, str)]
    patterns = [wanted for wanted in test.values if isinstance(wanted, s.Pattern)]
    matching = [_having(value.term, pattern) for pattern in patterns]
    equal = any_of([_having(value.term, exactly(texts)), *matching])
    if test.operator == "=":
        may_be_blank = bool(patterns) or ABSENT in texts
        return all_of([equal, value.condition]) if may_be_blank else equal
    if len(test.values) == len(texts) == 1 and not isinstance(value.term, s.Literal):
        return all_of([text_test(value.term, "!=", exactly(texts)), value.condition])
    return all_of([_presence(value), negation(equal)])


def compared(left: Value, operator: str, right: Value) -> s.Formula:
    """Holds where both values are present, and stand in this relation."""
    if left.term is None or right.term is None:
        return s.FALSE
    if operator not in ("=", "<>"):
        return all_of([left.condition, right.condition, s.Compare(left.term, operator, right.term)])
    test = text_test(left.term, "=" if operator == "=" else "!=", right.term)
    return all_of([test, left.condition, right.condition])


def _presence(value: Value) -> s.Formula:
    match value.term:
        case None:
            return s.FALSE
        case s.Literal() | s.Number():
            return s.TRUE
        case _ if value.condition is not s.TRUE:
            return value.condition
        case s.Call("whole", (s.Term() as inner,)):
            return text_test(inner, "=", s.TRUE)
    return text_test(value.term, "=", s.TRUE)


def _having(term: s.Term, wanted: s.Values | s.Pattern) -> s.Formula:
    if isinstance(wanted, s.Values) and not wanted.exact:
        return s.FALSE
    if not isinstance(term, s.Literal):
        return text_test(term, "=", wanted)
    if isinstance(wanted, s.Values):
        return s.Truth(term.text in wanted.exact)

    import polars as pl

    return s.Truth(pl.Series([term.text]).str.contains(whole_value(wanted)).item())
