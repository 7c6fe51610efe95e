import csv
import io
import json
import os
import subprocess
import sys

import pytest
from support import AWKWARD, ENGLISH, EXAMPLES, conllu

COMMAND = [sys.executable, "-m", "arcwise"]
SMALL = conllu(
    "I/PRON/2/nsubj/Case=Nom saw/VERB/0/root it/PRON/2/obj", "Cats/NOUN/2/nsubj nap/VERB/0/root"
).encode()


def test_concordance(cli):
    assert cli(
        "query", "v:VERB & <nsubj> s:*", "--context", 10, "--show", "s.Case", stdin=SMALL
    ).out == (
        "<stdin>:2  1  s.Case=Nom      [s: I] [[v: saw]] it\n"
        "<stdin>:6  2  s.Case=_     [s: Cats] [[v: nap]]\n"
        "2 matches in 2 sentences, of 5 words in 2 sentences\n"
    )


def test_context_is_cut_but_named_words_are_not(cli):
    out = cli("query", "lemma=harbour & <head> <nsubj> s:*", ENGLISH, "--context", 3).out
    assert "…[s: ferry] left the [[harbour]] at…\n" in out


def test_no_match_is_success(cli):
    assert cli("query", "-c", "VERB & PRON", stdin=SMALL) == (
        0,
        "0\n",
        "no match: VERB has 2 matches, and PRON holds at none of them\n",
    )
    assert cli("query", "VERB & PRON", "--format", "json", stdin=SMALL).out == "[]\n"
    assert cli("query", "false", "--format", "csv", "--sample", 2, stdin=SMALL).out.startswith(
        "file,"
    )


def test_frequencies(cli):
    assert cli("query", "*", "--by", "upos", "--limit", 2, stdin=SMALL).out == (
        "upos      count   share\n"
        "PRON          2   40.0%\n"
        "VERB          2   40.0%\n"
        "… 1 more\n"
        "total         5  100.0%\n"
        "counted words\n"
    )


def test_cross_table(cli):
    assert cli("query", "!root", "--by", "upos,id < head", stdin=SMALL).out == (
        "upos \\ id < head  true  false  total   share\n"
        "PRON                 1      1      2   66.7%\n"
        "NOUN                 1      0      1   33.3%\n"
        "total                2      1      3  100.0%\n"
        "counted words\n"
    )


def test_keys_of_every_kind(cli):
    keys = "s,s.Case,form~/(.).*/,count(child, PRON),id - s.id,<obj>"
    out = cli("query", "VERB & <nsubj> s:*", "--by", keys, "--format", "tsv", stdin=SMALL).out
    assert [line.split("\t") for line in out.splitlines()[1:]] == [
        ["Cats", "_", "n", "0", "1", "false", "1", "0.5"],
        ["I", "Nom", "s", "2", "1", "true", "1", "0.5"],
    ]


def test_capture_that_never_matches_is_reported(cli):
    assert "whole value" in cli("query", "*", "--by", "form~/(z)/", stdin=SMALL).err


def test_json_is_typed(cli, small_shards):
    arguments = (
        "query",
        "VERB & <obj> o:*",
        EXAMPLES,
        "--show",
        "depth,o.Case,<nsubj>",
        "--format",
    )
    rows = json.loads(cli(*arguments, "json").out)
    assert rows == [json.loads(line) for line in cli(*arguments, "jsonl").out.splitlines()]
    assert rows[0] == {
        "file": str(ENGLISH),
        "line": 8,
        "sent_id": "en-01",
        "word": 3,
        "form": "left",
        "o.id": 5,
        "o.form": "harbour",
        "depth": 0,
        "o.Case": None,
        "<nsubj>": True,
    }


def test_csv_is_not_a_spreadsheet_formula(cli):
    out = cli("query", "*", AWKWARD, "--format", "csv").out
    forms = [row["form"] for row in csv.DictReader(io.StringIO(out))]
    assert (forms[0], forms[-1]) == ('"', "'=1+1")


def test_conllu_is_the_source_text(cli, small_shards):
    assert cli("query", "*", AWKWARD, "--format", "conllu").out.encode() == AWKWARD.read_bytes()
    plus = b"# global.columns = ID FORM\n1\ta\n\n1\tb\n2\tb\n"
    assert (
        cli("query", "form=b", "--format", "conllu", stdin=plus).out
        == "# global.columns = ID FORM\n1\tb\n2\tb\n\n"
    )


def test_control_characters_stay_text(cli):
    out = cli("query", "*", stdin=conllu("\x1b]0;x\x07##[error]/X/0/root").encode()).out
    assert r"[[\x1b]0;x\x07##\[error]]]" in out


