"""Named groups of repairs, and the freedom of the words that they and the newer actions use."""

import re
from pathlib import Path

import pytest
from support import conllu

import arcwise
from arcwise.logic.language.inputs import start_symbol

TEXT = conllu("a/NOUN/2/nsubj b/VERB/0/root")
GROUP = 'group grow { repair s "s" each way when * do set lemma = self.lemma + "s" }\n'
OTHER = 'repair t "t" each way when * do set lemma = self.lemma + "t"\n'


def lemmas(rules, **selection):
    rules = arcwise.Rules.parse(rules).only(**selection)
    return " ".join(word.lemma for word in arcwise.Treebank.from_text(TEXT).repair(rules)[0].words)


@pytest.mark.parametrize(
    ("rules", "result"),
    [
        (OTHER, "at bt"),
        (f"run grow {OTHER} run grow", "asts bsts"),
        ("assuming NOUN { run grow } run grow", "ass bs"),
        ("repeat { assuming !lemma~/.sss/ { run grow } }", "asss bsss"),
        (f"group twice {{ run grow {OTHER} run grow }} assuming VERB {{ run twice }}", "a bsts"),
        ("assuming NOUN { group nouns { run grow } } run nouns", "as b"),
    ],
)
def test_a_group_runs_where_it_is_asked_for(rules, result):
    assert lemmas(GROUP + rules) == result


def test_two_runs_of_a_group_do_not_share_its_repeat():
    rules = """group g { repeat { repair x "x" when lemma=c do set lemma = d
                                  repair y "y" when lemma=a do set lemma = c } }
               assuming lemma=c { run g } assuming lemma=a { run g }"""
    assert lemmas(rules) == "c b"


def test_selecting():
    rules = f"{GROUP} run grow {OTHER} run grow"
    assert lemmas(rules, select="grow") == lemmas(rules, select="s") == "ass bss"
    assert lemmas(rules, ignore="grow") == lemmas(rules, ignore="s") == "at bt"
    assert lemmas(GROUP + OTHER, select="grow") == lemmas(GROUP + OTHER, select="s") == "as bs"
    assert lemmas(GROUP + OTHER, select="*") == "at bt"


def test_the_commands_with_a_group_from_a_used_file(cli):
    Path("t.conllu").write_text(TEXT)
    Path("base.rules").write_text(f"# Makes plurals.\n{GROUP}")
    Path("base.conllu").write_text(f"# changes = s\n{TEXT}")
    Path("main.rules").write_text('use "base.rules" run grow run grow')
    ran = cli("repair", "t.conllu", "--rules", "main.rules")
    assert "\tass\t" in ran.out
    assert ran.err.split("\n")[1:] == ["s           4", "changed 1 of 1 sentence", ""]
    assert "add a line `run grow`" in cli("repair", "t.conllu", "--rules", "base.rules").err
    assert "1 example, 0 failed" in cli("test", "base.rules").out
    assert "repair in grow" in cli("rules", "main.rules").out
    described = cli("rules", "grow", "--rules", "main.rules").out
    assert described.startswith("grow (group, base.rules:2)\n\nMakes plurals.\n")


def test_fixing_runs_a_group_only_where_it_is_run(cli):
    Path("t.conllu").write_text(TEXT)
    Path("r.rules").write_text(
        """check short "short" never lemma~/./
           group g { repair s "s" fixes short when fails(short) do set lemma = long }
           assuming NOUN { run g }"""
    )
    cli("check", "t.conllu", "--rules", "r.rules", "--fix")
    assert Path("t.conllu").read_text() == TEXT.replace("a\tNOUN", "long\tNOUN")


def test_the_shell_runs_and_saves_groups(cli):
    Path("t.conllu").write_text(TEXT)
    script = f"{GROUP}run grow\n{OTHER}run grow\nassuming NOUN {{ run grow }}\n"
    ran = cli("shell", "t.conllu", stdin=f"{script}.write o.conllu\n.save s.rules\n".encode())
    assert "defined grow" in ran.out
    assert "\tastss\t" in Path("o.conllu").read_text()
    assert cli("repair", "t.conllu", "--rules", "s.rules").out == Path("o.conllu").read_text()
    cli("shell", "t.conllu", stdin=f"{GROUP}.repair grow\n.write p.conllu\n".encode())
    assert "\tas\t" in Path("p.conllu").read_text()


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("run grwo", "did you mean grow?"),
        ("group g { run g }", "define a group before you run it"),
        ("group grow { }", "there is already a group grow"),
        ("group s { }", "there is already a rule s"),
        ('group g { check c "c" never X }', "put this `check` outside it"),
        ("repeat { group g { } }", "define the group outside `repeat`"),
        ("group check { }", "cannot be a keyword"),
        (
            "group g0 { run grow }"
            + "".join(f" group g{n + 1} {{ run g{n} run g{n} }}" for n in range(30)),
            "more than the limit",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes(rules, cause):
    with pytest.raises(arcwise.FormulaError, match=re.escape(cause)):
        arcwise.Rules.parse(GROUP + rules)


NEW_WORDS = "group run each way add remove from numbered join sentence previous".split()  # noqa: SIM905


@pytest.mark.parametrize("word", NEW_WORDS)
@pytest.mark.parametrize(
    "follower",
    [
        "",
        "let z = X",
        "path z = child",
        "use tree",
        'check z "z" never X',
        'repair z "z" when X do delete self',
        "repeat { }",
        "assuming X { }",
        "and VERB",
        "or X",
        "if corpus has X",
        '# a remark\ncheck z "z" never X',
        "run grow",
        "group other { }",
    ],
)
def test_a_new_word_can_still_name_a_definition_after_a_diamond(word, follower):
    rules = f'{GROUP} let {word} = PRON check c "c" never <nsubj> {word}\n{follower}'
    assert not arcwise.Treebank.from_text(TEXT).check(arcwise.Rules.parse(rules).only("c"))


@pytest.mark.parametrize("word", NEW_WORDS)
def test_a_new_word_is_still_free_everywhere_else(word):
    rules = f"""
        check {word} "c" every {word}: VERB & <nsubj ; head> {word} must <{word}> {word}
        repair {word}-1 "r" fixes {word} when {word}: form=a & <self> {word}
          do split {word} into {word} and n: {word}, set n.deprel = {word}, set n.lemma = {word}
        repair {word}-2 "r" when <{word}> lemma={word} & !misc.{word}=* do set misc.{word} = {word}
        assuming form=b {{ repair {word}-3 "r" when !<next> do insert {word} after self }}
    """
    words = arcwise.Treebank.from_text(TEXT).repair(arcwise.Rules.parse(rules))[0].words
    assert [each.form for each in words] == [word, word, "b", "_"]
    assert words[0][f"misc.{word}"] == word
    assert start_symbol(f"{word} and VERB") == start_symbol(f"{word} & X") == "query"


def test_a_statement_can_follow_a_bare_diamond():
    rules = f"{GROUP} let a = <obj> run grow let b = <obj> group g {{ run grow }} run g"
    assert lemmas(rules) == "ass bss"
