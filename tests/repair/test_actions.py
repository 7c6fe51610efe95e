"""Each action, on sentences written as `id form head relation [deps] [misc]` with `;` between."""

import pytest

import arcwise


def expanded(text):
    lines = []
    for line in text.split("; "):
        if line.startswith("#"):
            lines.append(line)
        else:
            number, form, head, relation, deps, misc = [*line.split(), *"____"][:6]
            misc = misc.replace("+", "SpaceAfter=No")
            lines.append(
                "\t".join([number, form.replace("␣", " "), *"____", head, relation, deps, misc])
            )
    return "\n".join(lines) + "\n\n"


def repaired(text, rule):
    rules = arcwise.Rules.parse(f'repair r "r" {rule}')
    return arcwise.Treebank.from_text(text).repair(rules)


ABC = "# text = a b c; 1 a 2 x 2:x; 2 b 0 root 0:root; 3 c 2 obl 1:y|2:obl:in"
TOKEN = "# text = ab!; 1-2 ab _ _ _ +; 1 a 0 root; 2 b 1 x; 3 ! 1 p"


@pytest.mark.parametrize(
    ("before", "rule", "after"),
    [
        (
            ABC,
            "when x: id=3 & somewhere y: id=1 do attach x to y as nmod",
            ABC.replace("2 obl 1:y|2:obl:in", "1 nmod 1:nmod:in|1:y"),
        ),
        (ABC, "when id=3 do set deprel = obj", ABC.replace("obl 1:y|2:obl:in", "obj 1:y|2:obj")),
        (
            ABC,
            "when x: id=1 do promote x as z",
            "# text = a b c; 1 a 0 root 0:root; 2 b 1 z 1:z; 3 c 2 obl 1:y|2:obl:in",
        ),
        (
            ABC,
            "when x: root & <child> y: id=1 do move child of x to y",
            ABC.replace("2 obl 1:y|2:obl:in", "1 obl 1:obl:in|1:y"),
        ),
        (
            ABC,
            "when x: id=3 & <E:head> y: id=1 do unlink x from y, link y to root as root",
            "# text = a b c; 1 a 2 x 0:root|2:x; 2 b 0 root 0:root; 3 c 2 obl 2:obl:in",
        ),
        (ABC, "when x: form=a do delete x", "# text = b c; 1 b 0 root 0:root; 2 c 1 obl 1:obl:in"),
        (
            ABC,
            "when x: form=a do set x.form = upper(x.form) + x.next.form",
            ABC.replace("= a", "= Ab").replace("1 a", "1 Ab"),
        ),
        (
            ABC,
            "when x: form=a & id=1 & somewhere y: form=c do place x after y",
            "# text = b c a; 1 b 0 root 0:root; 2 c 1 obl 1:obl:in|3:y; 3 a 1 x 1:x",
        ),
        (
            ABC,
            "when x: form=a & id=1 do insert n before x, set n.form = the, attach n to x as det",
            "# text = the a b c; 1 the 2 det 2:det; 2 a 3 x 3:x; "
            "3 b 0 root 0:root; 4 c 3 obl 2:y|3:obl:in",
        ),
        (
            ABC,
            "when x: root & !<E:conj> do insert empty n after x, "
            "set n.form = x.form, link n to x as conj",
            ABC.replace("3 c", "2.1 b _ _ 2:conj; 3 c"),
        ),
        (
            ABC,
            "when x: form=a & <next> y:* do merge y into x",
            "# text = a b c; 1 a␣b 0 root 0:root; 2 c 1 obl 1:obl:in|1:y",
        ),
        (
            ABC,
            "when x: form=b & <next> y:* do fuse x to y as bc",
            ABC.replace("b c", "bc").replace("2 b", "2-3 bc; 2 b"),
        ),
        (
            "1 a 0 root 0:root; 1.1 e _ _ 1:z; 2 b 1 x 1.1:y",
            "nodes when x: empty do delete x",
            "1 a 0 root 0:root; 2 b 1 x 1:x",
        ),
        (
            "# text = ab  c; 1 ab 0 root; 2 c 1 x",
            "when x: form=ab do split x into x.form~/(.).*/ "
            "and y: x.form~/.(.*)/, attach y to x as z",
            "# text = ab  c; 1 a 0 root _ +; 2 b 1 z; 3 c 1 x",
        ),
        (
            TOKEN,
            "when x: multiword do unfuse x",
            "# text = ab!; 1 a 0 root _ +; 2 b 1 x _ +; 3 ! 1 p",
        ),
        (TOKEN, "when x: form=b do delete x", "# text = a!; 1 a 0 root _ +; 2 ! 1 p"),
        (
            TOKEN,
            "when x: form=b do split x into p and y: q",
            "# text = ab!; 1-3 ab _ _ _ +; 1 a 0 root; 2 p 1 x; 3 q 2 dep; 4 ! 1 p",
        ),
        (TOKEN, "when x: multiword do set x.token.form = AB", TOKEN.replace("ab", "AB")),
        (
            TOKEN,
            'when root do set sent.note = "a = b", unset sent.text',
            TOKEN.replace("text = ab!", "note = a = b"),
        ),
        (
            "1 a 0 root _ Z|K=1|A=b=c|K=2",
            'when root do set misc.K = replace(self.form, /(.)/, "$1$1"), unset misc.Z',
            "1 a 0 root _ K=aa|A=b=c",
        ),
    ],
    ids=lambda value: value[:60] if "when" in value else "",
)
def test_action(before, rule, after):
    assert repaired(expanded(before), rule).to_conllu() == expanded(after)


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("when x: root & <child> y: id=1 do attach x to y", "cycle"),
        ("when x: id=1 do attach x to root", "second root"),
        ("when x: root do delete x", "second root"),
        ('when x: id=1 do set x.deps = "7:x"', "dangle"),
        ("when x: id=1 & somewhere y: id=3 do merge y into x", "neighbouring"),
    ],
)
def test_passed_over(rule, reason):
    result = repaired(expanded(ABC), rule)
    assert result.to_conllu() == expanded(ABC)
    assert reason in result.rewritten[0].skips[0].reason


