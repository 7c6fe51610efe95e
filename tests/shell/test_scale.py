"""Clusters, kills, limits and completion: tests that run the command as its own process."""

import os
import random
import shutil
import subprocess
import sys
import time

import pytest
from support import ENGLISH, EXAMPLES, with_heads

from arcwise.shell.arguments import build_parser

COMMAND = [sys.executable, "-m", "arcwise"]
HOUSE = EXAMPLES / "house.rules"
posix = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")


@pytest.mark.parametrize(
    "arguments",
    [
        ("query", "VERB & <nsubj> s:* & !<nsbuj>", "--show", "doc.id", "--format", "tsv"),
        ("query", "*", "--by", "upos,sent.id"),
        ("query", "NOUN", "--sample", 5, "--seed", 1),
        ("check",),
        ("repair", "--rules", HOUSE),
        ("stats",),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_cluster_gives_what_one_machine_gives(cli, tmp_path, cluster, monkeypatch, arguments):
    monkeypatch.setattr("arcwise.treebank.reading.sources.SHARD_BYTES", 4000)
    (tmp_path / "a.conllu").write_bytes(ENGLISH.read_bytes() * 2)
    (tmp_path / "b.conllu").write_bytes(ENGLISH.read_bytes().replace(b"sent_id", b"id"))
    local = cli(*arguments, ".")
    assert local.out
    assert cli(*arguments, ".", "--scheduler", cluster[0]) == local


def test_a_fault_comes_back_from_the_cluster(cli, cluster):
    assert (
        "<stdin>:2: a line starts"
        in cli("query", "*", "--scheduler", cluster[0], stdin=b"#\nbad\n").err
    )


def test_a_worker_killed_midway(cli, tmp_path, cluster, monkeypatch):
    from arcwise.treebank.running import cluster as module

    (tmp_path / "t.conllu").write_bytes(ENGLISH.read_bytes() * 30)
    monkeypatch.setattr("arcwise.treebank.reading.sources.SHARD_BYTES", 10_000)
    arguments, placed = ("query", "VERB", "t.conllu", "--format", "tsv"), module._placed

    def killing(measured):
        for number, task in enumerate(placed(measured)):
            if number == 8:
                cluster[1][0].kill()
            yield task

    monkeypatch.setattr(module, "_placed", killing)
    assert cli(*arguments, "--scheduler", cluster[0]) == cli(*arguments)
    assert cluster[1][0].poll() is not None


@posix
def test_no_socket_without_a_scheduler(tmp_path):
    (tmp_path / "t.conllu").write_bytes(ENGLISH.read_bytes() * 2500)
    spy = (
        "import os, sys; sys.addaudithook(lambda event, _: "
        "event.startswith('socket.') and os._exit(9))"
    )
    code = f"{spy}; from arcwise.shell.main import run; run()"
    assert (
        subprocess.run(
            [sys.executable, "-c", code, "query", "-c", "VERB", tmp_path], capture_output=True
        ).returncode
        == 0
    )


@posix
def test_killed_in_place_leaves_each_file_whole(tmp_path):
    old, files = ENGLISH.read_bytes() * 100, [tmp_path / f"{name}.conllu" for name in "abcd"]
    command, seen = [*COMMAND, "repair", tmp_path, "--rules", HOUSE, "--in-place"], set()
    new = subprocess.run(
        [*COMMAND, "repair", "--rules", HOUSE], input=old, capture_output=True
    ).stdout
    chance = random.Random(0)
    for attempt in range(int(os.environ.get("KILLS", 10))):
        for file in [*tmp_path.iterdir()]:
            file.unlink()
        for file in files:
            file.write_bytes(old)
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            # Only once it writes is there anything to lose.
            while process.poll() is None and len(os.listdir(tmp_path)) == len(files):
                pass
            if attempt:  # The first run is left to finish.
                time.sleep(chance.uniform(0, 0.02))
                process.kill()
        seen |= {file.read_bytes() for file in files}
    assert new in seen
    assert seen <= {old, new}


@posix
@pytest.mark.parametrize(
    ("data", "arguments", "cause"),
    [
        (lambda: b"x" * (45 << 20), ["query", "*"], "limit for a sentence"),
        (lambda: b"1\t" + b"x" * (2 << 20) + b"\t_" * 8, ["check"], "limit of 1,048,576 bytes"),
        (lambda: with_heads([0] * 20_001).encode(), ["check"], "limit of 20,000 words"),
        (lambda: b"no\n\n" * 1_000_000, ["check"], "over 100,000 lines"),
        (lambda: b"", ["query", "(" * 20_000 + "X" + ")" * 20_000], "limit of 100 levels"),
        (
            lambda: with_heads([0] * 5000).encode(),
            [
                "query",
                "<after> a:* & <after> b:* & <after> c:* & <after> d:* & a.id + b.id = c.id + d.id",
            ],
            "combinations",
        ),
    ],
    ids=["sentence bytes", "line", "sentence", "malformed", "depth", "table"],
)
def test_refusals_under_a_cap_on_memory_and_time(data, arguments, cause):
    caps = (
        "import resource as r; r.setrlimit(r.RLIMIT_DATA, (2**31,) "
        "* 2); r.setrlimit(r.RLIMIT_CPU, (60, 60))"
    )
    code = f"{caps}; from arcwise.shell.main import run; run()"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments, "-j", "2"], input=data(), capture_output=True
    )
    assert done.returncode == 2
    assert cause in done.stderr.decode()


