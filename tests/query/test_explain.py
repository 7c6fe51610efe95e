from random import Random

import pytest
from generators import Formulas, sentence
from hypothesis import given
from hypothesis import strategies as st
from reference import Model
from support import ENGLISH, EXAMPLES

import arcwise
from arcwise.logic.language.builder import parse_formula
from arcwise.logic.language.printer import printed
from arcwise.logic.language.simplify import simplify


@given(st.integers(0, 2**64))
def test_printed_formulas_parse_back(seed):
    formula = parse_formula(Formulas(Random(seed)).formula()[0])
    assert simplify(parse_formula(printed(formula))) is simplify(formula)


@given(st.integers(0, 2**64))
def test_every_formula_can_be_explained(seed):
    random = Random(seed)
    text, formula = sentence(random, enhanced=True, broken=seed % 2), Formulas(random).formula()[0]
    model = Model(text)
    node = random.choice(model.nodes)
    explanation = arcwise.Treebank.from_text(text).explain(formula, f"1:{node}")
    truths = [model.holds(parse_formula(formula), other, {}) for other in model.nodes]
    assert list(explanation.table.values())[-1] == truths
    assert explanation.holds == truths[model.nodes.index(node)]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("<obl> <case>", "✓ <case>: from dawn (7), case leads to at (6)"),
        ("<iobj>", "✗ <iobj>: from left (3), iobj leads to no word"),
        ("[child] NOUN", "child leads to . (8), a counterexample"),
        ("<child> ADJ", "ferry (2), harbour (5), dawn (7), . (8), and none fits"),
        ("<child> c:NOUN & c.id > 5", "c is dawn (7)"),
        ("<child> c:NOUN -> @c <det>", "✗ <det>: from dawn (7), det leads to no word"),
        ("Case != head.Case", "left (3) has no Case, and there is no word for head.Case"),
        ("<obj, nsubj>", "no different words in this order"),
        ("count(child) < 2", "count(child) is 4"),
    ],
)
def test_plain_words(formula, expected):
    assert expected in repr(arcwise.load(ENGLISH).explain(formula, "en-01:3"))


def test_a_checks_finding(cli, small_shards):
    out = cli("explain", "too-many-objects", EXAMPLES, "--at", f"{ENGLISH}:164").out
    assert "too-many-objects does not report kind (2) of sentence en-13." in out


@pytest.mark.parametrize(
    ("place", "cause"),
    [("en-01:99", "no word 99"), ("en-01", "say which word"), ("zz:1", "nothing at zz:1")],
)
def test_bad_places(cli, place, cause):
    assert cause in cli("explain", "VERB", ENGLISH, "--at", place).err


def test_emptied_across_shards(cli, small_shards):
    err = cli("query", "VERB & <iobj> & Tense=Pres & root", EXAMPLES).err
    assert err == "no match: VERB & <iobj> has 1 match, and Tense=Pres holds at none of them\n"


def test_an_id_that_stands_twice_is_not_guessed(cli):
    assert (
        "<stdin>:6 or <stdin>:" in cli("draw", "--at", "en-01", stdin=ENGLISH.read_bytes() * 2).err
    )


def test_no_conjunct_is_blamed_for_a_slice():
    assert arcwise.load(ENGLISH).query("VERB & <obj>")[:2].where("lemma=like").why_none() is None
