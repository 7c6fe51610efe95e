"""Annotation that speaks of other words, or of the text, follows the words through an edit.

Sentences are written as `id form head misc`, with `;` between lines.
"""

import pytest

import arcwise

COREFUD = "# global.Entity = eid-etype-head-other; "
GUM = "# global.Entity = GRP-etype-infstat-minspan-link; "
BOAT = "1 The 3 Entity=(e1-object-3; 2 old 3 _; 3 boat 4 Entity=e1); 4 sank 0 _"


def expanded(text):
    lines = []
    for line in text.split("; "):
        if line.startswith("#"):
            lines.append(line)
            continue
        number, form, head, misc, feats = [*line.split(" "), "_"][:5]
        upos = "PUNCT" if form in ".,()" else "_"
        relation = {"_": "_", "0": "root"}.get(head, "dep")
        misc = misc.replace("+", "SpaceAfter=No")
        cells = [number, form.replace("␣", " "), "_", upos, "_", feats, head, relation, "_", misc]
        lines.append("\t".join(cells))
    return "\n".join(lines) + "\n\n"


def repaired(text, rule):
    rules = arcwise.Rules.parse(f'repair r "r" nodes {rule}')
    return arcwise.Treebank.from_text(text).repair(rules)


def delete(form):
    return f'when x: form="{form}" do delete x'


def merge(form):
    return f'when x: form="{form}" & <next> y:* do merge y into x'


def split(first, second):
    return f'when x: form="{first}{second}" do split x into "{first}" and n: "{second}"'


def place(form, side, anchor):
    return (
        f'when x: form="{form}" & !Done=Yes & somewhere y: form="{anchor}" '
        f"do place x {side} y, set x.Done = Yes"
    )


