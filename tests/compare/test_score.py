import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ENGLISH, conllu

import arcwise

GOLD = conllu("a/DET/2/det b/NOUN/3/nsubj:x c/VERB/0/root d/NOUN/3/obj")
SYSTEM = conllu("a/DET/3/det b/NOUN/3/nsubj c/VERB/0/root d/ADJ/3/obl")
RETOKENISE = """
repair halve "r" when x: length > 7 & !multiword & !form~/.* .*/
  do split x into x.form~/(....).*/ and y: x.form~/....(.*)/
repair join "r" when x: length = 1 & !multiword & <next> y: (length = 2 & !multiword)
  do merge y into x
repair fuse "r" when x: length = 3 & !multiword & <next> y: (length = 4 & !multiword) do fuse x to y
repair whole "r" when x: multiword & PRON & <prev> y: token.form = x.token.form
  do merge x into y
"""


@pytest.fixture
def score(cli, tmp_path):
    def run(gold, system, *options):
        (tmp_path / "g.conllu").write_text(gold, encoding="utf-8")
        (tmp_path / "s.conllu").write_text(system, encoding="utf-8")
        ran = cli("score", "g.conllu", "s.conllu", "--format", "json", *options)
        return json.loads(ran.out) if ran.status == 0 else ran.err

    return run


def test_scores_worked_by_hand(score):
    scores = score(GOLD, SYSTEM, "--relations", "--confusions")
    assert [scores[name] for name in ("UPOS", "UAS", "LAS", "CLAS", "MLAS")] == [
        75,
        75,
        50,
        66.67,
        0,
    ]
    assert scores["relations"]["obj"] == {"correct": 0, "gold": 1, "system": 0, "f1": 0}
    assert scores["confusions"][1] == {
        "gold": "obj",
        "system": "obl",
        "same_head": True,
        "count": 1,
    }


def test_where_is_asked_of_gold(score):
    scores = score(GOLD, SYSTEM, "--where", "NOUN")
    assert (scores["UAS"], scores["LAS"]) == (100, 50)


def test_different_texts_are_refused(score):
    assert "g.conllu:3 has 'cd', but s.conllu:3 has 'xd'" in score(
        GOLD, SYSTEM.replace("\tc\t", "\tx\t")
    )


def test_bootstrap(score):
    clear = score(GOLD * 30, SYSTEM * 30, "g.conllu")["difference"]["LAS"]
    assert (clear["points"], clear["high"], clear["p"] < 0.01) == (-50, -50, True)
    unclear = score(GOLD * 30, GOLD * 29 + SYSTEM, "g.conllu")["difference"]["LAS"]
    assert unclear["p"] > 0.5


def assert_same_as_udeval(score, tmp_path, gold, system):
    pytest.importorskip("udtools")
    for pair in ((gold, system), (system, gold)):
        ours = score(*pair)
        command = [
            Path(sys.executable).with_name("udeval"),
            "-v",
            tmp_path / "g.conllu",
            tmp_path / "s.conllu",
        ]
        out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        theirs = dict(re.findall(r"(?m)^(\w+) *\|[^|]*\|[^|]*\| *([\d.]+)", out))
        assert ours == {name: float(theirs[name]) for name in ours}
    return ours


def retokenised(text):
    text = arcwise.Treebank.from_text(text).repair(arcwise.Rules.parse(RETOKENISE)).to_conllu()
    return re.sub(
        r"(?m)^\d+\.\d+\t.*\n", "", re.sub(r"(?m)^((?:[^\t\n]*\t){8})[^\t\n]*", r"\1_", text)
    )


def test_retokenised_examples_against_udeval(score, tmp_path):
    text = ENGLISH.read_text(encoding="utf-8")
    assert assert_same_as_udeval(score, tmp_path, text, retokenised(text))["Words"] < 95


@pytest.mark.parametrize("parser", ["projective", "swap", "link2", "outdated"])
@pytest.mark.parametrize("split", ["dev", "test"])
def test_real_parses_against_udeval(score, tmp_path, shared, parser, split):
    gold = (shared / "data" / "ud" / f"gd_arcosg-{split}.conllu").read_text(encoding="utf-8")
    system = (shared / "data" / "parsed" / f"gd-{split}.{parser}.conllu").read_text(
        encoding="utf-8"
    )
    assert_same_as_udeval(score, tmp_path, gold, system)
    assert assert_same_as_udeval(score, tmp_path, gold, retokenised(system))["Words"] < 95


def test_the_bootstrap_interval_is_that_of_the_binomial():
    """Of 400 one-word sentences 200 differ, so the standard error is 100 * sqrt(0.25 / 400)."""
    gold = arcwise.Treebank.from_text(conllu("a/X/0/root") * 400)
    half = arcwise.Treebank.from_text(conllu("a/X/0/root", "a/X/0/dep") * 200)
    points, low, high, p = gold.score(gold).against(gold.score(half), samples=4000)
    assert (points, p) == (50, 2 / 4001)
    assert (low, high) == pytest.approx((50 - 1.96 * 2.5, 50 + 1.96 * 2.5), abs=0.35)
