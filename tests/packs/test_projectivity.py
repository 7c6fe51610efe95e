"""The pack `projectivity` against the built-in predicates."""

import random
from itertools import product

import pytest
from support import with_heads

import arcwise
from arcwise.logic.language import syntax as s

EQUIVALENTS = {
    "nonprojective_arc": "nonprojective",
    "crossed_arc": "<crossing>",
    "one_gap_or_more": "gap_degree >= 1",
    "two_gaps_or_more": "gap_degree >= 2",
    "three_gaps_or_more": "gap_degree >= 3",
    "interleaved": "ill_nested",
    "projective": "everywhere !nonprojective",
    "planar": "everywhere !<crossing>",
    "gap_degree_at_most_1": "everywhere gap_degree <= 1",
    "gap_degree_at_most_2": "everywhere gap_degree <= 2",
    "well_nested": "everywhere !ill_nested",
}
RULES = arcwise.Rules("projectivity")


def is_tree(heads):
    ancestors = set(heads)
    for _ in heads:
        ancestors = {heads[word - 1] for word in ancestors if word}
    return heads.count(0) == 1 and not ancestors


@pytest.fixture(scope="module")
def small_trees():
    assignments = (heads for n in range(1, 7) for heads in product(range(n + 1), repeat=n))
    return arcwise.Treebank.from_text(with_heads(*filter(is_tree, assignments)))


@pytest.fixture(scope="module")
def larger_trees():
    """Three gaps need seven words."""
    chance, trees = random.Random(0), []
    for _ in range(600):
        order = chance.sample(range(1, (size := chance.randint(7, 14)) + 1), size)
        heads = {word: chance.choice(order[:at] or [0]) for at, word in enumerate(order)}
        trees.append([heads[word] for word in sorted(heads)])
    return arcwise.Treebank.from_text(with_heads(*trees))


def test_there_are_as_many_trees_as_cayley_counted(small_trees):
    assert len(small_trees) == sum(n ** (n - 1) for n in range(1, 7)) == 8477


@pytest.mark.parametrize(("bare", "built_in"), EQUIVALENTS.items())
def test_definitions_equal_the_built_in_predicates(small_trees, larger_trees, bare, built_in):
    for bank in (small_trees, larger_trees):
        lines = bank.query(bare, rules=RULES).to_frame()["line"].to_list()
        assert lines == bank.query(built_in).to_frame()["line"].to_list()
    assert 0 < len(lines) < bank.word_count


def test_classes_have_their_known_sizes(small_trees):
    def count(formula):
        return len(small_trees.query(f"root & sent.length = 6 & ({formula})", rules=RULES))

    # C(3n - 2, n - 1) / n projective trees, and n roots for each C(3n - 3, n - 1) / (2n - 1).
    assert (count("projective"), count("planar")) == (728, 6 * 273)
    assert count("projective <-> everywhere !one_gap_or_more") == 6**5
    assert count("projective <-> planar & everywhere !<spanned> root") == 6**5
    assert count("planar -> well_nested") == 6**5


def test_the_pack_uses_only_arcs_order_and_names():
    formulas = {name for name, meaning in RULES.defined.items() if isinstance(meaning, s.Formula)}
    of_checks = {f"{kind} {name}" for kind in ("fails", "would_fail") for name in RULES.by_name}
    assert formulas - of_checks == set(EQUIVALENTS)
    nodes = {node for meaning in RULES.defined.values() for node in meaning.walk()}
    assert not [node for node in nodes if isinstance(node, s.Flag | s.Term | s.Arc)]
    assert s.CROSSING not in nodes