POINTERS = [
    (
        "1 um 3 _; 2 Ann 3 CxnElt=3:Clause.Subj,2:A.B; 3 left 0 _; 3.1 left _ CopyOf=3",
        delete("um"),
        "1 Ann 2 CxnElt=2:Clause.Subj,1:A.B; 2 left 0 _; 2.1 left _ CopyOf=2",
    ),
    ("1 um 2 _; 2 go 0 _; 2.1 go _ CopyOf=-1", delete("um"), "1 go 0 _; 1.1 go _ CopyOf=-1"),
    (
        "1 a 0 Cxn=A|CxnElt=1:A.X; 2 b 1 Cxn=B|CxnElt=2:B.X; 3 c 1 CxnElt=2:B.Y",
        merge("a"),
        "1 a␣b 0 Cxn=A,B|CxnElt=1:A.X,1:B.X; 2 c 1 CxnElt=1:B.Y",
    ),
    (
        "1 um 2 _; 2 go 0 _",
        "when x: form=um & <next> y:* do delete x, insert empty n after y, "
        "set n.misc.CopyOf = y.id",
        "1 go 0 _; 1.1 _ _ CopyOf=1",
    ),
]
MENTIONS = [
    (
        COREFUD + BOAT,
        delete("The"),
        COREFUD + "1 old 2 Entity=(e1-object-2; 2 boat 3 Entity=e1); 3 sank 0 _",
    ),
    (BOAT, delete("old"), "1 The 2 Entity=(e1-object-2; 2 boat 3 Entity=e1); 3 sank 0 _"),
    (BOAT, delete("boat"), "1 The 3 Entity=(e1-object-1; 2 old 3 Entity=e1); 3 sank 0 _"),
    (BOAT, merge("old"), "1 The 2 Entity=(e1-object-2; 2 old␣boat 3 Entity=e1); 3 sank 0 _"),
    (
        BOAT,
        split("bo", "at"),
        "1 The 3 Entity=(e1-object-3; 2 old 3 _; 3 bo 5 +; 4 at 3 Entity=e1); 5 sank 0 _",
    ),
    (
        BOAT,
        place("old", "after", "sank"),
        "1 The 2 Entity=(e1[1/2]-object-2; 2 boat 3 Entity=e1[1/2]); 3 sank 0 _; "
        "4 old 2 Entity=(e1[2/2]-object-2) Done=Yes",
    ),
    (
        "1 a 0 Entity=(e1[1/2]-other-2); 2 , 1 _; 3 b 1 Entity=(e1[2/2]-other-2)",
        delete(","),
        "1 a 0 Entity=(e1-other-2; 2 b 1 Entity=e1)",
    ),
    ("1 it 2 Entity=(e1-other-1)|Bridge=e7<e1; 2 sank 0 _", delete("it"), "1 sank 0 _"),
    (
        "1 the 2 Entity=(e2-other-2|Bridge=e1<e2:part; 2 mast 0 Entity=e2)",
        delete("the"),
        "1 mast 0 Entity=(e2-other-1)|Bridge=e1<e2:part",
    ),
    (
        GUM + "1 ( 3 Entity=(4-place-new-3,4-sgl; 2 in 3 _; 3 New 0 _; 4 York 3 Entity=4)",
        delete("("),
        GUM + "1 in 2 Entity=(4-place-new-2,3-sgl; 2 New 0 _; 3 York 2 Entity=4)",
    ),
    (
        GUM + "1 NewYork 0 Entity=(4-place-new-1-sgl)",
        split("New", "York"),
        GUM + "1 New 0 +|Entity=(4-place-new-1,2-sgl; 2 York 1 Entity=4)",
    ),
    (
        "1 NewYork 0 Entity=(place-4)",
        split("New", "York"),
        "1 New 0 +|Entity=(place-4; 2 York 1 Entity=place-4)",
    ),
    ("1 a 2 Entity=B-PER; 2 b 0 Entity=I-PER", delete("a"), "1 b 0 Entity=I-PER"),
]
MARKUP = [
    (
        "1 ( 2 XML=<a>; 2 b 0 XML=<i></i>; 3 c 2 XML=</a>",
        delete("("),
        "1 b 0 XML=<a><i></i>; 2 c 1 XML=</a>",
    ),
    ("1 b 0 XML=<a>; 2 . 1 XML=<i></i></a>", delete("."), "1 b 0 XML=<a></a>"),
    ("1 ab 0 XML=<a></a>", split("a", "b"), "1 a 0 XML=<a>|+; 2 b 1 XML=</a>"),
    ("1 ( 2 Discourse=x:1; 2 b 0 _", delete("("), "1 b 0 Discourse=x:1"),
]
SPACING = [
    (
        "# text = sea  gull flew; 1 sea 2 AlignBegin=0|AlignEnd=40|SpacesAfter=\\s\\s; "
        "2 gull 3 AlignBegin=40|AlignEnd=90|SpacesAfter=\\n; 3 flew 0 _",
        merge("sea"),
        "# text = sea gull flew; 1 sea␣gull 2 AlignBegin=0|AlignEnd=90|SpacesAfter=\\n; 2 flew 0 _",
    ),
    (
        "# text = dis-moi  tout; 1 dis-moi 0 AlignBegin=10|AlignEnd=90|SpacesAfter=\\s\\s; "
        "2 tout 1 _",
        split("dis", "-moi"),
        "# text = dis-moi  tout; 1 dis 0 AlignBegin=10|+; 2 -moi 1 AlignEnd=90|SpacesAfter=\\s\\s; "
        "3 tout 1 _",
    ),
    (
        "1 abc 0 TokenRange=10:13|start_char=10|end_char=13",
        split("a", "bc"),
        "1 a 0 TokenRange=10:11|start_char=10|end_char=11|+; "
        "2 bc 1 end_char=13|start_char=11|TokenRange=11:13",
    ),
    (
        "# text = a\u00a0b c; 1 a 0 +; 2 \u00a0 1 +; 3 b 1 _; 4 c 1 _",
        "when form=c do set form = d",
        "# text = a\u00a0b d; 1 a 0 +; 2 \u00a0 1 +; 3 b 1 _; 4 d 1 _",
    ),
    (
        "# text = a\u00a0b c; 1 a 0 SpacesAfter=\\u00A0; 2 b 1 _; 3 c 1 _",
        "when form=a do set form = d",
        "# text = d\u00a0b c; 1 d 0 SpacesAfter=\\u00A0; 2 b 1 _; 3 c 1 _",
    ),
    (
        "# text = a, b.; 1 a 0 _; 2 , 1 _; 3 b 1 _; 4 . 1 _",
        "when form=a do set misc.SpaceAfter = No",
        "# text = a, b.; 1 a 0 +; 2 , 1 _; 3 b 1 _; 4 . 1 _",
    ),
    ("1 ( 2 +; 2 a 0 +; 3 b 2 SpacesAfter=\\n", delete("b"), "1 ( 2 +; 2 a 0 SpacesAfter=\\n"),
    ("1 a 0 _; 2 * 1 NewPar=Yes; 3 b 1 _", delete("*"), "1 a 0 _; 2 b 1 NewPar=Yes"),
    (
        "1 a 0 SpacesAfter=\\t; 2 b 1 _",
        "when form=a do set misc.SpaceAfter = No",
        "1 a 0 +; 2 b 1 _",
    ),
    (
        "# text = ab c; 1-2 ab _ _; 1 a 0 _; 2 b 1 _; 3 c 1 _",
        "when form=b do set misc.SpaceAfter = No",
        "# text = abc; 1-2 ab _ +; 1 a 0 _; 2 b 1 _; 3 c 1 _",
    ),
    (
        "1-2 dont _ NewPar=Yes|CorrectForm=don't|Lang=en Typo=Yes; 1 do 0 _; 2 nt 1 _",
        "when multiword do unfuse self",
        "1 do 0 +|NewPar=Yes|Lang=en; 2 nt 1 CorrectForm=n't Typo=Yes",
    ),
    (
        "1-2 ab _ NewPar=Yes|+; 1 a 2 _; 2 b 0 _; 3 . 2 _",
        delete("a"),
        "1 b 0 +|NewPar=Yes; 2 . 1 _",
    ),
    (
        "1 a 0 NewPar=Yes; 2 b 1 SpacesAfter=\\n",
        "when x: form=a & <next> y:* do fuse x to y",
        "1-2 ab _ NewPar=Yes|SpacesAfter=\\n; 1 a 0 _; 2 b 1 _",
    ),
]


