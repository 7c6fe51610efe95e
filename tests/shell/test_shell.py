import os
import shutil

import pytest
from support import ENGLISH, EXAMPLES, GAELIC, with_heads

import arcwise
from arcwise.completion import Scope
from arcwise.shell.repl.commands import COMMANDS
from arcwise.shell.repl.completion import complete
from arcwise.shell.repl.highlighting import highlighted

RELABEL = 'repair r "r" when x: deprel=iobj do set x.deprel = obj'


@pytest.fixture(scope="module")
def scope():
    rules = arcwise.Rules(EXAMPLES / "house.rules")
    return Scope(arcwise.load(EXAMPLES).inventory, rules, names=("o",))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("VE", ["VERB", "VerbForm"]),
        ("VERB & <", ["punct", "nsubj"]),
        ("<nsubj:", ["nsubj:pass"]),
        ("[obj | su", ["subject"]),
        ("<E:nsubj:x", ["E:nsubj:xsubj"]),
        ("Number=", ["Sing", "Plur"]),
        ("x:* & <obj> x.Tense != P", ["Past", "Pres"]),
        ("lemma in {be, ce", ["ceannaich"]),
        ("lemma=ma", []),
        ("lemma=Mà", ["Màiri"]),
        ("verb:NO", ["NOUN", "nominal"]),
        ("verb:* & <obj> lemma = verb", ["verb."]),
        ("verb:* & verb.le", ["verb.lemma", "verb.length"]),
        ("verb:* & @v", ["verb"]),
        ("misc.", ["misc.SpaceAfter"]),
        ("sent.genre=", ["story", "talk", "news"]),
        ("VERB ", ["and", "else", "in", "or"]),
        ("VERB ) ", []),
        ("form=\"a'", ['"a\'"']),
        (".draw gd-03", ["gd-03"]),
        ("rep", ["replace(", "repair", "repeat"]),
        ('check a "b" ne', ["never"]),
        ('repair a "b" when x:* do att', ["attach"]),
        ('repair a "b" when x:* do attach x to x as ob', ["obj", "obl"]),
        (".dr", [".draw"]),
        (".by o.up", ["o.upos"]),
        (".check tr", ["tree"]),
        (f".load {EXAMPLES}{os.sep}ga", [str(GAELIC)]),
    ],
)
def test_completion(scope, text, first):
    assert [suggestion.text for suggestion in complete(text, scope)][: len(first) or None] == first


def test_completion_counts_and_quotes(scope):
    assert complete("VERB & Tense=Pa", scope) == [("Past", "21", 2)]
    assert complete("form=", scope)[0] == ('"."', "19", 0)


def test_highlighting_follows_the_grammar():
    parts = highlighted("VERB & <obj> lemma=obj ) x")
    assert "".join(text for _, text in parts) == "VERB & <obj> lemma=obj ) x"
    assert [style for style, text in parts if text in ("VERB", "obj")] == [
        "class:tag",
        "class:path",
        "class:value",
    ]


@pytest.fixture
def script(cli, tmp_path):
    shutil.copy(ENGLISH, tmp_path / "t.conllu")
    return lambda *lines: cli("shell", "t.conllu", stdin="\n".join(lines).encode())


def test_script_goes_on_after_errors(script):
    status, out, err = script("VREB", ".drwa", ".draw 99", "VERB &", " <iobj>", "& Tense=Pres")
    assert status == 2
    assert ("did you mean VERB?" in err, "did you mean .draw?" in err, err.count("error:")) == (
        True,
        True,
        3,
    )
    assert "[[gave]]" in out
    assert "no match: VERB & <iobj> has 1 match, and Tense=Pres holds at none of them" in out


def test_paging(script):
    out = script("*", ".more", ".page 6").out
    assert all(f"page {number} of 6" in out for number in (1, 2, 6))
    assert "\n120  en-15" in out


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_example_runs(script, tmp_path, name):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    table = [".by Tense"] if name == ".pick" else []
    setup = (RELABEL, "NOUN | VERB", *table, f".help {name}")
    assert script(*setup, ".write", COMMANDS[name].example or name, ".quit!")[::2] == (0, "")


