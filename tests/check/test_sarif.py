"""What GitHub's code scanning needs of SARIF."""

import json

from support import conllu

BAD = conllu("𝔞/X/0/root")


def sarif(cli, tmp_path, **files):
    (tmp_path / "my.rules").write_text('check no-x "No X" never X')
    for name, text in files.items():
        (tmp_path / f"{name}.conllu").write_text(text, encoding="utf-8")
    (run,) = json.loads(cli("check", ".", "--rules", "my.rules", "--format", "sarif").out)["runs"]
    return run


def fingerprints(run):
    return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]


def test_columns_count_code_points(cli, tmp_path):
    run = sarif(cli, tmp_path, a=BAD)
    region = run["results"][0]["locations"][0]["physicalLocation"]["region"]
    assert (run["columnKind"], region["endColumn"]) == ("unicodeCodePoints", len(BAD.strip()) + 1)


def test_fingerprints_tell_twins_apart_and_outlast_other_changes(cli, tmp_path):
    before = fingerprints(sarif(cli, tmp_path, b=BAD * 2))
    assert len(set(before)) == 2
    after = fingerprints(sarif(cli, tmp_path, a=BAD, b=conllu("c/SYM/0/root") + BAD * 2))
    assert after[1:] == before
