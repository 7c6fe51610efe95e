"""`arcwise mwe learn`, `score` and `rank`."""

import json
import math
import re

import pytest
from support import ENGLISH, conllu

import arcwise
from arcwise import (
    Lexicon,
    learn_lexicon,
    rank_expressions,
    score_expressions,
    tag_expressions,
)


def cupt(*sentences):
    """Each sentence is its words, as for `conllu`, and their codes."""
    lines = []
    for words, codes in sentences:
        rows = zip(conllu(words).strip().split("\n"), codes.split(), strict=True)
        lines += [*(f"{row}\t{code}" for row, code in rows), ""]
    return "\n".join([*lines, ""])


def bank(*sentences):
    return arcwise.Treebank.from_text(cupt(*sentences), format="cupt")


def clause(verb, noun, codes):
    return f"{verb}/VERB/0/root sí/PRON/1/nsubj {noun}/NOUN/1/obj", codes


def coded(*sentences):
    return bank(*((" ".join(["w/X/0/root"] * len(c.split())), c) for c in sentences))


TRAINING = [
    clause("déan", "obair", "1:LVC.full * 1"),
    clause("déan", "dearmad", "1:LVC.full * 1"),
    clause("déan", "dearmad", "1:VID * 1"),
    clause("déan", "dearmad", "1:LVC.full * 1"),
    clause("déan", "gearán", "1:LVC.full * 1"),
    clause("ith", "arán", "1:VID * 1"),
    *[clause("ith", "arán", "* * *")] * 4,
    *[clause("déan", "obair", "_ _ _")] * 9,
]


def test_learning_counts_prunes_and_generalises(cli, tmp_path, small_shards):
    (tmp_path / "train.cupt").write_text(cupt(*TRAINING), encoding="utf-8")
    assert cli("mwe", "learn", "train.cupt", "-o", "lexicon.csv").err == "learned 4 entries\n"
    assert Lexicon.read("lexicon.csv").sheet.rows == [
        ["déan dearmad", "LVC.full", "flexible", "", "3", "3"],
        ["déan gearán", "LVC.full", "flexible", "", "1", "1"],
        ["déan obair", "LVC.full", "flexible", "", "1", "1"],
        ["déan {NOUN & deprel=obj}", "LVC.full", "flexible", "mwe_arc", "2", "2"],
    ]
    out = cli("mwe", "learn", "train.cupt", "--no-slots", "--min-precision", "0.2").out
    assert "ith arán\tVID\tflexible\t\t1\t5" in out
    assert "{" not in out


def test_a_learned_lexicon_finds_an_unseen_expression():
    gold = bank(clause("déan", "taighde", "1:LVC.full * 1"), clause("ith", "arán", "* * *"))
    scores = score_expressions(gold, tag_expressions(gold, learn_lexicon(bank(*TRAINING))))
    assert scores.by_category["LVC.full"].expression == scores.overall.expression == (1, 1, 1)


def test_learning_picks_the_flexibility_that_pays():
    data = bank(("ar/ADP/2/case fad/NOUN/0/root", "1:ADV 1"), ("fad/NOUN/0/root ar/ADP/1/x", "* *"))
    assert [entry.flexibility for entry in learn_lexicon(data)] == ["semi-fixed"]


def test_awkward_words_survive_the_file(tmp_path):
    data = bank(('=1+1/X/0/root "/X/1/dep {/X/1/dep \\/X/1/dep', "1:VID 1 1 1"))
    learn_lexicon(data).write(tmp_path / "lexicon.tsv")
    assert "\n\"'=1+1" in (tmp_path / "lexicon.tsv").read_text()
    scores = score_expressions(data, tag_expressions(data, tmp_path / "lexicon.tsv"))
    assert scores.overall.expression.f1 == 100


def test_cross_validation_tests_only_on_unseen_sentences(cli):
    text = cupt(*(clause(verb, verb + "n", "1:VID * 1") for verb in "aabc"))
    err = cli("mwe", "learn", "--from", "cupt", "--folds", 4, stdin=text.encode()).err
    assert "expression F 66.67 (precision 100.00, recall 50.00)" in err


def test_the_irish_corpus_is_learned_well_enough(cli, shared):
    err = cli("mwe", "learn", shared / "data" / "irish-mwe", "--folds", 10).err
    assert float(re.search(r"expression F (\S+)", err)[1]) >= 42


def test_scores_by_hand():
    gold = coded("1:VID 1 1 2:IAV 2", "1:VID 1", "_ _")
    system = coded("1:VID 1 * 2:VID;3:VID 2;3", "* *", "1:VID 1")
    overall, by_category = score_expressions(gold, system)
    assert overall == ((1, 3, 2), (4, 7, 4))
    assert by_category == {"IAV": ((0, 1, 0), (0, 2, 0)), "VID": ((0, 2, 2), (2, 5, 4))}


def test_tokens_are_counted_by_the_best_pairing_and_not_the_greedy_one():
    gold = coded("1:A 1 1 1 1 2:A 2")
    system = coded("1:A 1 2:A 2 2 2 2")
    assert score_expressions(gold, system).overall.token == (4, 7, 7)