def test_next_way_is_taken_when_the_nearest_makes_a_cycle():
    text = expanded("1 a 4 x; 2 b 1 x; 3 c 4 x; 4 d 0 root")
    result = repaired(text, "when x: (id=1 & deprel=x) & <after> y:* do attach x to y as z")
    assert result[0].words[0].head == 3


def test_features_stay_sorted():
    text = "1\ta\ta\tX\t_\tNumber=Sing|NumType=Card\t0\troot\t_\t_\n"
    result = repaired(text, 'when root do set Number[psor] = Plur, set Case = "Nom,Acc"')
    assert result[0].words[0]["feats"] == "Case=Acc,Nom|Number=Sing|Number[psor]=Plur|NumType=Card"


def test_values_are_read_before_the_edit():
    result = repaired(
        expanded(ABC),
        "when x: form=a & id=1 & <next> y:* do set x.form = y.form, set y.form = x.form",
    )
    assert result[0].text == "b a c"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('set misc.A = "a\\tb"', "tab or a line break"),
        ("set lemma = sent.note", "tab or a line break"),
        ('set misc.A = "a|b"', "holds a |"),
        ('set deprel = "a b"', "holds a space"),
        ('set lemma = replace(self.form, /(b)/, "$1x")', "no group 1x"),
        ("set head = 2", "use attach"),
        ("attach self to y", "unknown name y"),
        ("detach self", "did you mean attach"),
    ],
)
def test_refusals(rule, cause):
    with pytest.raises(arcwise.ArcwiseError) as caught:
        repaired("# note = a\tb\n" + expanded(ABC), f"when root do {rule}")
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("rule", "codes"),
    [
        ("when x: form=take do delete x, set sent.k = v", ["*", "1:LVC"]),
        ("when x: form=a & <next> y:* do merge y into x", ["1:LVC", "1"]),
        ("when x: form=walk & id=3 & somewhere y: id=1 do place x before y", ["1:LVC", "1", "*"]),
        ("when x: form=take do split x into ta and n: ke", ["1:LVC", "1", "*", "1"]),
        ("when x: form=take & id=1 do insert n before x", ["*", "1:LVC", "*", "1"]),
    ],
)
def test_expression_codes_follow(rule, codes):
    text = "# global.columns = ID FORM PARSEME:MWE\n1\ttake\t1:LVC\n2\ta\t*\n3\twalk\t1\n"
    assert [word["parseme_mwe"] or "*" for word in repaired(text, rule)[0].words] == codes


def test_an_empty_node_keeps_an_arc_when_its_head_goes():
    text = expanded("1 a 0 root 0:root; 1.1 e _ _ 2:y; 2 b 1 x 1:x")
    assert repaired(text, "when x: form=b do delete x").to_conllu() == expanded(
        "1 a 0 root 0:root; 1.1 e _ _ 1:x"
    )


def test_an_edit_that_fails_halfway_writes_nothing():
    rules = arcwise.Rules.parse(
        'repair r "r" nodes when x:* do set x.feats.Foo = Bar, set x.deprel = dep'
    )
    text = (
        "1\ta\ta\tX\t_\t_\t0\troot\t0:root\t_\n"
        "1.1\tb\tb\tX\t_\t_\t_\t_\t1:dep\t_\n"
        "2\tc\tc\tX\t_\t_\t1\tobj\t1:obj\t_\n"
    )
    repaired = arcwise.Treebank.from_text(text).repair(rules)
    features = [line.split("\t")[5] for line in repaired.to_conllu().splitlines()]
    assert features == ["Foo=Bar", "_", "Foo=Bar"]
    assert [(skip.word, skip.reason) for skip in repaired.rewritten[0].skips] == [
        ("1.1", "an empty node has no place in the basic tree")
    ]
