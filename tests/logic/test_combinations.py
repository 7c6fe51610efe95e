"""The limit on combinations is for one word, however many words a shard has."""

import pytest
from support import ENGLISH, with_heads

PAIRS = "a:* & <after | before> b:*"
REPAIRS = {
    "independent": "when x: !misc.Near=* & <after | before> y:* do set x.misc.Near = y.form",
    "leftmost": "when x: !X & <after | before> y: !X do set y.upos = X",
    # Only a match's furthest way has a value to set.
    "late": "when x: PUNCT & <before> y:* do set y.xpos = y.id~/(1)/",
}


@pytest.fixture
def tighten(monkeypatch):
    """Makes the limit more than any word of the examples needs, and less than a sentence does."""

    def tighten():
        monkeypatch.setattr("arcwise.treebank.limits.TABLE_ROWS", 30)
        monkeypatch.setattr("arcwise.repair.engine._WAYS_AT_A_TIME", 4)

    return tighten


def test_ranking_counts_every_way(cli, tighten):
    tighten()
    text = with_heads(*[[0] * 10] * 50).encode()
    ran = cli("mwe", "rank", "--formula", PAIRS, "--format", "tsv", stdin=text)
    assert ran.out.split("\n")[1].split("\t")[:2] == ["w w", str(50 * 10 * 9)]


@pytest.mark.parametrize("rule", REPAIRS.values(), ids=REPAIRS)
def test_a_repair_in_batches_makes_the_same_edits(cli, tmp_path, tighten, rule):
    (tmp_path / "r.rules").write_text(f'repair r "r" {rule}')
    at_once = cli("repair", ENGLISH, "--rules", "r.rules")
    assert at_once.status == 0
    assert at_once.out != ENGLISH.read_text()
    tighten()
    assert cli("repair", ENGLISH, "--rules", "r.rules") == at_once


def test_one_word_past_the_limit_is_refused(cli, tmp_path, tighten):
    tighten()
    (tmp_path / "r.rules").write_text(f'repair r "r" {REPAIRS["independent"]}')
    for command in (["mwe", "rank", "--formula", PAIRS], ["repair", "--rules", "r.rules"]):
        ran = cli(*command, stdin=with_heads([0] * 40).encode())
        assert ran.status == 2
        assert "30 for one word" in ran.err


def test_batches_count_towards_the_limit_on_all_combinations(cli, tighten, monkeypatch):
    tighten()
    monkeypatch.setattr("arcwise.treebank.limits.COMBINATIONS", 20_000)
    formula = "a:* & <after> b:* & <after> c:*"
    ran = cli("mwe", "rank", "--formula", formula, stdin=with_heads(*[[0] * 6] * 800).encode())
    assert ran.status == 2
    assert "20,000 in all" in ran.err
