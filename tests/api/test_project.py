"""Settings, streams and cancellation, for those who call the workflows."""

import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from support import ENGLISH, EXAMPLES, conllu, with_heads

import arcwise
from arcwise import workflows
from arcwise.logic.checker.model_checker import Checker

HOUSE = EXAMPLES / "house.rules"


@pytest.fixture
def folder(cli):
    """A project whose settings name a treebank and a rule file, which uses another."""
    Path("corpus").mkdir()
    shutil.copy(ENGLISH, "corpus/en.conllu")
    shutil.copy(HOUSE, "house.rules")
    Path("list.txt").write_text("leave\n")
    Path("own.rules").write_text('use "house.rules"\nlet listed = lemma in file("list.txt")')
    Path("arcwise.toml").write_text('rules = "own.rules"\npaths = "corpus"\nstrict = true')


def test_a_project_has_its_settings_and_knows_every_file_it_read(folder):
    project = arcwise.Project.open()
    report = workflows.check(project).value
    assert ([finding.rule for finding in report], report.failing) == (
        ["det-agrees"],
        ("error", "warning"),
    )
    assert sorted(project.files.inputs) == [
        "arcwise.toml",
        "corpus/en.conllu",
        "house.rules",
        "list.txt",
        "own.rules",
    ]


def test_a_loaded_treebank_takes_a_baseline_but_no_settings(folder):
    workflows.check(arcwise.Project.open(), update_baseline=True)
    bank = arcwise.load("corpus")
    assert len(bank.check(HOUSE)) == 1
    assert bank.check(HOUSE, baseline="arcwise-baseline.json") == []
    with pytest.raises(arcwise.FormulaError, match="unknown name nominal"):
        bank.query("nominal")


@pytest.mark.parametrize(
    ("formula", "count"), [("nominal", 43), ("<subject>", 17), ("listed", 1), ("fails(det-*)", 1)]
)
def test_the_settings_definitions_reach_a_query(cli, folder, formula, count):
    assert cli("query", "--count", formula, "corpus").out == f"{count}\n"


def test_a_formula_that_uses_no_definition_does_not_wait_for_the_rules(cli, folder):
    Path("own.rules").write_text("let nominal = broken (")
    assert cli("query", "--count", "lemma=be", "corpus").out == "3\n"
    assert "own.rules:1" in cli("query", "--count", "nominal", "corpus").err


def test_a_name_may_hide_a_definition(cli, folder):
    formula = "nominal: VERB & <obj> <head> nominal"
    assert cli("query", "--count", formula, "corpus").out == "8\n"


def test_the_shell_may_replace_the_settings_definitions(cli, folder):
    lines = b"let nominal = PROPN\nnominal\n.save mine.rules\nlet both = listed & VERB\n"
    ran = cli("shell", "corpus", stdin=lines)
    assert (ran.status, "\n7 matches" in ran.out) == (0, True)
    assert Path("mine.rules").read_text() == "let nominal = PROPN\n"
    cli("shell", "corpus", stdin=b"let both = listed & VERB\n.save! mine.rules")
    assert cli("query", "--count", "both", "corpus", "--rules", "mine.rules").out == "1\n"


def test_converting_runs_no_repair_of_the_settings(cli, folder):
    text = conllu("go/VERB/0/root today/NOUN/1/obl")
    assert cli("convert", stdin=text.encode()).out == text
    assert "obl:unmarked" in cli("repair", stdin=text.encode()).out


def test_a_query_may_span_projects_but_a_check_may_not(cli, folder):
    Path("other").mkdir()
    shutil.copy(ENGLISH, "other/en.conllu")
    Path("other/arcwise.toml").write_text("strict = false")
    assert cli("query", "--count", "lemma=be", "corpus", "other").out == "6\n"
    assert "different arcwise.toml" in cli("check", "corpus", "other").err


def test_a_stream_reads_only_as_far_as_it_is_asked_to(tmp_path, small_shards):
    file = tmp_path / "t.conllu"
    file.write_text(ENGLISH.read_text() * 5 + "malformed\n")
    matches = iter(workflows.query(arcwise.Project.open(file), "VERB").value)
    assert next(matches).word.form == "left"
    with pytest.raises(arcwise.ReadError):
        list(matches)


def test_an_edited_treebank_cannot_be_used_twice():
    rewriting = workflows.repair(arcwise.Project.open(ENGLISH, rules=HOUSE)).value
    assert b"".join(rewriting.chunks())
    with pytest.raises(arcwise.ArcwiseError, match="used already"):
        b"".join(rewriting.chunks())


def test_a_sample_is_of_the_treebanks_own_sentences(small_shards):
    bank = arcwise.load(EXAMPLES)
    assert all(match.sentence in bank for match in bank.query("VERB").sample(5, 1))


def test_cancelling_halfway_changes_no_file(tmp_path, small_shards):
    file = tmp_path / "t.conllu"
    file.write_text(text := ENGLISH.read_text() * 3)
    cancellation = arcwise.Cancellation()

    def cancel_at_once(stage):
        return nullcontext(lambda done, total: cancellation.cancel())

    execution = arcwise.Execution(cancellation=cancellation, progress=cancel_at_once)
    result = workflows.repair(arcwise.Project.open(file, rules=HOUSE), execution=execution)
    with pytest.raises(arcwise.Cancelled):
        result.value.write_in_place()
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]


def test_cancelling_reaches_the_checker_within_a_shard(monkeypatch):
    execution = arcwise.Execution()
    column = Checker._column

    def cancelling(checker, formula):
        execution.cancellation.cancel()
        return column(checker, formula)

    monkeypatch.setattr(Checker, "_column", cancelling)
    project = arcwise.Treebank.from_text(with_heads([0, 1])).project
    with pytest.raises(arcwise.Cancelled):
        workflows.count(project, "X & <child> X", execution=execution)


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def test_importing_leaves_the_host_as_it_was():
    code = """
import sys
limit = sys.getrecursionlimit()
import arcwise
[getattr(arcwise.workflows, name) for name in arcwise.workflows.__all__]
[getattr(arcwise, name) for name in arcwise.__all__]
print(sys.getrecursionlimit() == limit, "polars" in sys.modules)
"""
    assert run_python(code) == "True False\n"


@pytest.mark.parametrize(
    "formula",
    [
        "[child] " * 95 + "X",
        "x:* & " + "[child] " * 90 + "<head*> x",
        "x:* & " + "!(X & <child> " * 22 + "x" + ")" * 22,
        "count(child, " * 30 + "X" + ") > 0" * 30,
    ],
    ids=["boxes", "boxes with a name", "negations", "counts"],
)
def test_the_deepest_formulas_need_no_more_stack_than_the_host_has(formula):
    code = f"""
import pickle, sys, arcwise
bank = arcwise.Treebank.from_text({with_heads(range(120))!r})
formula = {formula!r}
matches = bank.query(formula)
list(matches), matches.by(formula.replace("x", "y")), repr(bank.explain(formula, "1:1"))
rules = arcwise.Rules.parse('check c "c" never ' + formula)
bank.check(rules), pickle.loads(pickle.dumps([rules.checks, matches._held.core]))
bank.repair(arcwise.Rules.parse('repair r "r" when ' + formula + ' do set Foo = Bar'))
print(sys.getrecursionlimit())
"""
    assert run_python(code) == "1000\n"
