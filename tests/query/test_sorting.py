import json
import re

import pytest
from support import ENGLISH, EXAMPLES, conllu

import arcwise


def flat(*sentences):
    """Each sentence is forms with spaces between."""
    return conllu(*(" ".join(f"{form}/X/0/root" for form in each.split()) for each in sentences))


def forms(matches):
    return [match.word.form for match in matches]


def test_text_is_in_dictionary_order_and_numbers_are_numbers():
    matches = arcwise.Treebank.from_text(flat("Zoo 10 été s10 9 -2 apple s9 Eve 9.5")).query("*")
    ascending = ["-2", "9", "9.5", "10", "apple", "été", "Eve", "s9", "s10", "Zoo"]
    assert forms(matches.sorted("form")) == ascending
    assert forms(matches.sorted("form desc")) == ascending[::-1]


@pytest.mark.parametrize(("key", "order"), [("Case", "cbda"), ("Case desc", "bdca")])
def test_absent_values_come_last_and_ties_stay_in_order(key, order):
    text = conllu("a/X/0/root b/X/1/dep/Case=Nom c/X/1/dep/Case=Acc d/X/1/dep/Case=Nom")
    assert forms(arcwise.Treebank.from_text(text).query("*").sorted(key)) == list(order)


@pytest.mark.parametrize(
    ("key", "order"),
    [("left", "4321"), ("right", "2143"), ("left desc", "1234"), ("right asc, left", "2143")],
)
def test_contexts_are_compared_from_the_match_outwards(key, order):
    text = flat("a z x 9", "z The x", "b the x a c", "x A b")
    matches = arcwise.Treebank.from_text(text).query("form=x").sorted(key)
    assert [match.sent_id for match in matches] == list(order)


@pytest.mark.parametrize(
    ("keys", "order"),
    [
        ("<dep> desc, form desc", ["a", "desc", "b"]),
        ("form = desc", ["a", "b", "desc"]),
        ("form = desc desc", ["desc", "a", "b"]),
        ("form in {b, desc} descending, id desc", ["desc", "b", "a"]),
    ],
)
def test_a_direction_is_told_from_a_value(keys, order):
    matches = arcwise.Treebank.from_text(conllu("a/X/0/root b/X/1/dep desc/X/1/dep")).query("*")
    assert forms(matches.sorted(keys)) == order


FORMULA = "VERB & <nsubj> s:*"
KEYS = "s.upos desc, count(child), left"


@pytest.mark.parametrize("limit", [None, 0, 1, 5])
def test_every_format_has_one_order_in_any_shards(cli, request, limit):
    expected = list(arcwise.load(EXAMPLES).query(FORMULA).sorted(KEYS)[:limit])
    places = [f"{match.file}:{match.line}" for match in expected]
    ids = [match.sent_id for match in expected]
    request.getfixturevalue("small_shards")

    def listed(format):
        options = () if limit is None else ("--limit", limit)
        return cli("query", FORMULA, EXAMPLES, "--sort", KEYS, "--format", format, *options).out

    for format in ("text", "tree", "html"):
        assert re.findall(r"/[^\s<>]+conllu:\d+", listed(format)) == places
    assert [row["line"] for row in json.loads(listed("json"))] == [each.line for each in expected]
    assert [row.split(",")[2] for row in listed("csv").splitlines()] == ["sent_id", *ids]
    assert re.findall("(?m)^% (.*)", listed("tikz")) == ids
    assert re.findall("sent_id = (.*)", listed("conllu")) == list(dict.fromkeys(ids))


def test_a_sample_is_sorted_and_then_limited(cli, small_shards):
    def lengths(*options):
        sample = ("--sample", 9, "--seed", 1, "--show", "length", "--format", "json")
        rows = json.loads(cli("query", "NOUN", EXAMPLES, *sample, *options).out)
        return [row["length"] for row in rows]

    assert lengths("--sort", "length desc", "--limit", 4) == sorted(lengths(), reverse=True)[:4]


def test_the_totals_count_all_matches(cli):
    ran = cli("query", "lemma=be", EXAMPLES, "--sort", "form", "--limit", 1)
    assert ran.out.endswith("3 matches in 3 sentences, of 173 words in 23 sentences; 1 shown\n")


def test_a_sorted_result_keeps_its_order(small_shards, tmp_path):
    matches = arcwise.load(EXAMPLES).query(FORMULA)
    by_subject = matches.sorted("length").sorted("s.length desc")
    expected = sorted(matches, key=lambda each: (-len(each.named["s"].form), len(each.word.form)))
    lines = [match.line for match in expected]
    assert list(by_subject) == expected
    assert list(by_subject[2:20:3][1:]) == expected[2:20:3][1:]
    assert by_subject[-1] == expected[-1]
    assert by_subject.to_frame()["line"].to_list() == lines
    assert [int(re.search(r":(\d+) ", line)[1]) for line in by_subject.concordance()] == lines
    by_subject[3:9].write(tmp_path / "m.json")
    assert [row["line"] for row in json.loads((tmp_path / "m.json").read_text())] == lines[3:9]
    assert by_subject.by("lemma") == matches.by("lemma")
    assert len(by_subject[:0].sorted("left").to_frame()) == 0


def test_the_shell_numbers_draws_and_exports_in_sorted_order(cli, tmp_path):
    script = b"lemma=be\n.sort form, right desc\n.draw 3\n.export m.tsv\n.sort\n"
    ran = cli("shell", ENGLISH, stdin=script)
    unsorted = ["en-07", "en-08", "en-10"]
    in_order = ["en-08", "en-10", "en-07"]
    assert re.findall(r"en-\d+", ran.out) == [*unsorted, *in_order, "en-07", *unsorted]
    assert re.findall(r"en-\d+", (tmp_path / "m.tsv").read_text()) == in_order


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--sort", "lemmma desc"), "did you mean lemma?"),
        (("--sort", ""), "ends too soon"),
        (("--sort", "lemma up"), "unexpected 'up'"),
        (("--sort", "lemma", "--count"), "not for --count or --by"),
    ],
)
def test_mistakes(cli, options, message):
    ran = cli("query", "VERB", EXAMPLES, *options)
    assert ran.status == 2
    assert message in ran.err
