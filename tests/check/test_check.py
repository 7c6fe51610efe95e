import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import ENGLISH, EXAMPLES, ROOT, conllu

import arcwise
from arcwise.logic.language.packs import pack_names

RULES = """
let nominal = NOUN | PRON
check has-subject "{v} has no subject" every v:VERB must <nsubj>
check no-x "An X: {form}" warning never X
"""
GOOD, BAD, ODD = "I/PRON/2/nsubj ran/VERB/0/root", "Go/VERB/0/root", "um/X/0/root"


@pytest.fixture
def check(cli, tmp_path):
    (tmp_path / "my.rules").write_text(RULES)

    def run(text, *options):
        (tmp_path / "t.conllu").write_text(text)
        return cli("check", "t.conllu", "--rules", "my.rules", *options)

    return run


def lines_and_rules(ran):
    return [(finding["line"], finding["rule"]) for finding in json.loads(ran.out)]


def test_text_and_statuses(check):
    assert check(conllu(GOOD, BAD)) == (
        1,
        "t.conllu:4: error has-subject: Go has no subject\n"
        "  | 2  [[v: Go]]\n"
        "1 error and 0 warnings in 2 sentences\n",
        "",
    )
    assert check(conllu(GOOD, ODD)).status == 0
    assert check(conllu(GOOD, ODD), "--strict").status == 1


def test_select_ignore_statistics(check):
    text = conllu(BAD, BAD, ODD)
    assert check(text, "--statistics").out.split()[3:9] == [
        "has-subject",
        "error",
        "2",
        "no-x",
        "warning",
        "1",
    ]
    assert lines_and_rules(check(text, "--select", "no-*", "--format", "json")) == [(5, "no-x")]
    assert check(text, "--ignore", "has-subject").status == 0
    assert check(text, "--ignore", "has-subjcet")[::2] == (
        2,
        "error: no rule is called has-subjcet; did you mean has-subject?\n",
    )


def test_checking_goes_on_past_malformed_lines(check, small_shards):
    text = conllu(*[GOOD] * 30) + "1 a a\n\n" + conllu(BAD)
    found = lines_and_rules(check(text, "--format", "json", "--select", "has-subject"))
    assert found == [(91, "number-of-columns"), (93, "has-subject")]


@pytest.mark.parametrize("kind", ["text", "concise", "json", "github", "sarif", "junit"])
def test_a_broken_rule_file_is_never_green(check, tmp_path, kind):
    (tmp_path / "my.rules").write_text('check a "b"\n  never VREB\n')
    assert check(conllu(GOOD), "--format", kind) == (
        2,
        "",
        "error: my.rules:2:9: unknown name VREB; did you mean VERB?\n"
        "      never VREB\n            ^^^^\n",
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('check a "b" every X', "1:20: the file ends too soon; expected an operator, or `must`"),
        ('chekc a "b" never X', "did you mean check?"),
        ("check a never X", "expected text in double quotes"),
        (
            'check a "b" never X\ncheck a "c" never X',
            "2:7: there is already a rule a, at my.rules:1",
        ),
        ('check a "{y}" never x:X', "1:11: in a message: unknown attribute y"),
        ('check a "{x" never x:X', "never closed"),
        ('check a "b" never lemm=x', "did you mean lemma?"),
        ('check a "b" builtin', "only a shipped pack"),
        ("let a = X let a = NOUN", "already defined"),
        ("let a = a", "unknown name a"),
        ("let head = X", "cannot be defined"),
        ("use du", "no pack du"),
        ('use "my.rules"', "uses this file in its turn"),
        ('use "absent.rules"', "no file absent.rules"),
        ("# nothing", "there is no check to run"),
    ],
)
def test_faults_in_rule_files(check, tmp_path, text, cause):
    (tmp_path / "my.rules").write_text(text)
    status, _, err = check(conllu(GOOD))
    assert status == 2
    assert cause in err


def test_rule_files_as_windows_saves_them(check, tmp_path):
    expected = check(conllu(BAD))
    (tmp_path / "my.rules").write_bytes(b"\xef\xbb\xbf" + RULES.replace("\n", "\r\n").encode())
    assert check(conllu(BAD)) == expected


def test_nothing_to_check_is_an_error(check, cli):
    assert check("# only a comment\n")[::2] == (
        2,
        "error: t.conllu: there are no sentences to check\n",
    )
    assert cli("check", ENGLISH, ".").status == 2
    assert cli("check").status == 2


