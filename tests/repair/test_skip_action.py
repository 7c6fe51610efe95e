"""The action `skip`, and new words in sentences that have no tree."""

from support import conllu

import arcwise

TEXT = conllu("a/X/2/dep b/X/0/root c/X/2/dep")


def repaired(text, rule):
    return arcwise.Treebank.from_text(text).repair(arcwise.Rules.parse(f'repair r "r" {rule}'))


def test_skip_leaves_one_match_alone_and_says_why():
    bank = repaired(
        TEXT,
        'when x: deprel=dep do set x.deprel = obj, skip x.form + " is early" if <after> root',
    )
    assert bank.to_conllu() == conllu("a/X/2/dep b/X/0/root c/X/2/obj")
    assert [(skip.word, skip.reason) for skip in bank.rewritten[0].skips] == [("1", "a is early")]


def test_skip_sees_the_names_of_the_way():
    rule = 'when x: root & <child> y:* do skip "no" if y.form=a, set y.deprel = obj'
    assert repaired(TEXT, rule).to_conllu() == conllu("a/X/2/dep b/X/0/root c/X/2/obj")


def test_a_new_word_in_an_unparsed_sentence_has_no_head():
    bank = repaired(conllu("ab/X/_/_"), "when x: form=ab do split x into a and y: b")
    assert [line.split("\t")[6:8] for line in bank.to_conllu().split("\n")[:2]] == [["_", "_"]] * 2