def test_redefining_and_saving(script, cli, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "list.txt").write_text("ferry")
    lines = (
        "let a = VERB",
        'check c "m" never a',
        'let a = lemma in file("list.txt")',
        ".save out/my.rules",
    )
    assert script(*lines).status == 0
    assert cli("check", "t.conllu", "--rules", "out/my.rules").out.endswith(
        "1 error and 0 warnings in 15 sentences\n"
    )
    assert "exists; to replace it" in script(*lines).err


def test_nothing_is_written_unasked(script, tmp_path):
    assert "not saved" in script(RELABEL).err
    assert "unsaved edits" in script(RELABEL, ".load t.conllu").err
    assert "exists" in script(".write new.conllu", "VERB", ".export new.conllu").err
    assert "part of the treebank" in script("VERB", ".export! t.conllu").err
    assert (tmp_path / "t.conllu").read_bytes() == ENGLISH.read_bytes()
    assert script(RELABEL, ".write", ".undo", ".write").status == 0
    assert (tmp_path / "t.conllu").read_bytes() == ENGLISH.read_bytes()


@pytest.fixture
def terminal(tmp_path):
    module, opened = pytest.importorskip("terminal"), []
    shutil.copy(ENGLISH, tmp_path / "t.conllu")

    def start(path="t.conllu"):
        opened.append(module.Terminal(path, folder=tmp_path, history=tmp_path / "history"))
        return opened[-1]

    yield start
    for shell in opened:
        shell.process.close(force=True)


def test_completion_toolbar_slip_and_history(terminal):
    shell = terminal()
    shell.type("VERB & <io", "iobj")
    shell.type("\t", "<iobj")
    shell.wait_for("expected an operator or a closing >")
    shell.type(">", " 1 match ")
    shell.enter("", "[[gave]]")
    shell.enter("NUON", "did you mean NOUN?")
    shell.type("INTJ &\r", "      ·")
    shell.enter("<punct>", "[[Oh]]")
    assert shell.leave() == 0
    again = terminal()
    again.type("\x12iob", "VERB & <iobj>")


def test_ctrl_c_cancels_a_long_query(terminal, tmp_path):
    (tmp_path / "wide.conllu").write_text(with_heads(*[[0, *[1] * 999]] * 3))
    shell = terminal("wide.conllu")
    shell.type("<after> a:* & <after> b:* & a.id + b.id = id\r")
    while "F4" in shell.text or "= id" not in shell.text:
        shell.read()
    shell.type("\x03", "cancelled")
    shell.enter("root", "3 matches")


def test_repair_undo_write(terminal, tmp_path):
    shell, file = terminal(), tmp_path / "t.conllu"
    shell.enter(RELABEL, "changed 1 sentence in memory")
    shell.type("\x04", "Leave without saving")
    shell.enter("n", "unsaved edits")
    shell.enter(".undo", "undid r")
    shell.enter(".repair r", "undid r")
    assert file.read_bytes() == ENGLISH.read_bytes()
    shell.enter(".write", "wrote t.conllu")
    assert file.read_bytes() == ENGLISH.read_bytes().replace(b"iobj", b"obj")
    file.write_bytes(b"# changed elsewhere\n")
    shell.enter(".undo", "unsaved edits")
    shell.enter(".write", "has changed on disk")
    shell.type("\x04", "saving the edits? [y/N]", 2)
    assert (shell.leave("y\r"), file.read_bytes()) == (0, b"# changed elsewhere\n")


def test_the_last_result_follows_checks_and_repairs(script):
    assert "total      1" in script("NOUN", 'check c "m" never lemma=ferry', ".by lemma").out
    assert "[[us]]" in script("deprel=obj", RELABEL, "& lemma=we", ".quit!").out


def test_a_redefinition_may_use_later_names(script):
    assert "20 matches" in script("let n = NOUN", "let m = VERB", "let n = m", "n").out