def without_deps(text):
    return [line.split("\t")[:8] + line.split("\t")[9:] for line in text.split("\n")]


def in_any_order(text):
    """The order of the items of MISC means nothing."""
    return [[*cells[:-1], sorted(cells[-1].split("|"))] for cells in without_deps(text)]


@pytest.mark.parametrize(("before", "rule", "after"), POINTERS + MENTIONS + MARKUP + SPACING)
def test_annotation_follows(before, rule, after):
    result = repaired(expanded(before), rule).to_conllu()
    assert in_any_order(result) == in_any_order(expanded(after))


@pytest.mark.parametrize(
    ("before", "rule", "reason"),
    [
        ("1 a 0 CxnElt=2:A.X; 2 b 1 Cxn=A", delete("b"), "CxnElt would point"),
        ("1 a 0 Entity=(e1-other-1); 2 b 1 Entity=(e2-other-1)", merge("a"), "the same words"),
        (GUM + BOAT.replace("e1", "1"), place("old", "after", "sank"), "break up a mention"),
        (
            "1 a 0 Entity=(e1-other-1; 2 b 1 Entity=(e1-other-2; 3 c 1 Entity=e1)e1); 4 d 1 _",
            place("d", "before", "c"),
            "could not be told apart",
        ),
        ("1 a 0 Entity=(e1-other-1; 2 b 1 _", delete("b"), "do not pair up"),
        ("1 a 2 Entity=(4-place-new-2-sgl; 2 b 0 Entity=4)", delete("a"), "global.Entity"),
        ("1 a 2 Discourse=x:1; 2 b 0 Discourse=y:2", delete("a"), "Discourse"),
        ("1-2 ab _ _; 1 a 0 _; 2 b 1 _", "when form=a do set misc.SpaceAfter = No", "SpaceAfter"),
        ("1 a 0 _; 1.1 e _ _", 'when empty do set misc = "SpaceAfter=No"', "SpaceAfter"),
        ("1-2 dl _ _ Typo=Yes; 1 de 0 _; 2 el 1 _", "when form=de do unfuse self", "typo"),
    ],
)
def test_where_it_cannot_the_match_is_passed_over(before, rule, reason):
    result = repaired(expanded(before), rule)
    assert result.to_conllu() == expanded(before)
    assert reason in result.rewritten[0].skips[0].reason


@pytest.mark.parametrize(
    ("actions", "entities"),
    [
        ("unset x.misc.Entity, unset y.misc.Entity", [None, None, None]),
        ('set y.next.misc.Entity = "(e2-event-1)"', ["(e1-object-2", "e1)", "(e2-event-1)"]),
        (
            'insert n after y, set n.misc.Entity = "(e2-other-1)"',
            ["(e1-object-2", "e1)", "(e2-other-1)", None],
        ),
        # This would leave a bracket with no partner, so nothing is done.
        ("unset y.misc.Entity", ["(e1-object-3", None, "e1)", None]),
    ],
)
def test_an_edit_may_set_brackets_as_well(actions, entities):
    rule = f"when x: form=The & somewhere y: form=boat do {actions}, delete x"
    assert [word["misc.Entity"] for word in repaired(expanded(BOAT), rule)[0].words] == entities


