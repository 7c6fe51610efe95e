import re
from random import Random

import numpy as np
import pytest
from generators import heads
from made_up import bank, changed, language, parsed, tagged
from support import conllu, with_heads

import arcwise
from arcwise.models.parsing.transitions.configurations import Configurations
from arcwise.models.parsing.transitions.oracles import derivations
from arcwise.models.parsing.transitions.systems import SYSTEMS
from arcwise.models.trees import sentences_without_tree
from arcwise.treebank import defaults
from arcwise.treebank.reading.tokens import ROOT_HEAD
from arcwise.treebank.worlds import with_trees

TRAINING = language(600, seed=1)
GOLD = language(40, seed=2)
each_system = pytest.mark.parametrize("system", SYSTEMS)


def random_trees(count, longest):
    random = Random(0)
    trees = (heads(random, random.randint(1, longest), broken=False) for _ in range(count))
    (shard,) = bank(with_heads(*trees)).project.corpus.shards
    return shard


def built(shard, state):
    head = state.head[:-1]
    return with_trees(shard, np.where(head == shard.graph.nowhere, ROOT_HEAD, head))


@each_system
def test_any_allowed_actions_end_in_one_tree(system):
    shard = random_trees(300, longest=12)
    state = Configurations(shard.graph, np.ones(shard.graph.size, np.uint32))
    random = np.random.default_rng(0)
    while len(state.right):
        allowed = SYSTEMS[system].allowed(state)
        SYSTEMS[system].apply(state, (random.random(allowed.shape) + allowed).argmax(axis=1))
    trees = built(shard, state).attributes.geometry
    assert not len(sentences_without_tree(trees))
    assert trees.nonprojective.any() == (system != "arc-eager")


@each_system
def test_the_oracle_builds_the_gold_tree_or_one_with_lifted_arcs(system):
    shard = random_trees(400, longest=9)
    *_, (state, _) = derivations(SYSTEMS[system], shard, np.ones(shard.graph.size, np.uint32))
    trees = built(shard, state)
    assert not len(sentences_without_tree(trees.attributes.geometry))

    graph = shard.graph
    geometry = shard.attributes.geometry
    moved = np.flatnonzero(trees.graph.head != graph.head)
    assert geometry.dominates(trees.graph.head[moved], moved).all()
    crossing = set(graph.sentence[geometry.nonprojective])
    lifted = set(graph.sentence[moved])
    assert len(crossing) > 100
    assert {"arc-eager": lifted == crossing, "swap": not lifted, "link2": lifted < crossing}[system]


@pytest.mark.parametrize("method", ["mst", "swap", "link2"])
def test_these_methods_learn_crossing_arcs(method):
    assert parsed(tagged(GOLD), arcwise.train_parser(bank(TRAINING), method=method)) == GOLD


def test_arc_eager_gets_all_but_the_crossing_arcs():
    model = arcwise.train_parser(bank(TRAINING), method="arc-eager")
    result = bank(parsed(tagged(GOLD), model))
    assert not len(result.query("nonprojective"))
    assert bank(GOLD).score(result)["UAS"] == pytest.approx(100 * (240 - 10) / 240)


def test_the_default_starts_from_a_system_that_suits_the_treebank(parser):
    assert repr(parser).startswith("<Parser: mst on swap")
    projective = arcwise.train_parser(bank(TRAINING.replace("\t1\tnmod", "\t4\tnmod")))
    assert repr(projective).startswith("<Parser: mst on arc-eager")


def test_bayes_does_the_exercise_in_sogaards_slides():
    gold = conllu(
        "John/NP/2/dep drives/V/0/root cars/NP/2/dep",
        "John/NP/3/dep 's/V/3/dep fast/ADJ/0/root",
        "John/NP/2/dep walks/V/0/root and/CONJ/2/dep talks/V/2/dep fast/ADJ/2/dep",
    )
    model = arcwise.train_parser(bank(gold), method="bayes")
    (stage,) = model.stages
    assert stage.tags == ["ADJ", "CONJ", "NP", "V"]
    # Of 11 words, 2 hang from an ADJ, 6 from a V and 3 from the root.
    assert stage.counts.sum(axis=0).tolist() == [2, 0, 0, 6, 3]
    # For `fast`, a V and the root tie at 1/11. Only one word can be the root.
    assert stage.counts[0].tolist() == [0, 0, 0, 1, 1]
    (sentence,) = bank(parsed(conllu("John/NP/_/_ drives/V/_/_ fast/ADJ/_/_"), model))
    assert [word.head for word in sentence.words] == [2, 0, 2]


