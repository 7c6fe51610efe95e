"""File names that are not UTF-8, and numbers too large for a column."""

import json
import ntpath
import os
import sys

import pytest
from support import ENGLISH, EXAMPLES, GAELIC, with_heads

HOUSE = EXAMPLES / "house.rules"
COMMANDS = [
    *(("query", "*", "--format", kind) for kind in ("text", "tsv", "csv", "json", "html")),
    ("query", "file~/caf.*/", "--by", "file", "--format", "tsv"),
    *(
        ("check", "--rules", HOUSE, "--format", kind)
        for kind in ("text", "json", "github", "sarif", "junit", "html")
    ),
    ("stats", "--by", "file"),
    ("mwe", "tag", "--lexicon", EXAMPLES / "expressions.tsv", "--format", "tsv"),
    ("mwe", "rank", "--by", "file"),
]


@pytest.fixture
def latin_1(tmp_path):
    if sys.platform != "linux":
        pytest.skip("other systems forbid such names")
    name = os.fsdecode(b"caf\xe9.conllu")
    (tmp_path / name).write_bytes(ENGLISH.read_bytes() + GAELIC.read_bytes())
    return name


@pytest.mark.parametrize("command", COMMANDS)
def test_a_name_that_is_not_utf8_is_escaped(cli, latin_1, command):
    ran = cli(*command, latin_1)
    assert ran.status == (command[0] == "check")
    assert "udce9.conllu" in ran.out


def test_such_a_file_has_places_and_can_be_fixed(cli, tmp_path, latin_1):
    assert cli("draw", latin_1, "--at", f"{latin_1}:6").status == 0
    assert cli("check", latin_1, "--rules", HOUSE, "--fix").status == 0
    assert os.listdir(tmp_path) == [latin_1]
    assert cli("check", latin_1, "--rules", HOUSE).status == 0


def test_a_formula_that_is_not_utf8(cli):
    ran = cli("query", "*", ENGLISH, "--show", 'form="\udce9"', "--format", "tsv")
    assert ran.status == 2
    assert "this is not UTF-8 text" in ran.err


def test_huge_numbers_in_keys(cli):
    query = ["query", "*", "--format", "jsonl", "--show"]
    word = with_heads([0]).encode()
    key = f"id + {10**30}"
    assert json.loads(cli(*query, key, stdin=word).out)[key] == 1e30
    assert "this number is too large" in cli(*query, "9" * 400, stdin=word).err


@pytest.mark.parametrize("kind", ["github", "sarif"])
def test_a_file_on_another_drive(cli, monkeypatch, kind):
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:/", "C:/"))
    ran = cli("check", ENGLISH, "--rules", HOUSE, "--format", kind)
    assert ran.status == 1
    assert ENGLISH.as_posix() in ran.out


def test_a_page_of_changes_stops_at_so_many_words(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("arcwise.treebank.limits.DIAGRAM_WORDS", 100)
    (tmp_path / "r.rules").write_text('repair r "r" when x: X do set x.upos = NOUN')
    text = with_heads(*[range(20)] * 5).encode()
    page = cli("repair", "--rules", "r.rules", "--diff", "--format", "html", stdin=text).out
    assert "5 sentences changed; the first 2 are shown" in page
