"""A table says what it counted, and each of its rows leads back to exactly its matches."""

import re
import warnings
from pathlib import Path

import pytest
from generators import Formulas, sentence
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLES, conllu

import arcwise

OBLIQUES = "VERB & <obl> o:*"
TEXT = conllu(
    "went/VERB/0/root a/NOUN/1/obl/Case=Ine b/NOUN/1/obl/Case=Ine c/NOUN/1/obl/Case=Ill",
    "d/NOUN/3/obl/Case=Ill,Ine _/NOUN/3/obl sat/VERB/0/root e/NOUN/3/nsubj f/NOUN/3/nsubj",
)
AWKWARD_VALUES = ['"', "\\", "a b", "nmod:*", "1.5", "-3", "*", "é", "e\u0301", "İ", "\x1b[0m", "#"]
AWKWARD_VALUES += ["a,b", "a|b", "007", "not", "count", "a.b", "l'", "a/b", "\u202e", "²"]


@pytest.fixture
def treebank(tmp_path):
    (tmp_path / "t.conllu").write_text(TEXT)
    return tmp_path / "t.conllu"


@pytest.mark.parametrize(
    ("options", "total", "counted"),
    [
        (["--by", "lemma"], 2, "words"),
        (["--by", "v.lemma"], 2, "words"),
        (["--by", "o.Case"], 5, "each choice of o"),
        (["--by", "order(s, v, o)"], 7, "each choice of o and s"),
        (["--by", "lemma", "--all"], 7, "every way"),
        (["--by", "lemma", "--empty-nodes"], 2, "words and empty nodes"),
    ],
)
def test_a_table_says_what_it_counted(cli, treebank, options, total, counted):
    command = ["query", "v: VERB & <obl> o:* & maybe(<nsubj> s:*)", treebank, *options]
    *_, totals, caption = cli(*command).out.splitlines()
    assert (totals.split()[1], caption) == (str(total), f"counted {counted}")
    for format in ("html", "svg"):
        assert f"counted {counted}<" in cli(*command, "--format", format).out
    for format in ("csv", "tsv", "json", "jsonl"):
        ran = cli(*command, "--format", format)
        assert ran.err == f"counted {counted}\n"
        assert "counted" not in ran.out


@pytest.mark.parametrize(
    ("key", "value", "condition"),
    [
        ("o.Case", "Ine", "whole(o.Case)=Ine"),
        ("o.Case", "Ill,Ine", 'whole(o.Case)="Ill,Ine"'),
        ("o.Case", None, "!o.Case=*"),
        ("o", "_", "o.form=_"),
        ("o.id - id", "-2", "o.id - id = -2"),
        ("o.id / 3", "0.333333333333333", 'o.id / 3="0.333333333333333"'),
        ("o.id < id", "false", "!o.id < id"),
        ("<nsubj> s:*", "true", "!!<nsubj> s:*"),
        ("form~/(.).*/", "w", "extract(form, /(.).*/)=w"),
    ],
)
def test_the_formula_of_a_row(key, value, condition):
    bank = arcwise.Treebank.from_text(TEXT)
    table = bank.query(OBLIQUES).by(key)
    assert table.formula(value) == f"{OBLIQUES} & {condition}"
    assert dict(bank.query(table.formula(value)).by(key)) == {value: table[value]}


def random_key(formulas, scope):
    word = formulas.pick("self", *scope)
    attribute = formulas.attribute(scope)
    return formulas.pick(
        lambda: attribute,
        lambda: formulas.pick("Case", "misc.K", "deps", "feats", "sent.id", "id", "head", *scope),
        lambda: formulas.term(scope, 1),
        lambda: f"{formulas.term(scope, 0)} {formulas.pick('/ 3', '- 4', '* 0.1', '+ Person')}",
        lambda: formulas.text(scope, 1),
        lambda: f"({formulas.formula(scope, 2)[0]})",
        lambda: f"{attribute}~/{formulas.pick('(.).*', '.(.*)', '(z)?.*')}/",
        lambda: f"{formulas.pick('lower', 'upper', 'whole')}({attribute})",
        lambda: f"{attribute} else {formulas.attribute(scope)}",
        lambda: f"{attribute} + {formulas.attribute(scope)}",
        lambda: f'replace({attribute}, /a/, "")',
        lambda: f"{formulas.pick('frame', 'shape', 'features')}({word})",
        lambda: formulas.pick(f"order(head, {word})", f"arcs(head, {word})", "words(child)"),
        lambda: f"interval({formulas.term(scope, 0)}, 1, 3)",
    )()


