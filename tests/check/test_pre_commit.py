"""The pre-commit hook gives the verdict that `arcwise check` gives on the whole project."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, conllu

from arcwise.treebank.formats import COMPRESSIONS, SUFFIXES

HOOK = (ROOT / ".pre-commit-hooks.yaml").read_text()
GOOD = conllu("go/VERB/0/root")
BAD = conllu("go/X/0/root")
RULES = {
    "my.rules": 'check no-x "No X" never X\ncheck no-verb "No verb" never VERB',
    "arcwise.toml": 'rules = "my.rules"\nselect = "no-x"\n',
}
WITH_PATHS = {"arcwise.toml": RULES["arcwise.toml"] + 'paths = "corpus"'}
NO_VERBS = 'rules = "../my.rules"\nselect = "no-verb"\n'
TWO_PROJECTS = {
    "a/arcwise.toml": NO_VERBS,
    "a/t.conllu": GOOD,
    "b/arcwise.toml": NO_VERBS.replace("no-verb", "no-x"),
    "b/t.conllu": GOOD,
}


def write(files):
    for name, text in (RULES | files).items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())


@pytest.fixture
def hook(tmp_path_factory):
    """Stages everything and runs the shipped hook, with the arcwise of this environment."""
    pytest.importorskip("pre_commit")
    if not shutil.which("git"):
        pytest.skip("needs git")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(tmp_path_factory.mktemp("home")),
    }

    def run():
        local = HOOK.replace("language: python", "language: system").replace("\n", "\n  ")
        Path(".pre-commit-config.yaml").write_text(f"repos:\n- repo: local\n  hooks:\n  {local}")
        command = "git init -q && git add -A && pre-commit run"
        return subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)

    return run


def findings(output):
    return sorted(re.findall(r"(?m)^(?:\./)?(\S+):\d+: error (\S+):", output.replace("\\", "/")))


@pytest.mark.parametrize(
    ("files", "whole_runs", "expected"),
    [
        (
            {"t.conllu": GOOD, "not-to-release/t.conllu": BAD, ".old/t.conllu": BAD},
            [["."]],
            [],
        ),
        ({"t.conllu": GOOD, "my.conllu": "# fails = no-x\n" + BAD}, [["."]], []),
        ({"t.conllu": GOOD, "empty.conllu": ""}, [["."]], []),
        (
            {"t.conllu.gz": BAD, "U.CONLLU": BAD},
            [["."]],
            [("U.CONLLU", "no-x"), ("t.conllu.gz", "no-x")],
        ),
        (
            WITH_PATHS | {"corpus/t.conllu": BAD, "drafts/t.conllu": BAD},
            [[]],
            [("corpus/t.conllu", "no-x")],
        ),
        (WITH_PATHS | {"corpus/t.conllu": GOOD, "corpus/arcwise.toml": NO_VERBS}, [[]], []),
        (TWO_PROJECTS, [["a"], ["b"]], [("a/t.conllu", "no-verb")]),
    ],
    ids=["passed over", "examples", "empty", "names", "paths", "nested", "two projects"],
)
def test_the_hook_agrees_with_check(cli, hook, files, whole_runs, expected):
    write(files)
    runs = [cli("check", *paths) for paths in whole_runs]
    assert findings("".join(run.out for run in runs)) == expected
    hooked = hook()
    assert findings(hooked.stdout) == expected
    assert hooked.returncode == max(run.status for run in runs) == bool(expected)


def test_the_hook_takes_every_name_of_a_treebank():
    pattern = re.search(r"files: (.*)", HOOK)[1]
    for suffix in SUFFIXES:
        for compression in ("", *COMPRESSIONS):
            assert re.search(pattern, f"t{suffix}{compression}")


@pytest.mark.parametrize("name", ["not-to-release/t.conllu", "empty.conllu"])
def test_a_commit_with_nothing_to_check_passes(cli, name):
    write({"not-to-release/t.conllu": BAD, name: ""})
    assert cli("check", "--changed", name).status == 0


def test_an_empty_file_that_the_settings_name_is_an_error(cli):
    write({"arcwise.toml": 'paths = "t.conllu"', "t.conllu": ""})
    assert cli("check", "--changed", "t.conllu") == cli("check")
    assert cli("check").status == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.conllu"], "missing.conllu: expected the name of a file"),
        (["a/t.conllu", "b/t.conllu", "--format", "json"], "several projects"),
        (["a/t.conllu", "b/t.conllu", "-o", "report.txt"], "several projects"),
    ],
)
def test_refusals(cli, arguments, message):
    write(TWO_PROJECTS)
    status, _, err = cli("check", "--changed", *arguments)
    assert status == 2
    assert message in err
