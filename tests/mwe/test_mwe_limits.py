"""Long entries, entries that fit in very many ways, and headings that name no column."""

import pytest
from support import ENGLISH, conllu, with_heads

import arcwise
from arcwise import Lexicon

LONG = "a b c d e f g h i j k"


def loose(expression):
    return f"expression\tflexibility\tlink\n{expression}\tflexible\tmwe_loose\n"


def test_an_entry_too_long_for_the_default_is_semi_fixed(cli, tmp_path):
    (tmp_path / "l.tsv").write_text(f"y x\n{LONG}\n")
    text = conllu("x/X/0/root y/X/1/dep", " ".join(f"{word}/X/0/root" for word in LONG.split()))
    options = ["--flexibility", "flexible", "--format", "joined"]
    ran = cli("mwe", "tag", "-l", "l.tsv", *options, stdin=text.encode())
    assert (ran.status, ran.out) == (0, "x_y\na_b_c_d_e_f_g_h_i_j_k\n")
    assert "l.tsv:2: a flexible expression has at most 10 words; took 1 longer entry" in ran.err


def test_a_long_entry_that_asks_to_be_flexible_is_refused():
    with pytest.raises(arcwise.ReadError, match="<text>:2: a flexible expression has at most 10"):
        Lexicon.parse(loose(LONG))


def test_a_few_sentences_at_a_time_give_the_same_expressions(monkeypatch):
    bank = arcwise.Treebank.from_text(ENGLISH.read_text() * 20)
    lexicon = Lexicon.parse(loose("the {*} {*} {NOUN}") + "the {NOUN}\n")
    at_once = arcwise.find_expressions(bank, lexicon).rows()
    monkeypatch.setattr("arcwise.treebank.limits.TABLE_ROWS", 3000)
    assert arcwise.find_expressions(bank, lexicon).rows() == at_once
    assert len(at_once) == 140


def test_the_refusal_names_the_sentence(cli, tmp_path):
    (tmp_path / "l.tsv").write_text(loose("w {*} {*} {*} {*}"))
    ran = cli("mwe", "tag", "-l", "l.tsv", stdin=with_heads([0, 1], [0] + [1] * 200).encode())
    assert ran.status == 2
    assert "<stdin>:4: the lexicon's entries fit this sentence in more ways" in ran.err


@pytest.mark.parametrize("text", ['"GA\tx"\n', '"GA\tx"\nb\n', '"x\tGA"\n'])
def test_a_quoted_cell_is_no_heading(text):
    with pytest.raises(arcwise.ReadError, match="<text>:1: a table needs a heading"):
        Lexicon.parse(text)


def test_a_blank_column_name_is_none():
    assert Lexicon.parse("\ntake off\n", column=" ").entries[0].words == ("take", "off")
