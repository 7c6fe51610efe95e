"""How the functions of feature templates are spelt, and where they lead."""

import numpy as np
import pytest
from support import ENGLISH, conllu

import arcwise
from arcwise.models.features import Features
from arcwise.models.reattached import Reattached
from arcwise.models.templates import DEFAULT_TEMPLATES, parse_templates, read_templates


def test_the_grandparent_in_capitals_is_that_of_the_head():
    bank = arcwise.Treebank.from_text(conllu("a/X/0/root b/X/1/dep c/X/2/dep d/X/3/dep"))
    (features,) = bank.project.corpus.map(lambda shard: Features(shard, []))
    (own,), (of_head,) = parse_templates(["G.lemma", "G.LEMMA"], formula_count=0)
    last_word = 3
    assert features.steps.target(own.steps)[last_word] == 1
    assert features.steps.target(of_head.steps)[last_word] == 0


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        ("g.lemma", "the steps are G, b, c"),
        ("H.LEMMA", "the steps are G, b, c"),
        ("p.LEMMA", "write all of it in capitals"),
        ("G.lema", "did you mean lemma"),
    ],
)
def test_a_misspelt_function(tmp_path, function, advice):
    path = tmp_path / "my.templates"
    path.write_text(f"G.LEMMA\n{function}\n")
    with pytest.raises(arcwise.ReadError, match=f":2: unknown feature function .*{advice}"):
        read_templates(str(path))


def test_under_its_own_head_a_word_has_the_features_that_it_has_in_its_tree():
    (shard,) = arcwise.load(ENGLISH).project.corpus.shards
    features = Features(shard, [])
    features.take_own_labels()
    words = np.arange(shard.graph.word_count)
    reattached = Reattached(features, words, shard.graph.head[words])

    def keys(source, template):
        return [
            (words[rows].tolist(), found[: len(words)].tolist())
            for rows, found in source.all_keys(template)
        ]

    for template in parse_templates(read_templates(DEFAULT_TEMPLATES), formula_count=0):
        assert keys(reattached, template) == keys(features, template), template
