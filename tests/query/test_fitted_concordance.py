import os
import re
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLES, conllu

import arcwise
from arcwise.display.shortening import Abbreviations
from arcwise.display.text import width
from arcwise.query.concordance import citations
from arcwise.query.drawings import cards
from arcwise.sentence import matches_in

LONG_ID = "weblog-blogspot.com_nominations_20041117172713_ENG_20041117_172713-{:04}"


def sentence(sent_id, before, after, match="saw"):
    """The first word is the subject, and the last the object."""
    forms = [*before, match, *after]
    root = len(before) + 1
    relations = {1: "nsubj", len(forms): "obj"}
    words = [f"{form}/X/{root}/{relations.get(at, 'dep')}" for at, form in enumerate(forms, 1)]
    words[root - 1] = f"{match}/VERB/0/root"
    return f"# sent_id = {sent_id}\n" + conllu(" ".join(words))


def long_sentences(count, ids=LONG_ID):
    before = ["She", *["very"] * 30]
    after = [*["quite"] * 30, "it"]
    return "".join(sentence(ids.format(number), before, after) for number in range(count))


def match_columns(lines):
    return {width(line[: line.index("[[")]) for line in lines}


def test_the_text_gets_the_width(cli):
    ran = cli("query", "VERB", "--width", 70, stdin=long_sentences(2).encode())
    assert ran.out.splitlines()[:2] == [
        "webl…2713-0000  … very very very very [[saw]] quite quite quite quite…",
        "webl…2713-0001  … very very very very [[saw]] quite quite quite quite…",
    ]


def test_a_pipe_keeps_whole_ids_whatever_columns_says(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    assert LONG_ID.format(0) in cli("query", "VERB", stdin=long_sentences(1).encode()).out


def test_a_width_that_no_screen_has_is_refused(cli):
    ran = cli("query", "VERB", EXAMPLES, "--width", 10**20)
    assert (ran.status, ran.err) == (2, "error: a width is a number of columns from 1 to 9,999\n")


def test_words_make_way_for_named_words():
    matches = arcwise.Treebank.from_text(long_sentences(1, "a")).query("<nsubj> s:* & <obj> o:*")
    (line,) = matches.concordance(width=60)
    assert re.search(r"\[s: She\] …[a-z ]+ \[\[saw\]\] [a-z ]+… \[o: it\]$", line)


def test_a_short_context_leaves_room_for_whole_ids():
    matches = arcwise.Treebank.from_text(long_sentences(1)).query("VERB")
    (line,) = matches.concordance(width=120, context=5)
    assert line.endswith(f"{LONG_ID.format(0)}  …very [[saw]] quit…")


def test_keys_give_way_before_values():
    matches = arcwise.Treebank.from_text(long_sentences(1)).query("VERB")
    assert "  upos=VERB  count(ch…=62  " in matches.concordance("upos,count(child)", width=85)[0]


@pytest.mark.parametrize("options", [(), ("--context", 10), ("--show", "form")])
def test_matches_stay_aligned_across_shards(cli, small_shards, tmp_path, options):
    (tmp_path / "t.conllu").write_text(long_sentences(3, "{}") + long_sentences(3))
    lines = cli("query", "VERB", "t.conllu", "--width", 90, *options).out.splitlines()[:-1]
    assert len(lines) == 6
    assert len(match_columns(lines)) == 1
    assert max(map(width, lines)) <= 90


def test_equal_ids_in_two_files_are_told_apart(cli, tmp_path):
    for name in ("a", "b"):
        (tmp_path / f"{name}-with-a-long-name.conllu").write_text(long_sentences(1))
    lines = cli("query", "VERB", ".", "--width", 80).out.splitlines()[:2]
    assert lines[0].split()[0] != lines[1].split()[0]


FORMS = st.sampled_from(["a", "word", "日本語", "שלום", "e\u0301\u0323", "x" * 70, "🙂", "\x1b"])
SIDES = st.lists(FORMS, min_size=1, max_size=20)


@given(
    st.lists(st.tuples(st.text("ab語", min_size=1, max_size=60), SIDES, SIDES, FORMS), min_size=1),
    st.integers(1, 160),
    st.none() | st.integers(0, 100),
    st.lists(st.sampled_from(["form", "s", "words(child)", "count(child)"]), max_size=4),
)
def test_no_line_is_too_wide(sentences, line_width, context, show):
    bank = arcwise.Treebank.from_text("".join(sentence(*parts) for parts in sentences))
    matches = bank.query("<nsubj> s:* & <obj> o:*")
    lines = matches.concordance(*show, width=line_width, context=context, colour=True)
    lines = [re.sub("\x1b\\[[0-9;]*m|[\u2067\u2066\u2069]", "", line) for line in lines]
    assert max(map(width, lines)) <= line_width
    if line_width >= 30:
        assert len(match_columns(lines)) == 1


@given(st.lists(st.lists(st.text("ab語", max_size=30))), st.integers(5, 20))
def test_abbreviations_differ_as_their_names_do(batches, room):
    abbreviations = Abbreviations(room)
    pairs = {pair for names in batches for pair in zip(names, abbreviations.of(names), strict=True)}
    assert len(pairs) == len(dict(pairs)) == len({short for _, short in pairs})
    assert all(width(short) <= room for _, short in pairs)


@pytest.mark.parametrize(("columns", "widest"), [("", 70), ("60", 60)])
def test_a_terminal_gives_the_width(tmp_path, columns, widest):
    pexpect = pytest.importorskip("pexpect")
    (tmp_path / "t.conllu").write_text(long_sentences(2))
    command = ["-m", "arcwise", "query", "VERB", "t.conllu"]
    environment = os.environ | {"COLUMNS": columns, "NO_COLOR": "1"}
    with pexpect.spawn(
        sys.executable, command, cwd=tmp_path, env=environment, dimensions=(24, 70), timeout=60
    ) as process:
        lines = process.read().decode().splitlines()
    assert max(map(width, lines)) == widest


def test_the_shell_fits_its_pages(tmp_path):
    terminal = pytest.importorskip("terminal")
    (tmp_path / "t.conllu").write_text(long_sentences(12))
    shell = terminal.Terminal("t.conllu", folder=tmp_path, history=tmp_path / "h", size=(40, 72))
    try:
        shell.enter("VERB", "-0011")
        lines = [line for line in shell.screen.display if "[[saw]]" in line]
    finally:
        shell.process.close(force=True)
    assert [line.split()[0] for line in lines] == [str(number) for number in range(1, 13)]
    assert len(match_columns(lines)) == 1


def test_a_name_that_stands_for_no_word_is_left_out():
    project = arcwise.load(EXAMPLES / "english.conllu").project
    formula = "form=left & <nsubj> s:* & <obj> o:*"
    (hits,) = arcwise.workflows.query(project, formula, limit=1).value.hold().parts
    hits.named = hits.named | {"s": np.array([hits.shard.graph.nowhere])}
    assert next(citations(hits, (), 40)).text == "The ferry [[left]] the [o: harbour] at dawn ."
    assert list(next(matches_in(hits)).named) == ["o"]
    ((_, picture),) = next(cards(hits)).pictures
    assert [node.mark for node in picture.nodes if node.mark] == ["o"]
