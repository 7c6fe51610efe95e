"""The rules of `examples/constructions.rules`."""

import re

import pytest
from support import EXAMPLES

import arcwise

RULES = EXAMPLES / "constructions.rules"
OURS = re.compile(r"(\d+:)?(Conditional|Existential|Interrogative)-")


def constructions(bank):
    """Each word's `Cxn` and `CxnElt` as written, by sentence."""
    return [
        re.findall(r"(?m)^(\d+)\t.*\bCxn=([^|\n]*)", sentence)
        + re.findall(r"(?m)^(\d+)\t.*\bCxnElt=([^|\n]*)", sentence)
        for sentence in bank.to_conllu().split("\n\n")
    ]


def test_the_examples_hold(cli):
    assert cli("test", "--strict", RULES).status == 0


def test_a_second_run_changes_nothing():
    once = arcwise.load(EXAMPLES / "constructions.conllu").repair(RULES)
    assert "NoInversion#2.Protasis" in once.to_conllu()
    assert once.repair(RULES).to_conllu() == once.to_conllu()


@pytest.mark.parametrize(("split", "differing"), [("dev", 0), ("train", 7)])
def test_the_rules_reproduce_ewt(shared, split, differing):
    gold = arcwise.load(shared / "data" / "ud" / f"en_ewt-{split}.conllu")
    rules = arcwise.Rules(RULES)
    stripped = gold.repair(rules.only("clear"))
    assert OURS.search(gold.to_conllu())
    assert not OURS.search(stripped.to_conllu())
    pairs = zip(constructions(gold), constructions(stripped.repair(rules)), strict=True)
    assert sum(expected != found for expected, found in pairs) == differing