def random_bank(random):
    rows = "".join(sentence(random, enhanced=True, longest=5) for _ in range(3)).split("\n")
    for number, row in enumerate(rows):
        fields = row.split("\t")
        if len(fields) == 10 and random.random() < 0.4:
            fields[random.choice([1, 2, 4])] = random.choice(AWKWARD_VALUES)
            rows[number] = "\t".join(fields)
    return arcwise.Treebank.from_text("\n".join(rows))


@given(st.randoms(use_true_random=True))
def test_a_rows_query_gives_just_that_row(random):
    bank = random_bank(random)
    formulas = Formulas(random)
    formula, scope = formulas.pick(
        ("<child> a:* & <sibling | child> b:*", ("a", "b")),
        ("a:* & maybe(<child> b: !ADP)", ("a", "b")),
        ("<child> a: NOUN | <E:child> a:*", ("a",)),
        formulas.formula(depth=2),
    )
    keys = [random_key(formulas, scope) for _ in range(random.randint(1, 2))]
    options = {"every_way": random.random() < 0.3, "empty_nodes": random.random() < 0.3}
    with warnings.catch_warnings(action="ignore"):
        matches = bank.query(formula, **options)
        table = matches.by(*keys)
        for row in random.sample(list(table), min(len(table), 4)):
            expected = {row: table[row]}
            assert dict(bank.query(table.formula(row), **options).by(*keys)) == expected
            picked = matches.pick(keys, row)
            assert len(picked) == table[row]
            assert dict(picked.by(*keys)) == expected


@pytest.mark.parametrize("keys", ["O.Case", "V.lemma, O.form", "V#O", "{ V << O }", "e.label"])
@pytest.mark.parametrize("fault", ["", conllu("x/VERB/2/obl y/VERB/1/obl")], ids=["sound", "cycle"])
def test_the_rows_of_a_grew_request(keys, fault):
    bank = arcwise.Treebank.from_text(TEXT + fault)
    matches = bank.query("pattern { e: V -[obl]-> O }")
    table = matches.by(keys)
    assert table.total == len(matches)
    for row, count in table.items():
        assert dict(matches.pick(keys, row).by(keys)) == {row: count}
        if not fault:
            assert len(bank.query(table.formula(row), every_way=True)) == count


def test_a_grew_request_on_the_command_line(cli, treebank):
    command = ["pattern {\n  V -[obl]-> O }", treebank, "--by", "O.Case"]
    assert cli("query", *command, "--pick", "Ine", "--count").out == "2\n"
    assert (
        "pattern { V -[obl]-> O } count"
        in cli("query", *command, "--beside", "pattern { V -[nsubj]-> O }", "--format", "csv").out
    )
    assert "counted every way" in cli("keyness", *command, "--against", treebank).out


def test_a_file_name_that_is_not_composed(tmp_path):
    (tmp_path / "cafe\u0301.conllu").write_text(TEXT)
    bank = arcwise.load(tmp_path)
    table = bank.query("root").by("treebank")
    assert len(bank.query(table.formula("cafe\u0301"))) == 2


