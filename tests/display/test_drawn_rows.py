from xml.etree import ElementTree

import pytest

import arcwise

GLOSSED = """\
# sent_id = g
# text = Chunnaic mi
# text_en = I saw <it> & 100%
# text_orig = chunnaic mi
# text_fr = "J'ai vu"
1\tChunnaic\tfaic\tVERB\t_\tMood=Ind|Tense=Past\t0\troot\t_\tGloss=see\\PST
2\tmi\tmi\tPRON\t_\t_\t1\tnsubj\t_\tGloss=1SG|MSeg=m-i

"""
ROWS = "lemma,gloss,feats,translation"


@pytest.fixture
def sentence():
    return arcwise.Treebank.from_text(GLOSSED)["g"]


def test_tree(sentence):
    assert sentence.draw(rows=ROWS).splitlines()[1:] == [
        "▸┬── 1 Chunnaic  faic  see\\PST  VERB  root   Mood=Ind|Tense=Past",
        " ╰─▸ 2 mi        mi    1SG      PRON  nsubj  _",
        "\u2018I saw <it> & 100%\u2019",
        '"J\'ai vu"',
    ]


def test_any_item_or_comment_can_be_a_row(sentence):
    assert sentence.draw(rows=["misc.MSeg, Tense", "text_orig"]).splitlines()[1:] == [
        "▸┬── 1 Chunnaic  _    Past  VERB  root",
        " ╰─▸ 2 mi        m-i  _     PRON  nsubj",
        "text_orig = chunnaic mi",
    ]


def test_svg_stacks_the_rows_under_each_word(sentence):
    image = ElementTree.fromstring(sentence.draw("svg", rows=ROWS))
    texts = image.find(".//{*}title/..").findall("{*}text")
    expected = ["Chunnaic", "faic", "see\\PST", "VERB", "Mood=Ind", "Tense=Past"]
    assert [text.text for text in texts] == expected
    translation = image.findall(".//{*}text")[-2]
    assert translation.text == "\u2018I saw <it> & 100%\u2019"
    heights = [*(int(text.get("y")) for text in [*texts, translation]), int(image.get("height"))]
    assert heights == sorted(set(heights))


def test_tikz_escapes_rows_and_translations(sentence):
    drawing = sentence.draw("tikz", rows=ROWS)
    assert r"see\textbackslash{}PST \& 1SG \\" in drawing
    assert r"{\scriptsize Tense=Past} \& " in drawing
    assert r"I saw \textless{}it\textgreater{} \char38{} 100\%" in drawing


def test_every_front_end_draws_the_same(cli, tmp_path):
    (tmp_path / "g.conllu").write_text(GLOSSED)
    matches = arcwise.load("g.conllu").query("VERB")
    matches.write("api.svg", rows=ROWS)
    cli("query", "VERB", "g.conllu", "--rows", ROWS, "-o", "query.svg")
    cli("draw", "g.conllu", "--at", "g:1", "--rows", ROWS, "-o", "draw.svg")
    cli("shell", "g.conllu", stdin=f"VERB\n.draw 1 rows={ROWS} shell.svg\n".encode())
    for name in ("api", "query", "draw", "shell"):
        assert (tmp_path / f"{name}.svg").read_text().strip() == matches[0].draw("svg", rows=ROWS)


@pytest.mark.parametrize("command", [("draw", "--at", "g"), ("query", "VERB", "--format", "tree")])
def test_a_row_with_no_value_gets_a_warning(cli, command):
    ran = cli(*command, "--rows", "gloss,translit", stdin=GLOSSED.encode())
    warning = "warning: the row translit is left out, since nothing drawn has misc.Translit\n"
    assert (ran.status, ran.err) == (0, warning)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--rows", "lemmma", "--format", "svg"), "did you mean lemma?"),
        (("--rows", "count(child)", "--format", "svg"), "a row is a column"),
        (("--rows", "lemma"), "only a drawing has rows"),
    ],
)
def test_mistakes(cli, options, message):
    ran = cli("query", "VERB", *options, stdin=GLOSSED.encode())
    assert ran.status == 2
    assert message in ran.err
