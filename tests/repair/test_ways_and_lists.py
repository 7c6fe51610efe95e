"""Repairs that run once for each way, and the actions on lists."""

import re

import pytest
from test_actions import expanded, repaired

import arcwise

ABC = "# text = a b c; 1 a 2 x; 2 b 0 root; 3 c 2 x"


def after(text, rule):
    return repaired(expanded(text), rule).to_conllu()


@pytest.mark.parametrize(
    ("rule", "result"),
    [
        (
            "when <x> d:* do add d.form to misc.K",
            "# text = a b c; 1 a 2 x; 2 b 0 root _ K=a,c; 3 c 2 x",
        ),
        # A name that no action reads makes ways all the same.
        (
            "when <x> d:* do add N to misc.K numbered",
            "# text = a b c; 1 a 2 x; 2 b 0 root _ K=N,N#2; 3 c 2 x",
        ),
        (
            'when x:* do set x.form = x.form + "s"',
            "# text = as bs cs; 1 as 2 x; 2 bs 0 root; 3 cs 2 x",
        ),
        # Values are those that the sentence had, and the last way to write wins.
        (
            "when x:* & <next> y:* do set y.form = x.form",
            "# text = a a b; 1 a 2 x; 2 a 0 root; 3 b 2 x",
        ),
        (
            "when <x> d:* do set misc.K = d.form",
            "# text = a b c; 1 a 2 x; 2 b 0 root _ K=c; 3 c 2 x",
        ),
        (
            "when x: deprel=x do insert n before x, set n.form = upper(x.form)",
            "# text = A a b C c; 1 A 2 dep; 2 a 3 x; 3 b 0 root; 4 C 5 dep; 5 c 3 x",
        ),
        ("when x: deprel=x do delete x", "# text = b; 1 b 0 root"),
        (
            "when r: root & <x> d:* do place d after r, set d.misc.Was = d.id",
            "# text = b c a; 1 b 0 root; 2 c 1 x _ Was=3; 3 a 1 x _ Was=1",
        ),
        (
            "when root & maybe(<y> d:*) do set misc.K = d.form else none",
            "# text = a b c; 1 a 2 x; 2 b 0 root _ K=none; 3 c 2 x",
        ),
    ],
)
def test_each_way_is_edited_once(rule, result):
    assert after(ABC, f"each way {rule}") == expanded(result)


def test_a_way_whose_word_is_gone_is_passed_over():
    text = expanded("1 a 3 x; 2 b 3 x; 3 c 0 root")
    bank = repaired(text, "each way when x:* & <next> y:* do set x.misc.K = z, delete y")
    assert bank.to_conllu() == expanded("1 a 2 x _ K=z; 2 c 0 root")
    (skip,) = bank.rewritten[0].skips
    assert (skip.word, skip.reason) == (
        "2",
        "the edit of an earlier way has removed one of its words",
    )


def test_a_way_that_is_passed_over_leaves_the_others():
    bank = repaired(
        expanded(ABC), "each way when root & <x> d:* do add d.form to misc.K, skip no if d.id=1"
    )
    assert bank[0].words[1]["misc.K"] == "c"
    assert [skip.reason for skip in bank.rewritten[0].skips] == ["no"]


def test_ways_that_undo_each_other_change_no_sentence():
    text = expanded("1 a 0 root _ K=c; 2 b 1 x; 3 c 1 x")
    assert not repaired(text, "each way when <x> d:* do set misc.K = d.form").rewritten


@pytest.mark.parametrize(
    ("misc", "action", "result"),
    [
        ("_", "add b to misc.K", "K=b"),
        ("K=a,c|L=z", "add b to misc.K", "K=a,b,c|L=z"),
        ("K=c,a", "add a to misc.K", "K=c,a"),
        ("K=ab", "add a to misc.K", "K=a,ab"),
        ("K=a|K=c", "add b to misc.K", "K=a,b,c"),
        ("K=b", 'add "c,a,b" to misc.K', "K=a,b,c"),
        ("K=9:x", 'add "10:a" to misc.K', "K=9:x,10:a"),
        ("K=a", "add self.misc.None to misc.K", "K=a"),
        ("K=a,b|L=z", "remove a from misc.K", "K=b|L=z"),
        ("K=a|L=z", "remove a from misc.K", "L=z"),
        ("K=ab", "remove a from misc.K", "K=ab"),
        ("K=a,a#2", "add a to misc.K numbered", "K=a,a#2,a#3"),
        ("K=a", 'add a to misc.K numbered as c, set misc.L = c + ".P"', "K=a,a#2|L=a#2.P"),
        ("_", "add to to misc.K, add from to misc.K, remove from from misc.K", "K=to"),
    ],
)
def test_lists_in_misc(misc, action, result):
    text = f"1 a 0 root _ {misc}"
    assert after(text, f"each way when root do {action}") == expanded(f"1 a 0 root _ {result}")


def test_features_stay_sorted_and_adding_settles():
    text = "1\ta\ta\tX\t_\tCase=Nom|Number=Sing\t0\troot\t_\t_\n\n"
    rule = "when X do add Acc to Case, add Fem to Gender, remove Sing from Number"
    assert repaired(text, rule)[0].words[0]["feats"] == "Case=Acc,Nom|Gender=Fem"


def test_a_list_on_a_multiword_token():
    text = "1-2 ab _ _ _ K=b; 1 a 0 root; 2 b 1 x"
    result = after(text, "when root do add a to token.misc.K")
    assert result == expanded(text.replace("K=b", "K=a,b"))


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ("add a to lemma", "needs a feature or an item of MISC"),
        ("add a to misc.K numbered as x", "already bound"),
        ("add a to misc.K numbered as c, set lemma = upper(c)", "can only be joined"),
        ("add a to misc.K numbered as c, skip no if lemma = lower(c)", "can only be joined"),
        ("set lemma = a; set form = b", "put a comma between actions"),
        ("set lemma = a set form = b", "put a comma between actions"),
        ("delete x\n  unset Case", "put a comma between actions"),
        ("delete x and unset Case", "put a comma between actions"),
        ("split x before x", "split sentence before x"),
    ],
)
def test_mistakes(actions, cause):
    with pytest.raises(arcwise.FormulaError, match=re.escape(cause)):
        arcwise.Rules.parse(f'repair r "r" when x:* do {actions}')


@pytest.mark.parametrize(
    ("action", "cause"),
    [('add "a|b" to misc.K', "holds a |"), ('add "a,b" to misc.K numbered', "holds a comma")],
)
def test_values_that_do_not_fit_a_list(action, cause):
    with pytest.raises(arcwise.RepairError, match=re.escape(cause)):
        after(ABC, f"each way when root do {action}")
