import re

import pytest
from support import conllu

import arcwise
from arcwise.display.drawings.page import Chart, html_page

DOG, BARKS, LOUDLY = "הכלב", "נובח", "בקול"
HEBREW = conllu(f"{DOG}/NOUN/2/nsubj {BARKS}/VERB/0/root {LOUDLY}/ADV/2/advmod ./PUNCT/2/punct")


def isolates(text):
    return re.findall("[\u2066\u2067](.*?)\u2069", text)


@pytest.fixture
def verb():
    return arcwise.Treebank.from_text(HEBREW).query("VERB & <nsubj> s:*")


def test_each_part_of_a_concordance_is_isolated(verb):
    (line,) = verb.concordance("s", width=100)
    assert isolates(line) == [f"s={DOG}", f"[s: {DOG}]", f"[[{BARKS}]]", f"{LOUDLY} ."]


def test_each_cell_of_a_table_is_isolated(verb):
    assert isolates(verb.by("form", "s", "upos").lines()[1]) == [BARKS, DOG]


def test_each_cell_of_a_tree_is_isolated(verb):
    assert isolates(verb[0].draw(rows="lemma").splitlines()[3]) == [LOUDLY, LOUDLY]


def test_each_cell_of_a_page_is_isolated(cli):
    page = cli("query", "VERB", "--show", "form,id", "--format", "html", stdin=HEBREW.encode()).out
    assert f"<bdi>form={BARKS}</bdi>  id=2</h2>" in page
    chart = Chart("", [((DOG, "<b>", BARKS), 1)], 1)
    assert f"<bdi>{DOG}</bdi>, &lt;b&gt;, <bdi>{BARKS}</bdi>" in html_page("", "", charts=[chart])


@pytest.mark.parametrize("format", ["text", "csv", "tsv", "json"])
@pytest.mark.parametrize("option", ["--show", "--by"])
def test_a_program_reads_no_invisible_characters(cli, option, format):
    ran = cli("query", "*", option, "form,lemma", "--format", format, stdin=HEBREW.encode())
    assert DOG in ran.out
    assert ran.out.replace("\t", "").replace("\n", "").isprintable()


def test_left_to_right_text_gets_none():
    matches = arcwise.Treebank.from_text(conllu("Été/X/0/root 日本/X/1/dep")).query("*")
    lines = [*matches.concordance("form", width=80), *matches.by("form").lines()]
    assert all(line.isprintable() for line in lines)
