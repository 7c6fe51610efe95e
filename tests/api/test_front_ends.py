"""The command line, the shell and both levels of the API give the same results and warnings."""

import re
import shutil
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest
from support import ENGLISH

import arcwise
from arcwise import workflows

RULES = """
let nominal = NOUN | PROPN | PRON
let slip = deprel=nsbuj
assuming sent.genre=story {
  check no-object "{v} has no object" every v: VERB must <obj>
}
repair plain "A plain oblique" when x: deprel=obl:unmarked do set x.deprel = obl
"""
NEAR_MISS = "nsbuj is not in UD"
FORMULA = "VERB & <nsubj> s: nominal & !<ojb>"


class Task(NamedTuple):
    command: list[str]
    shell: list[str]
    workflow: Callable  # gives a result, and the text of its value
    in_memory: Callable
    warnings: list[str]


def text_of(lines):
    return "".join(f"{line}\n" for line in lines)


def findings(found):
    return text_of(f"{each}\n  | {each.sent_id}  {each.context}" for each in found)


def exported(matches):
    matches.write("out.csv", "s.upos")
    return Path("out.csv").read_text()


TASKS = {
    "export": Task(
        ["query", FORMULA, "--show", "s.upos", "--format", "csv"],
        [FORMULA, ".export shown.txt.csv s.upos"],
        lambda project: (
            workflows.export(project, FORMULA, show="s.upos", format="csv"),
            lambda chunks: b"".join(chunks).decode(),
        ),
        lambda bank: exported(bank.query(FORMULA, rules="p.rules")),
        [NEAR_MISS, "the relation ojb occurs nowhere"],
    ),
    "by": Task(
        ["query", "nominal", "--by", "upos,Numbr"],
        ["nominal", ".by upos,Numbr"],
        lambda project: (
            workflows.frequencies(project, "nominal", "upos,Numbr"),
            lambda table: text_of(table.lines()),
        ),
        lambda bank: text_of(bank.query("nominal", rules="p.rules").by("upos,Numbr").lines()),
        [NEAR_MISS, "the feature Numbr occurs nowhere"],
    ),
    "stats": Task(
        ["stats", "--by", "nominal"],
        [".stats nominal", ".more"],
        lambda project: (workflows.stats(project, by="nominal"), lambda s: text_of(s.lines())),
        lambda bank: text_of(bank.stats("nominal", rules="p.rules").lines()),
        [NEAR_MISS],
    ),
    "explain": Task(
        ["explain", "no-object", "--at", "en-03:2"],
        [".explain en-03:2 no-object"],
        lambda project: (
            workflows.explain(project, "no-object", "en-03:2"),
            lambda explanation: text_of(explanation.lines()),
        ),
        lambda bank: text_of(bank.explain("no-object", "en-03:2", rules="p.rules").lines()),
        [NEAR_MISS],
    ),
    "check": Task(
        ["check"],
        [".check"],
        lambda project: (workflows.check(project), findings),
        lambda bank: findings(bank.check("p.rules")),
        [NEAR_MISS],
    ),
    "repair": Task(
        ["repair"],
        [".repair", ".write shown.txt.conllu"],
        lambda project: (workflows.repair(project), lambda done: b"".join(done.chunks()).decode()),
        lambda bank: bank.repair("p.rules").to_conllu(),
        [NEAR_MISS],
    ),
}


def warnings_in(err):
    """Each warning's first line. The lines after it show the place in a rule file."""
    return re.findall(r"(?m)^warning: (.*)", err)


def first_lines(messages):
    return [str(message).partition("\n")[0] for message in messages]


@pytest.mark.parametrize("named", [["--rules", "p.rules"], []], ids=["named", "from settings"])
@pytest.mark.parametrize("name", TASKS)
def test_the_same_task_gives_the_same_everywhere(cli, tmp_path, small_shards, name, named):
    task = TASKS[name]
    shutil.copy(ENGLISH, "t.conllu")
    Path("p.rules").write_text(RULES)
    if not named:
        Path("arcwise.toml").write_text('rules = ["p.rules"]')

    result, as_text = task.workflow(arcwise.Project.open("t.conllu", rules=named[1:]))
    expected = as_text(result.value)
    told = first_lines(each.message for each in result.diagnostics if each.level == "warning")
    assert expected.count("\n") > 3
    assert len(told) == len(task.warnings)
    assert all(part in message for part, message in zip(task.warnings, told, strict=True))

    command = cli(*task.command, "t.conllu", *named)
    assert re.sub(r"\d+ errors and .*\n", "", command.out) == expected
    assert warnings_in(command.err) == told

    shell = cli("shell", "t.conllu", *named, stdin="\n".join(task.shell).encode())
    files = [file.read_text() for file in tmp_path.glob("shown.txt.*")]
    assert expected in "".join(files) + re.sub(r"page \d of .*\n", "", shell.out)
    assert warnings_in(shell.err) == told

    with warnings.catch_warnings(record=True, action="always") as caught:
        assert task.in_memory(arcwise.load("t.conllu")) == expected
    assert first_lines(warning.message for warning in caught) == told


@pytest.mark.parametrize(
    "command",
    [
        ["repair"],
        ["convert"],
        ["check"],
        ["query", "*"],
        ["stats"],
        ["explain", "*", "--at", "en-01:1"],
        ["score", "t.conllu", "--where", "*"],
        ["mwe", "rank"],
        ["mwe", "tag", "--lexicon", "list.txt"],
        ["shell"],
    ],
    ids=" ".join,
)
def test_every_command_warns_of_a_slip_in_its_rules(cli, command):
    shutil.copy(ENGLISH, "t.conllu")
    Path("p.rules").write_text(RULES)
    Path("list.txt").write_text("at dawn\n")
    assert cli(*command, "t.conllu", "--rules", "p.rules").err.count(NEAR_MISS) == 1