def test_a_row_has_each_choice_and_further_names_count_again():
    matches = arcwise.Treebank.from_text(TEXT).query(f"{OBLIQUES} & <child> c:*")
    row = matches.pick("o.Case", "Ine")
    assert [match.named["o"].form for match in row] == ["a", "b"]
    assert row.by("lemma").counted == "each choice of o"
    assert dict(row.by("c")) == {"a": 2, "b": 2, "c": 2}
    assert dict(row[:1].by("c")) == {"a": 1, "b": 1, "c": 1}
    assert dict(row.where("o.form=b").by("c")) == {"a": 1, "b": 1, "c": 1}
    assert len(row.pick("c", "c")) == 2
    assert len(matches.pick("lemma, o.Case", "went")) == 3


def test_a_table_says_that_it_is_of_a_sample(cli, treebank):
    out = cli("query", "*", treebank, "--by", "upos", "--sample", 4).out
    assert out.endswith("counted words; from a sample of 4 matches\n")


def test_a_row_of_a_sample_keeps_to_the_sample():
    sample = arcwise.load(EXAMPLES).query("*").sample(20, seed=1)
    assert len(sample.pick("upos", "NOUN")) == sample.by("upos")["NOUN"]


def test_picking_on_the_command_line(cli, treebank, small_shards):
    treebank.write_text(TEXT * 9 + conllu("x/X/0/root") * 60)
    command = ["query", OBLIQUES, treebank, "--by", "o.Case", "--pick"]
    assert cli(*command, "Ine", "--count") == (
        0,
        "18\n",
        f"formula: {OBLIQUES} & whole(o.Case)=Ine\n",
    )
    assert cli(*command, "Ine", "--sample", 5).out.count("[[went]]") == 5
    assert cli(*command, "Ine", "--limit", 3, "--sort", "o desc").out.count("[o: b]") == 3
    assert cli(*command, "_", "--show", "o.id", "--format", "csv").out.count(",sat,2,_") == 9
    assert cli(*command[:4], "o", "--pick", r"\_", "--count").out == "9\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--pick", "a"], "needs --by"),
        (["--by", "lemma", "--pick", "a", "--pick", "b"], "1 key, but the row has 2 values"),
        (["--by", "root", "--pick", "yes"], "true or false"),
        (["--by", "lemma", "--pick", "caf\udce9"], "not UTF-8"),
        (["--by", "lemma", "--pick", "a", "--beside", "X"], "leave out --beside"),
    ],
)
def test_mistakes(cli, treebank, options, message):
    ran = cli("query", "*", treebank, *options)
    assert ran.status == 2
    assert message in ran.err


def shell(cli, treebank, *lines):
    return cli("shell", treebank, stdin="\n".join(lines).encode())


def counts_in(out):
    return [int(count) for count in re.findall(r"(?m)^(\d+) match", out)]


def test_the_shell_picks_one_row_after_another(cli, treebank):
    lines = [OBLIQUES, ".by o.Case", ".pick Ine", ".export ine.tsv", ".pick _", "& lemma=went"]
    ran = shell(cli, treebank, *lines)
    assert counts_in(ran.out) == [2, 2, 1, 0]
    assert f"{OBLIQUES} & !o.Case=*\n" in ran.out
    assert [row.split()[-1] for row in Path("ine.tsv").read_text().splitlines()[1:]] == ["a", "b"]
    assert "no table to pick from" in shell(cli, treebank, "VERB", ".by", "NOUN", ".pick a").err


def test_the_shell_takes_every_way(cli, treebank):
    lines = [OBLIQUES, ".all", ".by lemma", ".export all.tsv", "& lemma=went", ".all off"]
    ran = shell(cli, treebank, *lines, ".all", OBLIQUES, ".sample 4 1")
    assert counts_in(ran.out) == [2, 5, 3, 1, 3, 5, 4]
    assert "counted every way" in ran.out
    assert Path("all.tsv").read_text().count("\n") == 6


def test_a_row_follows_an_edit(cli, treebank):
    repair = 'repair r "r" when Case=Ill & !Case=Ine do set Case = Ine'
    ran = shell(cli, treebank, OBLIQUES, ".by o.Case", ".pick Ine", repair, ".by o", ".quit!")
    assert "total      3" in ran.out
