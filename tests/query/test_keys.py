"""Keys as people type them: in both languages, with slips, and with `+`."""

import pytest
from support import ENGLISH, conllu

import arcwise
from arcwise import workflows
from arcwise.treebank import limits

REQUEST = "pattern { e: V -[obj]-> O }"
TEXT = conllu(
    "saw/VERB/0/root/Own=a him/PRON/1/obj/Case=Acc|Number=Sing|Person=3",
    "it/PRON/3/obj/Person=3 we/PRON/3/nsubj/Case=Nom ate/VERB/0/root",
)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "two.conllu"
    path.write_text(TEXT)
    return path


def rows(ran):
    assert ran.status == 0, ran.err
    return sorted(line.split("\t")[:-2] for line in ran.out.splitlines()[1:])


def test_one_list_has_keys_of_both_languages(cli, file):
    keys = "V#O, sent.length, O.deprel, e.length[gap=2, min=0, max=4], upper(O.form)"
    assert rows(cli("query", REQUEST, file, "--by", keys, "--format", "tsv")) == [
        ["O << V", "3", "obj", "[2, 4[", "IT"],
        ["V << O", "2", "obj", "[0, 2[", "HIM"],
    ]


@pytest.mark.parametrize("key", ["V#O", "e.length[gap=2] desc", "{ V -[nsubj]-> S } desc, V#O"])
def test_matches_are_sorted_by_grews_keys(key):
    matches = arcwise.Treebank.from_text(TEXT).query(REQUEST).sorted(key)
    assert [match.word.form for match in matches] == ["ate", "saw"]


def test_narrowed_matches_keep_grews_keys():
    project = arcwise.Treebank.from_text(TEXT).project
    narrowed = workflows.query(project, REQUEST).value.hold().narrowed("<nsubj> s:*")
    exported = workflows.export(project, narrowed, format="tsv", show="V#O, s.deprel").value
    assert b"".join(exported).endswith(b"\tO << V\tnsubj\n")


@pytest.mark.parametrize(
    ("formula", "key", "cause"),
    [
        ("pattern { head -[obj]-> O }", "lower(head.form)", "write head_"),
        ("v:* & <obj> o:*", "v#o", "order(v, o)"),
        ("PRON", "if(root, Yes, No)", 'write "Yes"'),
        ("V -[obj]-> O", "form", "Grew's notation"),
        ("pattern { X.upos = NOUN }", "form", "declare it"),
    ],
)
def test_what_would_silently_mean_something_else_is_refused(cli, file, formula, key, cause):
    ran = cli("query", formula, file, "--by", key)
    assert ran.status == 2
    assert cause in ran.err


@pytest.mark.parametrize(
    ("key", "warnings"),
    [
        ("V.Own", []),
        ("V.lemm", ["warning: lemm is in neither FEATS nor MISC in the data; did you mean lemma?"]),
    ],
)
def test_grews_key_is_warned_of_only_if_neither_column_has_it(cli, file, key, warnings):
    lines = cli("query", REQUEST, file, "--by", key).err.splitlines()
    assert [line for line in lines if line.startswith("warning")] == warnings


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("Case + Person", ["3", "Acc3", "Nom"]),
        ("lemma + Person", ["him3", "it3", "we"]),
        ("Person + Person", ["6", "_"]),
    ],
)
def test_plus_in_a_key_adds_only_numbers(cli, file, key, values):
    found = rows(cli("query", "PRON", file, "--by", key, "--format", "tsv"))
    assert [value for (value,) in found] == values


def test_intervals_sort_by_their_lower_ends():
    matches = arcwise.load(ENGLISH).query("!root").sorted("interval(head - id, -3, -1, 0, 2)")
    offsets = [match.word.head - match.word.id for match in matches]
    places = [sum(offset >= bound for bound in (-3, -1, 0, 2)) for offset in offsets]
    assert places == sorted(places)
    assert set(places) == {0, 1, 2, 3, 4}


def test_the_name_of_a_defined_value_is_never_taken_for_a_text(cli, file, tmp_path):
    rules = tmp_path / "own.rules"
    rules.write_text('let big = upper(form)\nrepair r "r" when x: root do set x.lemma = (big)')
    assert "\tsaw\tSAW\t" in cli("repair", file, "-r", rules).out
    assert "write (big)" in cli("query", "lemma=big", file, "-r", rules).err
    rules.write_text(rules.read_text().replace("(big)", "big"))
    assert "write (big)" in cli("repair", file, "-r", rules).err


def test_a_limit_lists_the_first_of_more_ways_than_can_be_listed(cli, file, monkeypatch):
    question = ["query", "a:* & <child> b:*", file, "--all", "--format", "tsv"]
    everything = cli(*question).out.splitlines()
    monkeypatch.setattr(limits, "LISTED_WAYS", 2)
    assert cli(*question).status == 2
    assert cli(*question, "--limit", 2).out.splitlines() == everything[:3]


def test_every_path_after_against_is_of_the_reference_corpus(cli, file):
    question = ["keyness", "PRON", file, "--format", "tsv"]
    together = cli(*question, "--against", ENGLISH, file)
    assert together.status == 0
    assert together.out == cli(*question, "--against", ENGLISH, "--against", file).out