def test_limit_stops_before_a_later_fault(cli, small_shards):
    status, out, _ = cli("query", "VERB", "--limit", 3, stdin=ENGLISH.read_bytes() + b"bad\n")
    assert (status, out.splitlines()[3:]) == (0, ["stopped after 3 matches"])


def test_sample_is_repeatable_whatever_the_shards(cli, request):
    arguments = (
        "query",
        "<E:child> x:*",
        EXAMPLES,
        "--empty-nodes",
        "--format",
        "tsv",
        "--show",
        "doc.id",
    )
    everything = cli(*arguments).out.splitlines()
    sample = cli(*arguments, "--sample", 9, "--seed", 1).out.splitlines()
    assert len(sample) == 10
    assert sample == [line for line in everything if line in sample]
    assert cli(*arguments, "--sample", 9, "--seed", 2).out.splitlines() != sample
    request.getfixturevalue("small_shards")
    assert cli(*arguments, "--sample", 9, "--seed", 1).out.splitlines() == sample
    assert cli(*arguments, "--sample", 999).out.splitlines() == everything


def test_output_file(cli, tmp_path):
    assert cli("query", "NOUN", "-o", "out.json", stdin=SMALL) == (0, "", "")
    written = (tmp_path / "out.json").read_text()
    assert json.loads(written)[0]["form"] == "Cats"
    assert cli("query", "NOUN", "-o", "out.json", stdin=b"bad\n").status == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.json", written)]


def test_output_never_replaces_an_input(cli, tmp_path):
    (tmp_path / "t.conllu").write_bytes(SMALL)
    assert "one of the inputs" in cli("query", "NOUN", ".", "-o", "t.conllu").err
    assert (tmp_path / "t.conllu").read_bytes() == SMALL
    (tmp_path / "list.txt").write_text("saw")
    assert cli("query", 'lemma in file("list.txt")', ".", "-o", "list.txt").status == 2


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "t.conllu"
    path.write_bytes(ENGLISH.read_bytes() * 2500)
    return path


@pytest.mark.parametrize(
    "options",
    [
        ["--format", "tsv"],
        ["--by", "form~/(.).*/"],
        ["--sample", "5", "--seed", "1"],
        ["--by", "o.upos", "--pick", "NOUN", "--sample", "5", "--seed", "1"],
        ["--by", "sent.genre", "--rates", "--beside", "NOUN"],
    ],
)
def test_processes_give_what_one_core_gives(large, options):
    command = [*COMMAND, "query", "VERB & <obj> o:* & upos!=VREB", large, *options]
    one, two = (subprocess.run([*command, "-j", n], capture_output=True, check=True) for n in "12")
    assert (one.stdout, one.stderr) == (two.stdout, two.stderr)
    assert b"did you mean VERB?" in two.stderr


def test_closed_pipe_is_quiet(large):
    with subprocess.Popen(
        [*COMMAND, "query", "*", large], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured):
    reader, terminal = pytest.importorskip("pty").openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run(
        [*COMMAND, "query", "INTJ", ENGLISH], stdout=terminal, env=environment, check=True
    )
    assert (b"\x1b[" in os.read(reader, 4096)) == coloured


@pytest.mark.parametrize(
    ("arguments", "unwanted"), [(["--help"], "numpy"), (["query", "VERB", ENGLISH], "polars")]
)
def test_only_what_is_needed_is_imported(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    assert (
        unwanted not in subprocess.run(command, capture_output=True, text=True, check=True).stderr
    )


@pytest.mark.parametrize(
    ("formula", "warning"),
    [
        ("lemma != form", "self.form"),
        ("<root>", "write root"),
        ("empty", "--empty-nodes"),
        ("form~/at/", "match a whole value"),
        ("Case > 1", "never a number"),
        ("<E:child>", "no enhanced graph"),
        ('lemma in file("list.txt")', "no line of list.txt"),
        ("UPOS=VERB", "did you mean upos?"),
    ],
)
def test_no_silent_slip(cli, tmp_path, formula, warning):
    (tmp_path / "list.txt").write_text("saw\tsee\n")
    assert warning in cli("query", "-c", formula, stdin=SMALL).err


def test_an_early_stop_still_warns(cli, small_shards):
    assert "did you mean nsubj?" in cli("query", "!<nsbuj>", ENGLISH, "--limit", 1).err


@pytest.mark.parametrize("name", ["out.conllu.gz", "out.conll", "out.cupt"])
def test_written_sentences_read_back(cli, tmp_path, name):
    (tmp_path / "in.conll").write_text("1\ta\ta\tN\tN\t_\t0\tROOT\t0\tROOT\n")
    assert cli("query", "root", "in.conll", "-o", name).status == 0
    assert cli("query", "-c", "pdeprel=ROOT", name).out == "1\n"
    assert cli("query", "root", "in.conll", "-o", "out.xlsx").status == 2
