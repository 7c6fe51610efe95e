"""Every output of every command, aimed at every file that the command reads."""

import os
import shlex
import shutil
from pathlib import Path

import pytest
from support import ENGLISH, ROOT

import arcwise
from arcwise.shell.arguments import build_parser
from arcwise.shell.commands import COMMANDS

RULES = """
use "used.rules"
let listed = lemma in file("words.txt")
check listed "Listed" never listed
repair gloss "Gloss" fixes listed when VERB do set misc.Gloss = lookup(self.lemma, "table.tsv")
"""
TREEBANK = ["corpus/a.conllu", "corpus/b.conllu", "arcwise.toml", "arcwise-baseline.json"]
ONE_FILE = ["parsed.txt", "arcwise.toml", "arcwise-baseline.json"]
RULE_FILES = ["k.rules", "used.rules", "words.txt", "table.tsv"]
GOLD = ["gold/g.conllu"]
AT = "--at en-01:3"

# Each command line ends in an option that takes a file to write. With it go the files it reads.
READS = {
    "query VERB corpus -r k.rules --format text -o": TREEBANK + RULE_FILES,
    "query VERB corpus -r k.rules --format conllu -o": TREEBANK + RULE_FILES,
    "query 'lemma in file(\"words.txt\")' corpus --count --output": [*TREEBANK, "words.txt"],
    "query VERB corpus --by 'lemma in file(\"words.txt\")' --format csv -o": [
        *TREEBANK,
        "words.txt",
    ],
    "query VERB corpus --beside 'lemma in file(\"words.txt\")' --format svg -o": ["words.txt"],
    "keyness listed corpus --against gold -r k.rules --format csv -o": TREEBANK + GOLD + RULE_FILES,
    "check corpus -r k.rules --format concise -o": TREEBANK + RULE_FILES,
    "check corpus -r k.rules --fix --format concise -o": TREEBANK + RULE_FILES,
    "check corpus -r k.rules --baseline known.json --format json -o": ["known.json"],
    "check corpus -r k.rules --fix --update-baseline --baseline": TREEBANK[:3] + RULE_FILES,
    "repair corpus -r k.rules -o": TREEBANK + RULE_FILES,
    "repair corpus -r k.rules --in-place --log": TREEBANK + RULE_FILES,
    "repair parsed.txt -r k.rules --diff --format text -o": ONE_FILE + RULE_FILES,
    "repair parsed.txt -r k.rules --gold gold -o": GOLD,
    "repair parsed.txt -r k.rules --gold gold --in-place --log": ONE_FILE + GOLD,
    "convert corpus -r k.rules --to cupt -o": TREEBANK + RULE_FILES,
    "convert tagged.txt --tags tags.tsv -o": ["tagged.txt", "tags.tsv"],
    "combine parsed.txt corpus/a.conllu --gold gold -o": [*ONE_FILE, "corpus/a.conllu", *GOLD],
    f"draw parsed.txt {AT} --format tree -o": ONE_FILE,
    f"explain listed parsed.txt {AT} -r k.rules -o": ONE_FILE + RULE_FILES,
    "learn gold parsed.txt --folds 2 -o": ONE_FILE + GOLD,
    "mwe learn marked.cupt -r k.rules -o": ["marked.cupt", *RULE_FILES],
    "mwe rank corpus -r k.rules --format tsv -o": TREEBANK + RULE_FILES,
    "mwe score marked.cupt other.cupt --format text -o": ["marked.cupt", "other.cupt"],
    "mwe tag corpus -l lexicon.tsv -r k.rules --format cupt -o": [
        *TREEBANK,
        *RULE_FILES,
        "lexicon.tsv",
    ],
    "parse apply corpus --model parser.json -o": [*TREEBANK, "parser.json"],
    "parse apply corpus --model parser.json -r ud -r k.rules -o": RULE_FILES,
    "parse train corpus --method mst -o": TREEBANK,
    "parse train parsed.txt --method bayes --stack-on other.txt -o": ["other.txt"],
    "query VERB corpus --model parser.json --format csv -o": ["parser.json"],
    "query VERB corpus --model parser.json --count -o": ["parser.json"],
    "relabel apply corpus --model model.json -o": [*TREEBANK, "model.json"],
    "relabel train corpus --templates f.templates -o": [*TREEBANK, "f.templates"],
    "score gold parsed.txt --where listed -r k.rules --format text -o": ONE_FILE
    + GOLD
    + RULE_FILES,
    "stats corpus --where listed -r k.rules --format text -o": TREEBANK + RULE_FILES,
}


