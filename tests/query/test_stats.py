import json
import re

from support import AWKWARD, EXAMPLES, with_heads

import arcwise


def test_figures_worked_by_hand(cli):
    text = with_heads([3, 4, 5, 5, 0], [0, 1]).encode()
    figures = json.loads(cli("stats", "--format", "json", stdin=text).out)
    assert figures["sentence_lengths"] == {"2": 1, "5": 1}
    assert figures["dependency_lengths"] == {"1": 2, "2": 3}
    assert figures["nonprojective_by_relation"] == {"dep": 2}
    assert (figures["gap_degree"], figures["ill_nested"], figures["mean_words"]) == (
        {"0": 1, "1": 1},
        1,
        3.5,
    )


def test_where_and_by():
    groups = arcwise.load(AWKWARD).stats("multiword", where="!PUNCT").groups
    assert [groups["true"][key] for key in ("sentences", "tokens", "words", "longest")] == [
        1,
        1,
        2,
        5,
    ]


def test_shards_change_nothing(cli, request):
    whole = cli("stats", EXAMPLES, "--by", "sent.genre")
    request.getfixturevalue("small_shards")
    assert cli("stats", EXAMPLES, "--by", "sent.genre") == whole


def test_nothing_to_describe(cli):
    assert json.loads(cli("stats", "--format", "json").out)["sentences"] == 0


def test_the_gaelic_treebank(shared):
    bank = arcwise.load((shared / "data" / "ud").glob("gd_arcosg-*"))
    sizes = bank.stats("sent.id~/([a-z]+).*/", where="file~/.*2019.*/").groups
    assert {
        name: [f[k] for k in ("sentences", "mean_words", "longest", "shortest")]
        for name, f in sizes.items()
    } == {
        "f": [397, 17.03, 61, 2],
        "fp": [120, 24.88, 113, 5],
        "ns": [167, 22.20, 52, 7],
        "n": [132, 18.14, 112, 3],
        "pw": [205, 20.40, 59, 3],
    }
    shapes = bank.stats("file~/.*2019.*/").groups.values()
    assert [
        (
            f["nonprojective_arcs"],
            f["nonprojective_sentences"],
            *f["gap_degree"].values(),
            f["ill_nested"],
        )
        for f in shapes
    ] == [
        (439, 341, 4400, 333, 6, 2, 18),
        (246, 164, 857, 153, 10, 1, 13),
    ]


def test_each_length_is_in_the_bin_that_names_it():
    lengths = [1, 5, 6, 10, 11, 100, 101]
    stars = with_heads(*([0] + [1] * (length - 1) for length in lengths))
    sentences, dependencies = (
        dict(line.split()[:2] for line in table.splitlines()[1:])
        for table in repr(arcwise.Treebank.from_text(stars).stats()).split("\n\n")
        if re.match("(sentence|dependency) length", table)
    )
    assert sentences == {"1-5": "2", "6-10": "2", "11-15": "1", "61-100": "1", "101+": "1"}
    assert [dependencies[name] for name in ("1", "5", "6-7", "8-10", "11-20", "21+")] == [
        *("6", "5", "8", "11", "20", "159")
    ]
