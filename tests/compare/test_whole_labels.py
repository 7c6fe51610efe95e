"""Scores in which a relation's subtype counts."""

import json

import pytest
from support import conllu

import arcwise

GOLD = conllu("a/PRON/2/nmod:poss b/NOUN/3/nsubj:pass c/VERB/0/root d/NOUN/3/obl")
SYSTEM = conllu("a/PRON/2/nmod:poss b/NOUN/3/nsubj c/VERB/0/root d/NOUN/3/obl:agent")
RULES = """
repair passive "r" when x: deprel=nsubj do set x.deprel = nsubj:pass
repair plain "r" when x: deprel=nmod:poss do set x.deprel = nmod
"""


@pytest.fixture
def files(tmp_path):
    for name, text in {"gold.conllu": GOLD, "system.conllu": SYSTEM, "my.rules": RULES}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


def scored(gold, system, **options):
    gold_bank = arcwise.Treebank.from_text(gold)
    return gold_bank.score(arcwise.Treebank.from_text(system), **options)


def test_subtypes_count_only_on_request():
    names = ("UAS", "LAS", "CLAS", "MLAS", "BLEX")
    usual = scored(GOLD, SYSTEM)
    whole = scored(GOLD, SYSTEM, whole_labels=True)
    assert [usual[name] for name in names] == [100, 100, 100, 100, 100]
    assert [whole[name] for name in names] == [100, 50, 50, 50, 50]
    assert whole.counts["CLAS"].gold == 4


@pytest.mark.parametrize("wrong", ["comp:obl", "comp:obj@lvc", "comp"])
def test_sud_labels_are_told_apart(wrong):
    gold = conllu("a/VERB/0/root b/NOUN/1/comp:obj")
    assert scored(gold, gold.replace("comp:obj", wrong), whole_labels=True)["LAS"] == 50


def test_tables_and_bootstrap_use_whole_labels(cli, files):
    paths = ("gold.conllu", "system.conllu", "gold.conllu")
    ran = cli("score", *paths, "--whole-labels", "--relations", "--confusions", "--format", "json")
    report = json.loads(ran.out)
    assert {name: row["f1"] for name, row in report["relations"].items()} == {
        "nmod:poss": 100,
        "nsubj:pass": 0,
        "obl": 0,
        "root": 100,
        "nsubj": 0,
        "obl:agent": 0,
    }
    confused = [(row["gold"], row["system"]) for row in report["confusions"]]
    assert confused == [("nsubj:pass", "nsubj"), ("obl", "obl:agent")]
    assert report["difference"]["LAS"]["points"] == -50


@pytest.mark.parametrize(("options", "count"), [([], "0"), (["--whole-labels"], "1")])
def test_repair_counts_the_subtypes_that_it_fixed_and_broke(cli, files, options, count):
    ran = cli("repair", "system.conllu", "--rules", "my.rules", "--gold", "gold.conllu", *options)
    passive, plain = (line.split()[:4] for line in ran.err.splitlines()[1:3])
    assert passive == ["passive", "1", count, "0"]
    assert plain == ["plain", "1", "0", count]


def test_repair_refuses_the_option_without_gold(cli, files):
    ran = cli("repair", "system.conllu", "--rules", "my.rules", "--whole-labels")
    assert ran.status == 2
    assert "--whole-labels needs --gold" in ran.err