@pytest.mark.parametrize("method", defaults.PARSING_METHODS)
def test_any_method_can_be_stacked_and_stored(method, tmp_path):
    model = arcwise.train_parser(bank(TRAINING), method=method, stack_on="mst")
    assert model.stages[0].method == "mst"
    model.save(tmp_path / "parser.json")
    assert arcwise.Parser.load(tmp_path / "parser.json").to_bytes() == model.to_bytes()
    result = bank(parsed(tagged(GOLD), tmp_path / "parser.json"))
    # Alone, `bayes` would not even find the article's noun.
    assert bank(GOLD).score(result)["LAS"] > 95


@pytest.mark.parametrize("method", defaults.PARSING_METHODS)
def test_any_method_weighs_trees_obeys_rules_and_gives_probabilities(method):
    model = arcwise.train_parser(bank(TRAINING), method=method)
    given = GOLD.replace("\t2\tobl", "\t4\tnmod")
    assert parsed(given, model, trust=100) == given
    rules = arcwise.Rules.parse('check c "C" never deprel=det | (DET & id < head)')
    assert not len(bank(parsed(tagged(GOLD), model, rules=rules)).check(rules))
    assert arcwise.expected_counts(bank(GOLD), "root", model).total == 40


def test_a_model_can_be_stacked_on_another_parsers_trees():
    def other_parser(text):
        """It always errs, but only it can tell the prepositions apart."""
        text = text.replace("\t2\tobl", "\t3\tone").replace("\t4\tnmod", "\t5\ttwo")
        return same_words(text.replace("\t6\tcase", "\t4\tcase"))

    def same_words(text):
        return re.sub(r"\t(of|on)\t\1\t", "\tby\tby\t", text)

    gold = bank(same_words(TRAINING))
    model = arcwise.train_parser(gold, method="mst", stack_on=bank(other_parser(TRAINING)))
    assert parsed(other_parser(GOLD), model, trust=0) == same_words(GOLD)
    with pytest.raises(arcwise.ReadError, match="the words have no trees"):
        parsed(tagged(GOLD), model)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "guess"}, "unknown method 'guess'"),
        ({"stack_on": "swop"}, "unknown method 'swop'.*a parsed file"),
        ({"stack_on": bank(GOLD)}, "the words differ"),
        ({"stack_on": bank(tagged(TRAINING))}, "has no trees"),
        ({"stack_on": bank(TRAINING)}, "has the gold trees"),
        ({"features": ["<E:nsubj>"]}, "cannot read DEPS"),
        ({"features": ["<nsubj>"], "method": "mst"}, "only if the parser is stacked"),
    ],
)
def test_a_recipe_that_makes_no_sense_is_refused(options, cause):
    with pytest.raises(arcwise.ArcwiseError, match=cause):
        arcwise.train_parser(bank(TRAINING), **options)


@pytest.mark.parametrize("method", ["stacked", "mst", "swap"])
def test_a_formula_can_be_a_feature(method):
    def hidden(text):
        """Only MISC, which no template reads, tells what a phrase belongs to."""
        text = re.sub(r"\t(of|on)\t\1\t", "\tby\tby\t", text)
        return re.sub(r"(\tobj\t_\t)_(?=\n.*\n.*\tobl\t)", r"\1Pause=Yes", text)

    words = tagged(hidden(GOLD))
    plain = arcwise.train_parser(bank(hidden(TRAINING)), method=method)
    assert bank(hidden(GOLD)).score(bank(parsed(words, plain)))["LAS"] < 96
    model = arcwise.train_parser(bank(hidden(TRAINING)), method=method, features=["misc.Pause=Yes"])
    assert bank(hidden(GOLD)).score(bank(parsed(words, model)))["LAS"] > 97


def test_a_feature_never_reads_the_trees_of_the_input():
    model = arcwise.train_parser(bank(TRAINING), features=["<nsubj>", "id < head", "deprel=obl"])
    assert parsed(changed(GOLD, head="1", deprel="obl"), model, trust=0) == GOLD


def test_cross_validation_never_scores_what_it_trained_on():
    # The two halves disagree, so each is wrong about one arc in three of the other.
    halves = (
        conllu(f"a/NOUN/2/nsubj b/VERB/0/root c/NOUN/{arc}") * 50 for arc in ("2/obj", "2/obl")
    )
    scores = arcwise.cross_validate(bank("".join(halves)), folds=2, method="mst")
    assert scores.uas == [100, 100]
    assert scores.las == pytest.approx([200 / 3, 200 / 3])


def test_the_command_reports_the_mean_and_the_range(cli, tmp_path, small_shards):
    (tmp_path / "gold.conllu").write_text(language(90, seed=1))
    ran = cli("parse", "train", "gold.conllu", "--method", "bayes", "--folds", 3)
    scores = arcwise.cross_validate(bank(language(90, seed=1)), folds=3, method="bayes")
    figures = [f"{figure:.2f}" for figure in (scores.mean_las, min(scores.las), max(scores.las))]
    assert ran.out.splitlines()[-1].split() == ["LAS", *figures]
    assert (
        "a sentence with a tree for each" in cli("parse", "train", "gold.conllu", "--folds", 91).err
    )