def test_the_score_command(cli, tmp_path, small_shards):
    (tmp_path / "gold.cupt").write_text(cupt(*TRAINING), encoding="utf-8")
    (tmp_path / "system.cupt").write_text(cupt(*TRAINING).replace("VID", "IAV"), encoding="utf-8")
    scores = json.loads(cli("mwe", "score", "gold.cupt", "system.cupt", "--format", "json").out)
    assert (scores["token"]["f1"], scores["categories"]["VID"]["expression"]["gold"]) == (100, 2)
    rows = [
        line.split() for line in cli("mwe", "score", "gold.cupt", "system.cupt").out.split("\n")
    ]
    assert rows[1][:4] == ["IAV", "0", "2", "0.00"]
    assert rows[4] == ["all", "6", "6", *["100.00"] * 6]


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        ([clause("a", "b", "1:VID * x")], "system.cupt:3: PARSEME:MWE is 'x'"),
        ([clause("a", "b", "1:VID * 1:IAV")], "system.cupt:3: expression 1 is both VID and IAV"),
        ([clause("a", "c", "* * *")], "gold.cupt:3 has 'b' as word 3, but system.cupt:3 has 'c'"),
        ([clause("a", "b", "* * *")] * 2, "nothing follows gold.cupt:3, but system.cupt:5 has"),
        ([], "but one file is empty"),
    ],
)
def test_bad_annotation_is_refused(cli, tmp_path, sentences, message):
    (tmp_path / "gold.cupt").write_text(cupt(clause("a", "b", "1:VID * 1")), encoding="utf-8")
    (tmp_path / "system.cupt").write_text(cupt(*sentences), encoding="utf-8")
    status, _, err = cli("mwe", "score", "gold.cupt", "system.cupt")
    assert status == 2
    assert message in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["learn", ENGLISH], "there is no PARSEME:MWE column"),
        (["learn", "--from", "cupt"], "no annotated expression"),
        (["learn", ENGLISH, "-o", "x.xlsx"], "written as .tsv or .csv"),
        (["learn", "--min-precision", "40"], "from 0 to 1"),
        (["rank", ENGLISH, "-f", "v: VERB"], "it names 1"),
        (["rank", ENGLISH, "--by", "VERB"], "one attribute"),
        (["rank", ENGLISH, "-r", "irish-mwe", "-f", "light-verbs"], "did you mean light-verb?"),
    ],
)
def test_slips(cli, arguments, message):
    status, _, err = cli("mwe", *arguments)
    assert status == 2
    assert message in err


def chains(**counts):
    sentences = (
        " ".join(f"{word}/X/{head}/dep" for head, word in enumerate(words))
        for words, count in counts.items()
        for _ in range(count)
    )
    return arcwise.Treebank.from_text(conllu(*sentences))


def g_squared(*cells):
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)


def test_pairs_by_hand():
    rows = rank_expressions(chains(ab=6, ac=2, db=1, dc=11), min_count=2).rows()
    llr = round(g_squared((6, 2.8), (2, 5.2), (1, 4.2), (11, 7.8)), 3)
    assert rows == [
        ("a b", 6, round(math.log2(6 / 2.8), 3), llr),
        ("d c", 11, round(math.log2(11 / 7.8), 3), llr),
        ("a c", 2, round(math.log2(2 / 5.2), 3), -llr),
    ]


def test_triples_by_hand():
    formula = "x:* & <child> (y:* & <child> z:*)"
    best = rank_expressions(chains(abc=2, dec=1, abf=1), formula).row(0)
    cells = (2, 4 * 27 / 64), (1, 4 * 9 / 64), (1, 4 * 3 / 64)
    assert best == ("a b c", 2, round(math.log2(32 / 27), 3), round(g_squared(*cells), 3))


def test_every_way_counts_and_a_ranking_is_a_lexicon(cli, tmp_path, small_shards):
    text = conllu("=v/VERB/0/root a/NOUN/1/obj b/NOUN/1/obj") * 20
    arguments = ["-f", "v:* & <obj> n:*", "--sort", "count", "-o", "ranked.tsv"]
    cli("mwe", "rank", *arguments, stdin=text.encode())
    assert "\n'=v b\t20\t0.0\t0.0\n" in (tmp_path / "ranked.tsv").read_text()
    assert [entry.expression for entry in Lexicon.read("ranked.tsv")] == ["=v a", "=v b"]
    assert cli("mwe", "rank").out.split() == ["expression", "count", "pmi", "llr"]


def test_each_irish_pattern_can_be_ranked():
    rules = arcwise.Rules("irish-mwe")
    examples = arcwise.load(rules.checks[0].file.removesuffix("rules") + "conllu")
    ranked = {
        name: rank_expressions(examples, name, rules=rules, min_count=1)["expression"].to_list()
        for name in rules.by_name
    }
    assert len(ranked) == 9
    assert all(ranked.values())
    assert ranked["copular-construction"] == ["is maith le"]
    assert sorted(ranked["light-verb"]) == [
        "cuir cluiche",
        "déan obair",
        "déanta obair",
        "faigh aire",
    ]
