import shutil
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import pytest
from generators import heads, sentence
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from support import AWKWARD, EXAMPLES, conllu

import arcwise

MARKUP = "<img␣src=x␣onerror=document.title=1>"
HEBREW = conllu("הכלב/NOUN/2/nsubj נובח/VERB/0/root ./PUNCT/2/punct")


def long_sentence():
    """Sixty words with many crossing arcs, short forms and long labels."""
    random = Random(1)
    labels = ["nsubj:outer", "det", "compound:prt", "obl:unmarked"]
    words = (
        f"{random.choice(['a', 'of', 'harbour'])}/X/{head}/{random.choice(labels)}"
        for head in heads(random, 60, False)
    )
    return conllu(" ".join(words))


def test_tree_with_a_crossing_and_wide_characters():
    text = conllu("犬/NOUN/2/nsubj came/VERB/0/root q\u0301/VERB/1/acl")
    lines = arcwise.Treebank.from_text(text).query("NOUN & <acl> c:*")[0].draw().split("\n")
    assert lines[1:] == [
        " ╭─▸┬── 1 [[犬]]  NOUN  nsubj",
        "▸┴──│── 2 came    VERB  root",
        "    ╰─▸ 3 [c: q\u0301]  VERB  acl",
    ]
    assert len({cell_len(line.rsplit("  ", 1)[0]) for line in lines[1:]}) == 1


@given(st.integers(0, 2**64))
def test_any_graph_can_be_drawn(seed):
    (drawn,) = arcwise.Treebank.from_text(sentence(Random(seed), broken=seed % 2, enhanced=True))
    attached = sum(word.head is not None for word in drawn.words)
    assert drawn.draw().count("▸") == attached
    assert drawn.draw("tikz").count("\\dep") == attached
    assert len(
        ElementTree.fromstring(drawn.draw("svg", enhanced=True)).findall(".//{*}title")
    ) == len(drawn) + len(drawn.empty_nodes)


def test_tikz_escapes_and_runs_right_to_left():
    assert r"\textbackslash{}x\char38{}\% \\" in arcwise.Treebank.from_text(
        conllu("\\x&%/X/0/root")
    )[0].draw("tikz")
    assert r"\depedge{2}{3}{nsubj}" in arcwise.Treebank.from_text(HEBREW)[0].draw("tikz")


def test_notebook_displays():
    matches = arcwise.load(AWKWARD).query("SYM")
    assert matches._repr_html_().count("<svg") == 2
    for shown in (matches, matches[1], matches[1].sentence, matches.by("lemma")):
        assert "&lt;b&gt;" in shown._repr_html_()


def test_a_page_says_when_it_is_cut(cli, monkeypatch):
    monkeypatch.setattr("arcwise.treebank.limits.DIAGRAMS", 2)
    _, out, err = cli("query", "VERB", EXAMPLES, "--format", "html")
    assert (out.count("<svg"), "2 shown" in out, "only the first 2" in err) == (2, True, True)


@pytest.fixture(scope="module")
def browser():
    api, chromium = pytest.importorskip("playwright.sync_api"), shutil.which("chromium")
    if not chromium:
        pytest.skip("needs Chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser, cli, tmp_path):
    def open_page(*arguments, text):
        cli(*arguments, "-o", "page.html", stdin=text.replace("␣", " ").encode())
        page, problems = browser.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda request: (
                problems.append(request.url) if request.resource_type != "document" else None
            ),
        )
        page.goto((tmp_path / "page.html").as_uri())
        assert not problems
        return page

    return open_page


BOXES = (
    "svg => [...svg.querySelectorAll('text')].map(t => [t.textContent, t.getBoundingClientRect()])"
)


@pytest.mark.parametrize(
    "text", [long_sentence(), AWKWARD.read_text(encoding="utf-8")], ids=["long", "awkward"]
)
def test_no_labels_overlap(opened, text):
    diagrams = opened("query", "x:root", "--enhanced", text=text).locator("svg").all()
    assert diagrams
    for svg in diagrams:
        for (one, a), (other, b) in combinations(svg.evaluate(BOXES), 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert across <= 0 or down <= 1, (one, other)


def test_right_to_left(opened):
    boxes = dict(opened("query", "root", text=HEBREW).locator("svg").evaluate(BOXES))
    assert boxes["הכלב"]["left"] > boxes["נובח"]["left"] > boxes["."]["left"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("query", "*"),
        ("query", "*", "--by", "form,lemma"),
        ("check", "--rules", "tree"),
        ("repair", "--rules", "tidy", "--diff"),
        ("stats", "--by", "form"),
    ],
    ids=" ".join,
)
def test_markup_in_a_word_stays_text(opened, arguments):
    page = opened(
        *arguments, text=f"# sent_id = {MARKUP}\n" + conllu(f"{MARKUP}/X/0/root b/X/0/root")
    )
    assert page.locator("img").count() == 0
    assert MARKUP.replace("␣", " ") in page.locator("body").text_content()


def test_filter(opened):
    page = opened("query", "root", text=conllu("Dogs/X/0/root", "cats/X/0/root"))
    page.get_by_label("Filter").fill("dogs")
    assert [section.is_visible() for section in page.locator("section").all()] == [True, False]
