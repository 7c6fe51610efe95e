"""The pack `ud` against the UD validator."""

import re
from pathlib import Path
from random import Random

import pytest
from support import ENGLISH, GAELIC
from validator import damaged, validator_findings

import arcwise
from arcwise.logic.language.packs import pack_file

pytest.importorskip("udtools")


@pytest.fixture
def compare(cli, tmp_path):
    def rules_found(text):
        (tmp_path / "t.conllu").write_text(text, encoding="utf-8")
        found = re.findall(r"(?m)^t.conllu:(\d+): (\w+) ([\w-]+):", cli("check", "t.conllu").out)
        ours = {(int(line), rule, severity) for line, severity, rule in found}
        theirs = validator_findings(tmp_path / "t.conllu")
        if any(rule == "text-form-mismatch" for _, rule, _ in theirs):  # see docs/check.md
            theirs = {f for f in theirs if f in ours or f[1] != "spaceafter-newdocpar"}
        assert ours == theirs
        return {rule for _, rule, _ in ours}

    return rules_found


@pytest.mark.parametrize("path", [ENGLISH, GAELIC], ids=lambda path: path.stem)
def test_examples_are_valid(compare, path):
    assert compare(path.read_text(encoding="utf-8")) == set()


def test_damaged_examples(compare, small_shards):
    assert len(compare(damaged(ENGLISH.read_text(encoding="utf-8") * 12, Random(0), 2))) > 40


def test_real_treebanks(compare, shared):
    paths = sorted((shared / "data" / "ud").glob("*.conllu"))
    assert set().union(*(compare(path.read_text(encoding="utf-8")) for path in paths))


def test_damaged_treebanks_trigger_every_level_3_rule(compare, shared):
    found = set()
    for name in ("en_ewt-dev", "en_ewt-test", "cs_cltt-dev", "ga_idt-dev", "gd_arcosg-2019"):
        text = (shared / "data" / "ud" / f"{name}.conllu").read_text(encoding="utf-8")
        found |= compare(damaged(text, Random(1), 2.5))
    # These two turn on a whole corpus, so random damage does not reach them.
    plain = "1\ta\ta\tX\t_\t_\t0\troot\t0:root\t_\n"
    found |= compare(plain + "\n")
    found |= compare(
        plain + "2\tb\tb\tX\t_\t_\t1\tdep\t1:orphan\t_\n2.1\tc\t_\t_\t_\t_\t_\t_\t1:dep\t_\n\n"
    )
    source = Path(pack_file("ud")).read_text(encoding="utf-8")
    level_3 = set(re.findall(r"check (\S+)", source[source.index("# Levels 2 and 3") :]))
    assert level_3 - found == set()
    assert level_3 < arcwise.Rules("ud").by_name.keys()