def commands(parser):
    yield parser
    for action in parser._subparsers._group_actions if parser._subparsers else ():
        for subparser in action.choices.values():
            yield from commands(subparser)


@pytest.mark.parametrize("parser", [*commands(build_parser())], ids=lambda parser: parser.prog)
def test_every_help_has_an_example(parser):
    assert parser.prog in parser.format_help().partition("example")[2]


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completion(cli, tmp_path):
    (tmp_path / "script").write_text(cli("completion", "bash").out)
    ask = (
        "source ./script; COMP_WORDS=(arcwise check --sta); "
        "COMP_CWORD=2; _shtab_arcwise; echo $COMPREPLY"
    )
    assert (
        subprocess.run(["bash", "-c", ask], capture_output=True, text=True).stdout
        == "--statistics\n"
    )
    assert cli("completion", "zsh").out.startswith("#compdef arcwise")


@posix
@pytest.mark.parametrize(
    ("entry", "copies", "forks"),
    [("run()", 2500, 2), ("run()", 1, 0), ("main(sys.argv[1:])", 2500, 0)],
    ids=["large", "small", "inside another program"],
)
def test_the_command_forks_workers_for_a_large_input(tmp_path, entry, copies, forks):
    (tmp_path / "t.conllu").write_bytes(ENGLISH.read_bytes() * copies)
    code = (
        "import os, sys; os.register_at_fork(after_in_parent=lambda: os.write(2, b'forked'));"
        f"from arcwise.shell.main import main, run; {entry}"
    )
    # The regular expression brings in Polars, which the workers must not inherit half started.
    arguments = ["query", "--count", "lemma~/b./", "--jobs", "2", tmp_path]
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.stdout == f"{4 * copies}\n"
    assert done.stderr == "forked" * forks


@posix
@pytest.mark.parametrize(
    "arguments",
    [
        ["query", "pattern { X [lemma=/b./] }", "--count"],
        ["query", "lemma~/b./", "--by", "form", "--pick", "is", "--count"],
        ["keyness", "pattern { X [lemma=/b./] }", "--by", "X.form", "--against", ENGLISH],
    ],
    ids=["request", "row", "keyness"],
)
def test_workers_are_forked_before_a_regular_expression_is_read(tmp_path, arguments):
    (tmp_path / "t.conllu").write_bytes(ENGLISH.read_bytes() * 2500)
    code = (
        "import os, sys;"
        "os.register_at_fork(before=lambda: 'polars' in sys.modules and os._exit(9));"
        "from arcwise.shell.main import run; run()"
    )
    command = [sys.executable, "-c", code, *arguments[:2], tmp_path, *arguments[2:], "--jobs", "2"]
    assert subprocess.run(command, capture_output=True).returncode == 0
