"""Pages and notebook cells stay small, and say what they leave out."""

import pytest
from support import conllu, with_heads

import arcwise
from arcwise.display.drawings.picture import DrawnWord, Picture, contrasted

THIRTY_WORDS = with_heads(range(30))


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr("arcwise.treebank.limits.DIAGRAM_WORDS", 100)


@pytest.mark.parametrize(("kind", "diagram"), [("html", "<svg"), ("svg", "<g transform")])
def test_a_page_of_matches_stops_at_so_many_words(cli, small_pages, small_shards, kind, diagram):
    text = (THIRTY_WORDS + with_heads([0]) * 200).encode()
    ran = cli("query", "*", "--format", kind, stdin=text)
    assert ran.out.count(diagram) == 3
    assert ran.err == "only the first 3 matches are drawn; --limit sets another number\n"
    assert cli("query", "*", "--format", kind, "--limit", 7, stdin=text).out.count(diagram) == 7


def test_the_first_diagram_is_always_drawn(cli, small_pages):
    ran = cli("query", "*", "--format", "html", stdin=with_heads(range(101)).encode())
    assert ran.out.count("<svg") == 1
    assert "only the first match is drawn" in ran.err


def test_a_page_of_findings_stops_at_so_many_words(cli, tmp_path, small_pages):
    (tmp_path / "r.rules").write_text('check c "c" never X')
    page = cli("check", "--rules", "r.rules", "--format", "html", stdin=THIRTY_WORDS.encode()).out
    assert page.count("<svg") == 3
    assert "30 errors and 0 warnings; the first 3 are shown" in page


def test_matches_in_a_notebook(small_pages):
    cell = arcwise.Treebank.from_text(THIRTY_WORDS).query("*")._repr_html_()
    assert cell.count("<svg") == 3
    assert "30 matches; the first 3:" in cell


def test_statistics_in_a_notebook_show_the_largest_groups():
    words = [f"w{number:03}/X/0/root" for number in range(300)]
    stats = arcwise.Treebank.from_text(conllu(*words, "zz/X/0/root zz/X/1/dep")).stats("lemma")
    for cell in (repr(stats), stats._repr_html_()):
        assert "the largest 20 of 301 groups" in cell
        assert cell.index("zz") < cell.index("w018")
        assert "w019" not in cell
    assert len(stats.groups) == 301
    assert "w299" in str(stats)
    assert "w299" in stats.to_html()


def test_changes_among_many_equal_words_are_the_ones_marked():
    def picture(tags):
        nodes = [DrawnWord("", "w", "w", tag, "_", None, False) for tag in tags]
        return Picture("", "", nodes, [], [])

    old = ["NOUN"] * 5000
    new = ["X", *old[1:-2], "X", "NOUN"]
    for one, other in ((old, new), (new, old)):
        nodes = contrasted(picture(one), picture(other)).nodes
        assert [place for place, node in enumerate(nodes) if node.is_match] == [0, 4998]