def test_use_and_definitions(cli, tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "list.txt").write_text("ferry\n")
    (tmp_path / "rules" / "base.rules").write_text(
        'let listed = lemma in file("list.txt") path up = ^nsubj'
    )
    (tmp_path / "rules" / "top.rules").write_text(
        'use "base.rules" use tree let one = x:listed & <up>'
    )
    assert (
        cli("query", "-c", "x:one & !on_cycle", ENGLISH, "--rules", "rules/top.rules").out == "1\n"
    )


HOSTILE = "\x1b[2J##[error]%0A<b>&{0}"


def test_corpus_text_stays_text(check):
    text = "# sent_id = ::stop-commands::x\n" + conllu(f"{HOSTILE}/X/0/root")
    outputs = {
        kind: check(text, "--format", kind).out
        for kind in ("text", "json", "github", "sarif", "junit")
    }
    for out in outputs.values():
        assert "\x1b" not in out
        assert "##[" not in out
    assert not any(line.lstrip().startswith("::") for line in outputs["text"].splitlines())
    assert outputs["github"].startswith(
        r"::warning file=t.conllu,line=2,title=no-x::An X: \x1b[2J##\[error]%250A<b>"
    )
    assert json.loads(outputs["json"])[0]["message"] == f"An X: {HOSTILE}"
    assert "<b>&{0}" in ElementTree.fromstring(outputs["junit"]).findtext(".//system-out")


def test_sarif(check, monkeypatch):
    (run,) = json.loads(check(conllu(ODD, BAD, BAD), "--format", "sarif").out)["runs"]
    first, second, _ = run["results"]
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "t.conllu"},
        "region": {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 28},
    }
    assert first["partialFingerprints"] != second["partialFingerprints"]
    described = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert "must <nsubj>" in described[first["ruleId"]]["help"]["text"]
    monkeypatch.setattr("arcwise.check.renderers.for_programs.SARIF_RESULTS", 1)
    (run,) = json.loads(check(conllu(ODD, BAD), "--format", "sarif").out)["runs"]
    assert [result["level"] for result in run["results"]] == ["error"]


def test_junit(check):
    suite = ElementTree.fromstring(check(conllu(BAD, ODD), "--format", "junit").out)[0]
    assert suite.get("failures") == "1"
    assert suite.find("*[failure]").get("name") == "has-subject"


def test_waivers(check):
    text = "".join(
        f"# arcwise-ignore = {names}\n{conllu(sentence)}"
        for names, sentence in [
            ("has-subject (an order)", BAD),
            ("has-subject, leaf-det", GOOD),
            ("has-subjet", BAD),
        ]
    )
    ran = check(text, "--format", "json")
    assert lines_and_rules(ran) == [(4, "unused-waiver"), (8, "unused-waiver"), (9, "has-subject")]
    assert "did you mean has-subject?" in ran.out
    assert "1 waived" in ran.err
    assert lines_and_rules(check(text, "--format", "json", "--select", "no-x")) == [
        (8, "unused-waiver")
    ]


def test_baseline(check):
    old = "# sent_id = a\n" + conllu(BAD) + conllu("Run/VERB/0/root", "Sit/VERB/0/root") + "bad\n\n"
    assert check(old, "--update-baseline").status == 0
    assert check(conllu(GOOD) + old.replace("= a", "= renamed"), "--format", "json")[:2] == (
        0,
        "[]\n",
    )
    twin = check("# sent_id = b\n" + conllu(BAD) + old, "--format", "json")
    assert (twin.status, lines_and_rules(twin)) == (1, [(2, "has-subject")])
    mended = check(old.replace(conllu("Sit/VERB/0/root"), ""), "--format", "json")
    assert (mended.status, lines_and_rules(mended)) == (0, [(4, "unused-baseline-entry")])
    assert check(old, "--no-baseline").status == 1


def test_baseline_update_keeps_what_it_did_not_check(check, cli, tmp_path):
    (tmp_path / "other.conllu").write_text(conllu(BAD))
    cli("check", "other.conllu", "--rules", "my.rules", "--update-baseline")
    check(conllu(BAD, ODD), "--update-baseline")
    check(conllu(BAD, ODD), "--update-baseline", "--select", "no-x")
    assert cli("check", ".", "--rules", "my.rules").out.endswith(
        "0 warnings in 3 sentences; 3 in the baseline\n"
    )


def test_baseline_of_version_1_opens(check, tmp_path):
    shutil.copy(ROOT / "tests" / "data" / "baseline-1.json", tmp_path / "arcwise-baseline.json")
    assert check(conllu(GOOD, BAD), "--strict").status == 0