@pytest.mark.parametrize("between", [0, 40], ids=["near", "in a later shard"])
def test_a_mention_that_a_link_needs_is_not_deleted(small_shards, between):
    mention = expanded("1 Buy 0 _; 2 it 1 Entity=(e1-object-1)")
    link = expanded("1 Doors 0 Bridge=e1<e2|Entity=(e2-object-1)")
    text = mention + expanded("1 Yes 0 _") * between + link
    assert repaired(text, delete("it")).to_conllu() == text


def test_a_link_in_another_document_is_to_another_entity():
    mention = expanded("# newdoc; 1 Buy 0 _; 2 it 1 Entity=(1-object)")
    link = expanded("# newdoc; 1 Doors 0 Bridge=1<2|Entity=(2-object)")
    assert "\tit\t" not in repaired(mention + link, delete("it")).to_conllu()


def test_a_text_that_the_edit_sets_is_kept():
    text = expanded("# text = a; 1 a 0 _")
    assert repaired(text, 'when form=a do set form = b, set sent.text = "B"')[0].text == "B"


def test_the_declaration_holds_for_later_sentences_and_shards(small_shards):
    sentence = "1 ( 2 Entity=(4-place-new-2-sgl; 2 York 0 Entity=4)"
    text = expanded(GUM + sentence) + expanded(sentence) * 30
    assert repaired(text, delete("(")).to_conllu().count("Entity=(4-place-new-1-sgl)") == 31


@pytest.mark.parametrize(
    ("rule", "feats"),
    [
        (r'set feats = replace(self.feats, /\|s\|/, "|p|")', "n|-|p|-|-|-|m|n|-"),
        ("set Case = Nom", "n|-|s|-|-|-|m|n|-|Case=Nom"),
    ],
)
def test_features_by_position_keep_their_places(rule, feats):
    text = expanded("1 rex 0 _ n|-|s|-|-|-|m|n|-")
    assert repaired(text, f"when * do {rule}")[0].words[0]["feats"] == feats


def test_setting_a_feature_drops_no_other():
    text = expanded("1 rex 0 _ case=acc|case=nom")
    assert repaired(text, "when * do set Abbr = Yes")[0].words[0]["feats"] == (
        "Abbr=Yes|case=acc|case=nom"
    )


def test_a_condition_on_the_text_sees_each_edit():
    text = expanded("# text = a a; 1 a 0 _; 2 a 1 _")
    assert repaired(text, 'when form=a & sent.text="a a" do set form = b')[0].text == "b a"


def enhanced(*lines):
    rows = (line.split() for line in lines)
    return "".join(
        f"{number}\t{form}\t_\t_\t_\t_\t{head}\t{relation}\t{deps}\t_\n"
        for number, form, head, relation, deps in rows
    )


def test_deleting_an_empty_node_leaves_the_enhanced_graph_whole():
    # Each of the last two words still has an arc, but only from the other.
    before = enhanced(
        "1 a 0 root 0:root", "1.1 e _ _ 1:conj", "2 b 1 conj 1.1:obj|3:nsubj", "3 c 2 acl 2:acl"
    )
    after = enhanced("1 a 0 root 0:root", "2 b 1 conj 1:conj|3:nsubj", "3 c 2 acl 2:acl")
    assert repaired(before, "when x: empty do delete x").to_conllu() == after


@pytest.mark.parametrize(
    ("rule", "codes"),
    [
        ("when x: form=b & <next> y:* do fuse x to y", ["1:VID", "*", "2:LVC", "2"]),
        ("when x: form=a & !<E:dep> do insert empty n after x", ["1:VID", "*", "2:LVC", "2"]),
        (delete("a"), ["1:LVC", "1"]),
    ],
)
def test_lines_of_a_cupt_file_are_as_parseme_needs_them(rule, codes):
    text = (
        "# global.columns = ID FORM DEPS PARSEME:MWE\n1\ta\t_\t1:VID\n2\tb\t_\t2:LVC\n3\tc\t_\t2\n"
    )
    lines = repaired(text, rule).to_conllu().splitlines()[1:]
    assert [line.split("\t")[-1] for line in lines] == codes
