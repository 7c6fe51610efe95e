"""The command in a real shell: pipes that close, redirections, and streams that are not there."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support import ENGLISH

RULES = 'repair gloss "Gloss" when * do set misc.Gloss = x\ncheck none "None" never *\n'


@pytest.fixture
def bash(beside_examples):
    shutil.copy(ENGLISH, "a.conllu")
    # Its results are more than a pipe can hold.
    Path("large.conllu").write_text(ENGLISH.read_text() * 60)
    Path("k.rules").write_text(RULES)

    def run(line):
        command = ["bash", "-o", "pipefail", "-c", line]
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.mark.parametrize("rest", ["| head -1", "2>&1 | true", "--format json 2>&1 | head -1"])
def test_a_failed_check_fails_whoever_reads_it(bash, rest):
    assert bash(f"arcwise check large.conllu -r k.rules {rest}").returncode == 1


def test_edits_are_made_though_nobody_reads_the_log(bash):
    done = bash("arcwise repair large.conllu -r k.rules --in-place --log - | head -1")
    assert done.returncode == 0
    assert bash("arcwise query --count '!misc.Gloss=x' large.conllu").stdout == "0\n"


def test_the_log_is_whole_though_nobody_reads_the_result(bash):
    assert bash("arcwise repair large.conllu -r k.rules --log log.json | head -1").returncode == 0
    assert Path("log.json").read_text().rstrip().endswith("]")


def test_a_script_saves_though_nobody_reads_it(bash):
    done = bash("printf '.repair\\n.write\\n' | arcwise shell a.conllu -r k.rules | true")
    assert done.returncode == 0
    assert "Gloss=x" in Path("a.conllu").read_text()


def test_a_listing_stops_quietly_with_its_reader(bash):
    done = bash("arcwise query '*' large.conllu | head -1")
    assert (done.returncode, done.stderr) == (0, "")


def test_the_log_and_the_result_are_not_mixed(bash):
    done = bash("arcwise repair a.conllu -r k.rules --log -")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize("output", ["/dev/stdout >>log", "/dev/fd/3 3>>log", "/dev/stderr 2>>log"])
def test_an_open_file_is_appended_to(bash, output):
    Path("log").write_text("before\n")
    assert bash(f"arcwise query --count lemma=be a.conllu -o {output}").returncode == 0
    assert Path("log").read_text() == "before\n3\n"


@pytest.mark.parametrize(
    "line",
    [
        "arcwise query VERB -o a.conllu < a.conllu",
        "arcwise query VERB /dev/stdin -o a.conllu < a.conllu",
        "arcwise query VERB a.conllu >> a.conllu",
        "arcwise repair a.conllu -r k.rules >> a.conllu",
        "arcwise repair a.conllu -r k.rules -o /dev/fd/3 3>> a.conllu",
    ],
)
def test_a_redirected_input_is_an_input(bash, line):
    assert bash(line).returncode == 2
    assert Path("a.conllu").read_text() == ENGLISH.read_text()


def test_a_script_does_not_replace_itself(bash):
    Path("script").write_text(script := "let v = VERB\n.save! script\n")
    assert bash("arcwise shell a.conllu < script").returncode == 2
    assert Path("script").read_text() == script


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("arcwise query --count VERB <&-", 2, "name a treebank"),
        ("arcwise query --count VERB a.conllu <&-", 0, ""),
        ("arcwise shell a.conllu <&-", 0, ""),
        ("arcwise query VERB a.conllu >&-", 2, "standard output: cannot be written"),
        ("arcwise query VERB a.conllu >/dev/full", 2, "standard output: cannot be written"),
        ("arcwise query VERB a.conllu -o found.txt >&-", 0, ""),
        ("arcwise repair a.conllu -r k.rules --in-place <&- >&- 2>&-", 0, ""),
    ],
)
def test_closed_streams(bash, line, status, message):
    done = bash(line)
    assert done.returncode == status
    assert message in done.stderr


def test_a_pipe_comes_before_the_paths_of_the_settings(bash):
    Path("arcwise.toml").write_text('paths = ["a.conllu"]\n')
    assert bash("arcwise check").returncode == 0
    assert bash("arcwise query --count lemma=be").stdout == "3\n"
    assert bash("sed 's/\\tnsubj\\t/\\troot\\t/' a.conllu | arcwise check").returncode == 1
