"""The pack `sud` as a whole. Its examples test the rules one by one."""

import re

import pytest
from support import ENGLISH, GAELIC, conllu

import arcwise

REPLACED = re.compile(r"[nc]subj|i?obj|obl|[xc]comp|[an]mod|adv(mod|cl)|acl|aux|cop|case|mark")


def converted(bank):
    return bank.repair(arcwise.Rules("sud"))


def assert_is_sud(bank):
    assert not bank.query("!depth=*")
    assert len(bank.query("root")) == len(bank)
    assert not bank.query("deps=* | <E:sentence> empty")
    relations = {word.deprel for sentence in bank for word in sentence.words}
    assert list(filter(REPLACED.match, relations)) == []
    assert converted(bank).to_conllu() == bank.to_conllu()


@pytest.mark.parametrize(
    ("ud", "sud"),
    [
        (
            "Fish/NOUN/3/nsubj:pass were/AUX/3/aux:pass sold/VERB/0/root"
            " by/ADP/5/case Ann/PROPN/3/obl:agent",
            "Fish/NOUN/2/subj@pass were/AUX/0/root sold/VERB/2/comp:aux@pass"
            " by/ADP/3/comp:obl@agent Ann/PROPN/4/comp:obj",
        ),
        (
            "Ann/PROPN/3/nsubj will/AUX/3/aux catch/VERB/0/root and/CCONJ/5/cc"
            " sell/VERB/3/conj fish/NOUN/3/obj",
            "Ann/PROPN/2/subj will/AUX/0/root catch/VERB/2/comp:aux and/CCONJ/5/cc"
            " sell/VERB/3/conj:coord fish/NOUN/5/comp:obj/Shared=Yes",
        ),
        (
            "Trouble/NOUN/5/nsubj:outer is/AUX/5/cop that/SCONJ/5/mark"
            " we/PRON/5/nsubj lost/VERB/0/root",
            "Trouble/NOUN/2/subj is/AUX/0/root that/SCONJ/2/comp:pred"
            " we/PRON/5/subj lost/VERB/3/comp:obj",
        ),
        (
            "neko/NOUN/5/nsubj ga/ADP/1/case sakana/NOUN/5/obj o/ADP/3/case"
            " tabe/VERB/0/root mashi/AUX/5/aux ta/AUX/5/aux",
            "neko/NOUN/2/comp:obj ga/ADP/7/subj sakana/NOUN/4/comp:obj o/ADP/5/comp:obj"
            " tabe/VERB/6/comp:aux mashi/AUX/7/comp:aux ta/AUX/0/root",
        ),
    ],
    ids=["passive", "shared object", "outer subject", "head-final"],
)
def test_whole_sentences(ud, sud):
    assert converted(arcwise.Treebank.from_text(conllu(ud))).to_conllu() == conllu(sud)


@pytest.mark.parametrize("path", [ENGLISH, GAELIC], ids=lambda path: path.stem)
def test_examples_become_sud_trees(path):
    assert_is_sud(converted(arcwise.load(path)))


@pytest.mark.parametrize("name", ["cs_cltt", "ga_idt"])
def test_other_languages_become_sud_trees(shared, name):
    assert_is_sud(converted(arcwise.load(shared / "data" / "ud" / f"{name}-dev.conllu")))


@pytest.mark.parametrize("name", ["en_ewt", "gd_arcosg"])
def test_agrees_with_the_official_converter(shared, name):
    ours = converted(arcwise.load(shared / "data" / "ud" / f"{name}-dev.conllu"))
    official = arcwise.load(shared / "data" / "sud" / f"{name}-dev.conllu")
    assert official.score(ours, whole_labels=True)["LAS"] >= 98.5
