"""The columnar checker against the plain evaluator."""

from collections import Counter
from random import Random
from unittest.mock import patch

import pytest
from generators import Formulas, sentence
from hypothesis import given, reject
from hypothesis import strategies as st
from reference import models

import arcwise
from arcwise.logic.language import syntax as s
from arcwise.logic.language.builder import parse_formula

pytestmark = pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")
KINDS = pytest.mark.parametrize(
    "kind", [{}, {"broken": True}, {"enhanced": True}, {"broken": True, "enhanced": True}], ids=str
)


def words_of(way):
    return {name: way[name] for name in s.word_names(way) if way[name]}


def assert_same_ways(text, formula):
    """Listed, counted, grouped and streamed, the ways are those of the plain evaluator."""
    written = parse_formula(formula)
    expected = Counter(
        (number, node, frozenset(words_of(way).items()))
        for number, model in enumerate(models(text))
        for node in model.nodes
        for way in model.ways(written, node, {})
    )
    bank = arcwise.Treebank.from_text(text)
    matches = bank.query(formula, empty_nodes=True, every_way=True)
    found = Counter(
        (m.sentence.number, str(m.word_id), frozenset((n, str(w.id)) for n, w in m.named.items()))
        for m in matches
    )
    assert found == expected, f"{formula}\n{text}"
    count = arcwise.workflows.count(bank.project, formula, empty_nodes=True, every_way=True)
    assert count.value == expected.total()
    for name in s.word_names(written.binds)[:1]:
        choices = {(number, node, dict(named).get(name)) for number, node, named in expected}
        table = bank.query(formula, empty_nodes=True).by(f"{name}.id")
        assert dict(table) == Counter(choice for _, _, choice in choices), formula


def assert_agree(text, formula):
    matches = arcwise.Treebank.from_text(text).query(formula, empty_nodes=True)
    found = [
        (m.sentence.number, str(m.word_id), {name: str(word.id) for name, word in m.named.items()})
        for m in matches
    ]
    written = parse_formula(formula)
    expected = [
        (number, node, words_of(model.nearest_first(ways, node)[0]))
        for number, model in enumerate(models(text))
        for node in model.nodes
        if (ways := model.ways(written, node, {}))
    ]
    assert found == expected, f"{formula}\n{text}"


@KINDS
@given(st.integers(0, 2**64))
def test_matches_and_named_words(kind, seed):
    random = Random(seed)
    text = "".join(sentence(random, **kind) for _ in range(4))
    for depth in (2, 3, 4, 5):
        assert_agree(text, Formulas(random).formula(depth=depth)[0])


@KINDS
@given(st.integers(0, 2**64))
def test_every_way(kind, seed):
    random = Random(seed)
    text = "".join(sentence(random, **kind) for _ in range(3))
    for depth in (2, 3, 4):
        assert_same_ways(text, Formulas(random).formula(depth=depth)[0])


@given(st.integers(0, 2**64))
def test_tables_built_in_batches(seed):
    random = Random(seed)
    text = "".join(sentence(random, enhanced=True, longest=4) for _ in range(25))
    with patch("arcwise.treebank.limits.TABLE_ROWS", 150):
        try:
            assert_agree(
                text, "x:* & somewhere y:* & " + Formulas(random).formula(("x", "y"), 3)[0]
            )
        except arcwise.LimitError:
            reject()  # One word alone needs more rows than this small limit.


@KINDS
@given(st.integers(0, 2**64))
def test_shapes_of_longer_sentences(kind, seed):
    random = Random(seed)
    text = "".join(sentence(random, longest=12, **kind) for _ in range(2))
    degree = f"gap_degree = {random.randint(0, 2)}"
    for formula in ("nonprojective", "ill_nested", "<crossing> NOUN", "depth > 1", degree):
        assert_agree(text, formula)
