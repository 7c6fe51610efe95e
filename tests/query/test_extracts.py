"""Sentences that a query writes out stay in their documents and paragraphs."""

from itertools import combinations
from pathlib import Path

import pytest
from support import conllu

import arcwise

OPENINGS = [
    "",
    "# newdoc id = a\n# global.Entity = eid-etype-head\n# newpar id = a1\n",
    "",
    "# newpar\n",
    "# newdoc\n",
    "# newpar id = b1\n",
    "# newdoc id = c\n# global.Entity = GRP-etype\n",
    "",
]
TEXT = "".join(
    f"{opening}# sent_id = s{number}\n# note = {'x' * 200}\n" + conllu(f"w{number}/X/0/root")
    for number, opening in enumerate(OPENINGS)
)


def sections(bank, formula):
    return (
        bank.query(formula).to_frame("doc.id", "par.id").select("form", "doc.id", "par.id").rows()
    )


@pytest.mark.parametrize("has_small_shards", [False, True])
def test_any_sentences_keep_their_sections(request, tmp_path, has_small_shards):
    if has_small_shards:
        request.getfixturevalue("small_shards")
    bank = arcwise.Treebank.from_text(TEXT)
    for numbers in combinations(range(len(OPENINGS)), 3):
        formula = " | ".join(f"form=w{number}" for number in numbers)
        bank.query(formula).write(tmp_path / "out.conllu")
        assert sections(arcwise.load(tmp_path / "out.conllu"), "*") == sections(bank, formula)


def test_only_the_missing_comments_are_added(cli):
    Path("a.conllu").write_text(TEXT)
    assert cli("query", "*", "a.conllu", "--format", "conllu").out == TEXT
    out = cli("query", "form=w2 | form=w5 | form=w7", "a.conllu", "--format", "conllu").out
    assert [line for line in out.splitlines() if line[:1] == "#" and "note" not in line] == [
        "# newdoc id = a",
        "# global.Entity = eid-etype-head",
        "# newpar id = a1",
        "# sent_id = s2",
        "# newdoc",
        "# newpar id = b1",
        "# sent_id = s5",
        "# newdoc id = c",
        "# global.Entity = GRP-etype",
        "# sent_id = s7",
    ]


def test_a_file_with_no_documents_is_not_put_in_another_files(cli):
    Path("a.conllu").write_text(TEXT)
    Path("b.conllu").write_text("1\tw7\tw\tX\t_\t_\t0\troot\t_\t_\n\n")
    cli("query", "form=w7", "a.conllu", "b.conllu", "-o", "out.conllu")
    assert [row[-2] for row in sections(arcwise.load("out.conllu"), "*")] == ["c", None]
