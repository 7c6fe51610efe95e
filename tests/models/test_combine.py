from itertools import product

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import AWKWARD, ENGLISH, conllu, with_heads

import arcwise
from arcwise import combine
from arcwise.models.decoders import projective_trees, spanning_tree

bank = arcwise.Treebank.from_text


def arcs(treebank):
    lines = (line.split("\t") for line in treebank.to_conllu().splitlines())
    return [f"{cells[6]}/{cells[7]}" for cells in lines if cells[0].isdigit()]


def parses(*specs):
    return [bank(conllu(" ".join(f"w/X/{arc}" for arc in spec.split()))) for spec in specs]


def is_tree(heads):
    graph = nx.DiGraph((head, word) for word, head in enumerate(heads, 1))
    return list(heads).count(0) == 1 and nx.is_arborescence(graph)


def crosses(heads):
    spans = [sorted(arc) for arc in enumerate(heads, 1)]
    return any(a < c < b < d for a, b in spans for c, d in spans)


@st.composite
def scored_arcs(draw, most):
    size = draw(st.integers(1, most))
    return [
        {head: draw(st.integers(1, 9)) for head in range(size + 1) if head != word}
        for word in range(1, size + 1)
    ]


def total(scores, heads):
    return sum(options[head] for options, head in zip(scores, heads, strict=True))


@settings(max_examples=60)
@given(scored_arcs(8))
def test_spanning_tree_scores_as_well_as_networkx(scores):
    graph = nx.DiGraph()
    for word, options in enumerate(scores, 1):
        graph.add_weighted_edges_from((h, word, v + 999 * bool(h)) for h, v in options.items())
    theirs = dict(map(reversed, nx.maximum_spanning_arborescence(graph).edges))
    ours = spanning_tree(scores)
    assert is_tree(ours)
    assert total(scores, ours) == total(scores, [theirs[word] for word in sorted(theirs)])


@settings(max_examples=40)
@given(scored_arcs(5))
def test_projective_tree_is_the_best_of_all(scores):
    trees = (heads for heads in product(*scores) if not crosses(heads) and is_tree(heads))
    ours, *again = projective_trees([scores, [{0: 1.0}], scores])
    assert again == [[0], ours]
    assert is_tree(ours)
    assert not crosses(ours)
    assert total(scores, ours) == max(total(scores, heads) for heads in trees)


@settings(max_examples=60)
@given(st.data(), st.integers(1, 7), st.booleans())
def test_any_heads_give_a_tree(data, size, projective):
    heads = st.tuples(
        *(st.sampled_from(["_", *{*range(size + 1)} - {word}]) for word in range(1, size + 1))
    )
    inputs = [bank(with_heads(data.draw(heads))) for _ in range(3)]
    result = [int(arc.split("/")[0]) for arc in arcs(combine(*inputs, projective=projective))]
    assert is_tree(result)
    assert not (projective and crosses(result))


@pytest.mark.parametrize(
    ("specs", "expected"),
    [
        (["2/a 0/root 1/b", "2/c 0/root 2/d", "2/c 0/root 2/d"], "2/c 0/root 2/d"),
        # The earlier parse wins a tie, and only the winning head's parses vote on the relation.
        (["2/a 0/root 1/b", "2/c 0/root 2/d", "3/c 0/root 2/b"], "2/a 0/root 2/d"),
        (["2/obl 0/root", "2/nmod:poss 0/root", "2/nmod 0/root"], "2/nmod:poss 0/root"),
        (["2/_ 0/_", "2/_ 0/_", "2/a 0/root"], "2/a 0/root"),
        # Each arc of the cycle 1, 2, 3 has two votes.
        (["2/a 3/b 0/root", "0/root 3/b 1/c", "2/a 0/root 1/c"], "2/a 3/b 0/root"),
        (["0/root 0/root", "0/root 0/root"], "0/root 1/dep"),
    ],
)
def test_votes(specs, expected):
    assert arcs(combine(*parses(*specs))) == expected.split()


def test_weights():
    inputs = parses("2/a 0/root", "2/a 0/root", "0/root 1/b")
    assert arcs(combine(*inputs, weights=[1, 1, 3])) == ["0/root", "1/b"]
    assert arcs(combine(*inputs, gold=inputs[2])) == ["0/root", "1/b"]
    for weights in ([1, 1], [0, 0, 0], [1, -1, 1], [1, 1, float("nan")]):
        with pytest.raises(arcwise.ArcwiseError, match="weights"):
            combine(*inputs, weights=weights)


def test_gold_may_cover_a_part(cli, tmp_path):
    sentence, wrong = "a/X/2/det b/X/0/root", "a/X/2/amod b/X/0/root"
    (tmp_path / "gold").write_text(conllu(sentence))
    (tmp_path / "a").write_text(conllu("c/X/0/root d/X/1/obj", wrong))
    (tmp_path / "b").write_text(conllu("c/X/0/root d/X/1/obl", sentence))
    ran = cli("combine", "a", "b", "--gold", "gold")
    assert ran.out == (tmp_path / "b").read_text()
    assert ran.err == "using --weights 0.5,1.0\nchanged 2 words in 2 of 2 sentences\n"
    assert "none of the parsed sentences" in cli("combine", "a", "b", "--gold", ENGLISH).err


def test_agreement_changes_no_byte(cli):
    assert cli("combine", AWKWARD, AWKWARD).out.encode() == AWKWARD.read_bytes()


def test_shards_need_not_line_up(cli, tmp_path, small_shards):
    rules = arcwise.Rules.parse('repair r "r" when x: <head; head> y: root do attach x to y as dep')
    arcwise.load(ENGLISH).repair(rules).write(tmp_path / "a")
    assert arcs(arcwise.load("a")) != arcs(arcwise.load(ENGLISH))
    assert arcs(bank(cli("combine", "a", ENGLISH, ENGLISH).out)) == arcs(arcwise.load(ENGLISH))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (["a/X/0/root c/X/1/dep"], "one:2 has 'b' as word 2, but two:2 has 'c' as word 2"),
        (["a/X/0/root", "b/X/0/root"], "one:2 has 'b' as word 2, but two:3 has 'b' as word 1"),
        (["a/X/0/root"], "one:2 has 'b' as word 2, but nothing follows two:1"),
        ([], "one:1 has 'a' as word 1, but one file is empty"),
    ],
)
def test_the_first_difference_is_named(cli, tmp_path, other, message):
    (tmp_path / "one").write_text(conllu("a/X/0/root b/X/1/dep"))
    (tmp_path / "two").write_text(conllu(*other))
    assert cli("combine", "one", "two") == (2, "", f"error: the words differ: {message}\n")


def test_limits(cli, tmp_path):
    assert "two parses or more" in cli("combine", ENGLISH).err
    (tmp_path / "long").write_text(with_heads([0] * 1001))
    assert "long:1: the projective decoder" in cli("combine", "long", "long", "--projective").err
    assert "one of the inputs" in cli("combine", "long", "long", "-o", "long").err


def test_three_parsers_beat_each(shared):
    gold = arcwise.load(shared / "data/ud/gd_arcosg-dev.conllu")
    names = ("projective", "swap", "link2")
    inputs = [arcwise.load(shared / f"data/parsed/gd-dev.{name}.conllu") for name in names]
    assert gold.score(combine(*inputs))["LAS"] > 0.5 + max(gold.score(p)["LAS"] for p in inputs)
