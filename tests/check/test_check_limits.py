"""Files that `check` is not meant for."""

import json

import pytest
from support import ENGLISH, with_heads


@pytest.mark.parametrize(
    ("line", "rule"),
    [("\n", "empty-sentence"), (" \n", "empty-sentence"), ("#e\u0301\n", "unicode-normalization")],
)
def test_too_many_faulty_lines_with_no_word(cli, monkeypatch, line, rule):
    monkeypatch.setattr("arcwise.treebank.limits.MALFORMED_LINES", 50)
    sentence = with_heads([0])
    within = cli("check", "--format", "concise", stdin=(sentence + line * 50 + sentence).encode())
    assert (within.status, within.out.count(f" {rule}: ")) == (1, 50)
    past = cli("check", stdin=(sentence + line * 60 + sentence).encode())
    assert past.status == 2
    assert f"<stdin>:3: over 50 lines within a few MB break the rule {rule}" in past.err


def test_every_word_may_have_a_finding(cli, monkeypatch):
    monkeypatch.setattr("arcwise.treebank.limits.MALFORMED_LINES", 50)
    text = with_heads(range(200)).replace("w", "e\u0301")
    ran = cli("check", "--select", "unicode-normalization", stdin=text.encode())
    assert ran.out.endswith("200 errors and 0 warnings in 1 sentence\n")


def test_a_file_with_no_forms_is_not_compared_with_its_text(cli):
    text = b"# global.columns = ID UP:PRED\n# sent_id = a\n# text = Go\n1\tgo.01\n\n"
    findings = json.loads(cli("check", "--format", "json", stdin=text).out)
    assert [finding["rule"] for finding in findings] == ["invalid-head", "unknown-head"]


def test_many_paths_give_what_their_folder_gives(cli, tmp_path):
    (tmp_path / "many").mkdir()
    files = [f"many/{number:03}.conllu" for number in range(100)]
    for file in files:
        (tmp_path / file).write_bytes(ENGLISH.read_bytes())
    assert cli("check", *files) == cli("check", "many")