@pytest.mark.parametrize(
    "content", ["<<<<<<< ours", "[]", '{"format": "arcwise-baseline", "version": 1}']
)
def test_damaged_baseline_is_kept_and_refused(check, tmp_path, content):
    (tmp_path / "b.json").write_text(content)
    assert check(conllu(BAD), "--baseline", "b.json", "--update-baseline").status == 2
    assert (tmp_path / "b.json").read_text() == content


def test_settings(check, cli, tmp_path, monkeypatch):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus" / "t.conllu").write_text(conllu(BAD, ODD))
    settings = tmp_path / "arcwise.toml"
    settings.write_text(
        'rules = ["my.rules"]\npaths = ["corpus"]\nignore = ["has-subject"]\nstrict = true\n'
    )
    monkeypatch.chdir(tmp_path / "corpus")
    ran = cli("check", "--format", "json")
    assert (ran.status, lines_and_rules(ran)) == (1, [(3, "no-x")])
    assert cli("check", "--rules", "tree").status == 0
    assert cli("check", "--update-baseline").status == 0
    monkeypatch.chdir(tmp_path)
    assert cli("check").status == 0
    settings.write_text("\nstrcit = true\n")
    assert (
        cli("check", ".").err
        == "error: arcwise.toml:2: unknown setting strcit; did you mean strict?\n"
    )


def test_tree_names_the_cycle():
    bank = arcwise.Treebank.from_text(conllu("a/X/0/root b/X/3/dep c/X/2/dep d/X/3/dep"))
    assert [(f.word, f.rule, f.message) for f in bank.check("tree")] == [
        (2, "connected", "The word 'b' is not connected to the first word"),
        (2, "acyclic", "These words form a cycle: b (2), c (3)"),
    ]


@pytest.mark.parametrize(
    "rules", [*pack_names(), EXAMPLES / "house.rules"], ids=lambda r: Path(r).stem
)
def test_every_shipped_rule_has_examples_that_hold(cli, rules):
    status, out, _ = cli("test", "--strict", rules)
    assert status == 0, out


def test_failures_of_examples_are_named(check, cli, tmp_path):
    claims = [
        ("passes = has-subject", BAD),
        ("fails = has-subject", GOOD),
        ("fails = has-subject 2", BAD),
    ]
    (tmp_path / "my.conllu").write_text("".join(f"# {claim}\n{conllu(s)}" for claim, s in claims))
    status, out, _ = cli("test", "my.rules")
    assert status == 1
    assert [line.split()[:2] for line in out.splitlines()[:4]] == [
        ["my.conllu:1:", "noisy:"],
        ["my.conllu:4:", "missing:"],
        ["my.conllu:8:", "wrong:"],
        ["my.rules:4:", "no-x"],
    ]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_pre_commit_hook(check, tmp_path, tmp_path_factory):
    """The shipped hook, in this environment rather than one that pre-commit builds."""
    pytest.importorskip("pre_commit")
    hook = (
        (ROOT / ".pre-commit-hooks.yaml")
        .read_text()
        .replace("language: python", "language: system")
    )
    (tmp_path / ".pre-commit-config.yaml").write_text(
        "repos:\n- repo: local\n  hooks:\n  " + hook.replace("\n", "\n  ")
    )
    (tmp_path / "arcwise.toml").write_text('rules = ["my.rules"]')
    check(conllu(BAD, GOOD), "--update-baseline")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {
        "PATH": path,
        "PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("home")),
    }

    def staged():
        command = "git init -q && git add -A && pre-commit run"
        return subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)

    assert staged().returncode == 0
    (tmp_path / "t.conllu").write_text(conllu(GOOD.replace("nsubj", "obj"), BAD))
    failed = staged()
    assert failed.returncode == 1
    assert "ran has no subject" in failed.stdout
    assert "1 error and" in failed.stdout


@pytest.mark.parametrize("slip", ["deprel=nsbuj", "upos in {VREB}", "Nmber=Sing", "<nsbuj:*>"])
def test_near_misses_in_rule_files_are_reported(check, tmp_path, slip):
    (tmp_path / "my.rules").write_text(
        f'check a "b" never {slip} | <"subj"> | <comp:obj> | Clitic=Yes'
    )
    assert check(conllu(GOOD)).err.count("did you mean") == 1


def test_running_no_check_is_not_green(check):
    assert check(conllu(GOOD), "--ignore", "*").status == 2


def test_a_known_unreadable_sentence_hides_no_new_fault(check):
    check("bad\n" + conllu(GOOD), "--update-baseline")
    assert check("\n\nbad\n" + conllu(GOOD)).status == 0
    assert check("bad\n" + conllu(BAD)).status == 1
