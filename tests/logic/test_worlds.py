"""Formulas on trees that are only arrays, and what can be told of a formula before it is asked."""

from random import Random

import numpy as np
import pytest
from generators import Formulas, sentence
from hypothesis import given, reject
from hypothesis import strategies as st

import arcwise
from arcwise.logic.checker.model_checker import Checker
from arcwise.logic.language import dependence
from arcwise.query.hits import Query
from arcwise.repair.arcs import with_arcs
from arcwise.treebank.column import Column
from arcwise.treebank.reading.tokens import NO_HEAD, ROOT_HEAD
from arcwise.treebank.shard import Shard
from arcwise.treebank.worlds import Copies

COPIES = 6
RELATIONS = Column.of_texts([None, "obj", "nmod", "nmod:poss", "conj"])


class Case:
    """A random formula, and several random trees for one sentence."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.text = Formulas(self.random).formula(depth=self.random.randint(0, 3))[0]
        try:
            self.formula = Query(self.text).core
        except arcwise.FormulaError:
            reject()
        self.words = sentence(self.random)
        (shard,) = arcwise.Treebank.from_text(self.words).project.corpus.shards
        self.length = shard.graph.word_count
        self.copies = Copies(shard, np.zeros(COPIES, int))
        self.head = np.concatenate([self.tree() for _ in range(COPIES)])
        self.label = np.array(self.random.choices(range(1, 5), k=len(self.head)))

    def tree(self):
        order = self.random.sample(range(self.length), self.length)
        head = np.full(self.length, ROOT_HEAD)
        for place, word in enumerate(order[1:], 1):
            head[word] = self.random.choice(order[:place])
        return head

    def truth(self, formula, head=None, label=None):
        """A row for each copy."""
        head = self.head if head is None else head
        relations = RELATIONS.take(self.label if label is None else label)
        worlds = self.copies.with_trees(head, relations)
        return Checker(worlds).truth(formula)[:-1].reshape(COPIES, -1)


@given(st.integers())
def test_a_world_is_as_the_file_with_its_tree_would_be(seed):
    case = Case(seed)
    (shard,) = arcwise.Treebank.from_text(case.words * COPIES).project.corpus.shards
    worlds = case.copies.with_trees(case.head, RELATIONS.take(case.label))
    written = with_arcs(shard, "", worlds.structure.head, worlds.relations, detailed=False)
    expected = Checker(Shard(written.pieces)).truth(case.formula)[:-1]
    assert case.truth(case.formula).ravel().tolist() == expected.tolist(), case.text


@given(st.integers())
def test_a_formula_depends_on_no_more_than_is_said(seed):
    case = Case(seed)
    truth = case.truth(case.formula)
    if not dependence.reads_tree(case.formula):
        assert (truth == truth[0]).all(), case.text
    if dependence.reads_only_own_arc(case.formula):
        word = case.random.randrange(case.length)
        is_other = case.copies.words != word
        alone = case.truth(
            case.formula, np.where(is_other, NO_HEAD, case.head), case.label * ~is_other
        )
        assert (alone[:, word] == truth[:, word]).all(), case.text


@given(st.integers())
def test_what_is_sure_of_an_unfinished_tree_holds_of_the_finished_one(seed):
    case = Case(seed)
    truth = case.truth(case.formula)
    headless = np.full(len(case.head), NO_HEAD)
    assert (case.truth(dependence.whatever_the_heads(case.formula), headless) <= truth).all(), (
        case.text
    )
    if sure := dependence.surely(case.formula):
        # A word has nothing yet, or a head, or its relation too.
        known = np.array(case.random.choices([0, 1, 2, 2], k=len(case.head)))
        unfinished = case.truth(
            sure, np.where(known, case.head, NO_HEAD), case.label * (known == 2)
        )
        assert (unfinished <= truth).all(), case.text


@pytest.mark.parametrize(
    ("formula", "is_local", "can_be_sure"),
    [
        ("deprel=det & !<head & after> NOUN", True, True),
        ("x:* & <head> h: VERB & <after> (NOUN & id < h.id) & x.distance > 2", True, True),
        ("count(obj) > 1", False, True),
        ("<crossing>", False, True),
        ("<head> deprel=cop", False, True),
        ("VERB & !<nsubj>", False, False),
        ("<child ; ?(subtree_size in {1}) ; next>", False, False),
        ("nonprojective", False, False),
    ],
)
def test_the_usual_constraints_are_understood(formula, is_local, can_be_sure):
    core = Query(formula).core
    assert dependence.reads_only_own_arc(core) == is_local
    assert (dependence.surely(core) is not None) == can_be_sure