@pytest.fixture
def files(cli, tmp_path):
    """One file of every kind that a command can read. Call it for their present contents."""
    for folder in ("corpus", "gold"):
        os.mkdir(folder)
    for name in ("corpus/a.conllu", "corpus/b.conllu", "parsed.txt", "gold/g.conllu"):
        shutil.copy(ENGLISH, name)
    for name in ("arcwise-baseline.json", "known.json"):
        shutil.copy(ROOT / "tests/data/baseline-1.json", name)
    shutil.copy(ROOT / "tests/data/labeller-1.json", "model.json")
    shutil.copy(ROOT / "tests/data/parser-1.json", "parser.json")
    texts = {
        "arcwise.toml": "strict = false\n",
        "k.rules": RULES,
        "used.rules": "let nominal = NOUN | PRON\n",
        "words.txt": "leave\n",
        "other.txt": ENGLISH.read_text(encoding="utf-8").replace("\t2\tdet", "\t3\tdet"),
        "table.tsv": "leave\tgo\n",
        "tagged.txt": "Go/V ./F\n",
        "tags.tsv": "V\tVERB\nF\tPUNCT\n",
        "lexicon.tsv": "the ferry\n",
        "f.templates": "upos UPOS\n",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    assert cli("mwe", "tag", ENGLISH, "-l", "lexicon.tsv", "-o", "marked.cupt").status == 0
    shutil.copy("marked.cupt", "other.cupt")
    return lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


def test_every_command_with_an_output_is_listed():
    def with_output(parser):
        if "--output" in parser._option_string_actions:
            yield parser.prog.removeprefix("arcwise ")
        for action in parser._subparsers._group_actions if parser._subparsers else ():
            for command in action.choices.values():
                yield from with_output(command)

    commands = set(with_output(build_parser(COMMANDS)))
    assert len(commands) > 10
    assert [name for name in commands if not any(line.startswith(name) for line in READS)] == []


@pytest.mark.parametrize("line", READS)
def test_no_output_replaces_an_input(cli, files, line):
    command = shlex.split(line)
    for number, name in enumerate(READS[line]):
        # These names have no ending, so only knowing the file can save it.
        os.symlink(name, f"symbolic-{number}")
        os.link(name, f"hard-{number}")
        before = files()
        for target in (name, os.path.abspath(name), f"symbolic-{number}", f"hard-{number}"):
            status, _, err = cli(*command, target)
            assert (target, status, files()) == (target, 2, before), err
    # The command itself is sound, so it was the target that was refused.
    status, _, err = cli(*command, "fresh")
    assert status in (0, 1), err
    assert os.path.exists("fresh")


@pytest.mark.parametrize("line", [".write!", ".export!", ".save!", ".draw! 1"])
def test_no_command_of_the_shell_replaces_an_input(cli, files, line):
    script = f"let mine = VERB\nmine\n{line} {{}}\n"
    before = files()
    for name in TREEBANK + RULE_FILES:
        ran = cli("shell", "corpus", "-r", "k.rules", stdin=script.format(name).encode())
        assert (name, ran.status, files()) == (name, 2, before)


@pytest.mark.parametrize("reading", [".repair k.rules", ".check k.rules", 'use "k.rules"'])
def test_the_shell_remembers_what_its_commands_have_read(cli, files, reading):
    before = files()
    for name in RULE_FILES:
        ran = cli("shell", "corpus", stdin=f"{reading}\nVERB\n.export! {name}\n".encode())
        assert (name, ran.status, files()) == (name, 2, before)


def test_nothing_in_python_replaces_an_input(files):
    before = files()
    bank = arcwise.load("corpus").repair(arcwise.Rules("k.rules"))
    for name in ["corpus/a.conllu", *RULE_FILES]:
        with pytest.raises(arcwise.ArcwiseError):
            bank.write(name)
        with pytest.raises(arcwise.ArcwiseError):
            bank.query("VERB").write(name, format="conllu")
    assert files() == before


@pytest.mark.parametrize("target", ["gold/g.conllu", "parsed.txt", "new.conllu", "new.cupt.gz"])
@pytest.mark.parametrize(
    "line",
    [
        "repair corpus -r k.rules --in-place --log",
        "repair corpus -r k.rules --diff --format text -o",
        "relabel train corpus -o",
        "learn corpus/a.conllu corpus/b.conllu -o",
        "query VERB corpus --count -o",
        "query VERB corpus --format json -o",
        "check corpus --fix -r k.rules --format json -o",
        "mwe tag corpus -l lexicon.tsv --format factors -o",
    ],
)
def test_only_a_treebank_takes_the_place_or_the_name_of_one(cli, files, line, target):
    before = files()
    status, _, err = cli(*line.split(), target)
    assert (status, files()) == (2, before)
    assert "treebank" in err


def test_models_and_lexicons_do_not_replace_a_treebank(files):
    before = files()
    for save in (
        arcwise.Labeller.load("model.json").save,
        arcwise.Lexicon.read("lexicon.tsv").write,
    ):
        with pytest.raises(arcwise.ArcwiseError, match="is a treebank"):
            save("parsed.txt")
    assert files() == before


def test_the_rules_of_the_settings_are_kept_even_if_unused(cli, files):
    Path("arcwise.toml").write_text('rules = ["k.rules"]\n')
    assert cli("draw", "corpus/a.conllu", "--at", "en-01", "-o", "k.rules").status == 2
    assert Path("k.rules").read_text() == RULES


@pytest.mark.parametrize(
    "line",
    [
        "check corpus -r k.rules --fix --update-baseline --baseline absent/known.json",
        "check corpus -r k.rules --fix -o absent/report.txt",
        "check corpus -r k.rules --fix --ignore no-such-rule",
        "repair corpus -r k.rules --in-place --log absent/log.json",
        "repair corpus -r k.rules --in-place --gold absent",
    ],
)
def test_options_are_checked_before_the_first_edit(cli, files, line):
    before = files()
    assert (cli(*line.split()).status, files()) == (2, before)


def test_updating_the_baseline_leaves_the_report(cli, files):
    Path("report.txt").write_text("yesterday")
    assert cli("check", "corpus", "--update-baseline", "-o", "report.txt").status == 0
    assert Path("report.txt").read_text() == "yesterday"


@pytest.mark.parametrize(
    "line",
    [
        "repair -r k.rules -o gold/g.conllu",
        "convert -o marked.cupt",
        "query VERB -o gold/g.conllu",
        "mwe tag -l lexicon.tsv -o marked.cupt",
        "relabel apply --model model.json -o gold/g.conllu",
        "stats -o known.json",
    ],
)
@pytest.mark.parametrize("piped", [b"", b"\n\n", b"# loading the model\n"])
def test_an_empty_input_leaves_the_last_output(cli, files, line, piped):
    before = files()
    status, _, err = cli(*line.split(), stdin=piped)
    assert (status, files()) == (2, before), err


def test_a_query_with_no_match_does_replace_its_last_output(cli, files):
    assert cli("query", "INTJ & VERB", "corpus", "-o", "gold/g.conllu").status == 0
    assert Path("gold/g.conllu").read_text() == ""
