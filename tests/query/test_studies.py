"""Shares within rows, rates, intervals, formulas side by side, keyness and charts."""

import json
import math
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import EXAMPLES, conllu

import arcwise
from arcwise import workflows
from arcwise.query.inference import count_interval, share_interval

SVG = "{http://www.w3.org/2000/svg}"


def words(**counts):
    """A sentence of one word for each tag, so many times."""
    return "".join(conllu(f"w/{tag}/0/root") * count for tag, count in counts.items())


@pytest.fixture
def corpus(cli):
    Path("c").mkdir()
    Path("c/a.conllu").write_text(words(VERB=30, NOUN=10, X=60))
    Path("c/b.conllu").write_text(words(VERB=10, NOUN=40, X=150))
    Path("c/none.conllu").write_text(words(X=50))
    return "c"


def by(formula, *keys, **options):
    return arcwise.load("c").query(formula).by(*keys, **options)


# These are from SciPy 1.17: binomtest(count, total).proportion_ci(method="wilson").
@pytest.mark.parametrize(
    ("count", "total", "interval"),
    [
        (81, 263, (0.255289, 0.36621)),
        (15, 148, (0.062386, 0.160487)),
        (0, 20, (0.0, 0.161125)),
        (1, 29, (0.006113, 0.171755)),
        (29, 29, (0.88303, 1.0)),
    ],
)
def test_wilsons_interval(count, total, interval):
    assert share_interval(np.float64(count), total) == pytest.approx(interval, abs=1e-6)


# These are from the same function, with a total of 10¹² and multiplied by that.
@pytest.mark.parametrize(
    ("count", "interval"),
    [(0, (0, 3.84146)), (1, (0.17652, 5.66493)), (250, (220.87151, 282.96995))],
)
def test_the_interval_of_a_count(count, interval):
    assert count_interval(np.float64(count)) == pytest.approx(interval, abs=1e-5)


def test_shares_within_rows(corpus):
    table = by("!X", "treebank,upos", row_shares=True)
    assert table.lines() == [
        "treebank \\ upos  NOUN  share  VERB  share  total",
        "b                  40  80.0%    10  20.0%     50",
        "a                  10  25.0%    30  75.0%     40",
        "total              50  55.6%    40  44.4%     90",
        "counted words; shares are of each row",
    ]
    assert table.to_frame()["share"].to_list() == [0.8, 0.2, 0.75, 0.25]


def test_a_rate_is_of_its_own_group_even_with_no_match(corpus, small_shards):
    table = workflows.frequencies(arcwise.Project.open("c"), "VERB", "treebank", rates=True).value
    assert table.to_frame().rows() == [
        ("a", 30, 0.75, 100, 300.0),
        ("b", 10, 0.25, 200, 50.0),
        ("none", 0, 0.0, 50, 0.0),
    ]
    assert table.lines()[-2].split() == ["total", "40", "100.0%", "350", "114.29"]


@pytest.mark.parametrize(
    ("keys", "sizes"),
    [
        ("upos", {350}),
        ("upos,file", {100, 200, 50}),
        ("v.treebank,upos", {100, 200, 50}),
        ("treebank=a", {100, 250}),
        ("file~/.*(.).conllu/", {100, 200, 50}),
        ("somewhere X", {90, 260}),
        ("treebank + upos", {350}),
        ("sent.length,count(child)", {350}),
    ],
)
def test_which_keys_divide_the_words(corpus, keys, sizes):
    assert set(by("v: !X", keys, rates=True).to_frame()["words"]) == sizes


def test_rates_by_the_comments_of_sentences_and_documents():
    text = f"# newdoc\n# meta::genre = talk\n{words(VERB=1, X=3)}# newdoc\n# topic = sea\n"
    matches = arcwise.Treebank.from_text(text + words(X=1)).query("VERB")
    rates = matches.by("doc.meta::genre", rates=True).to_frame().drop("share")
    assert rates.rows() == [("talk", 1, 4, 250.0), (None, 0, 1, 0.0)]
    rates = matches.by("sent.topic", rates=True).to_frame().drop("share")
    assert rates.rows() == [(None, 1, 4, 250.0), ("sea", 0, 1, 0.0)]


def test_intervals_of_shares_and_rates(corpus):
    table = by("VERB", "treebank", rates=True, intervals=True)
    row = table.to_frame().row(1, named=True)
    assert (row["rate_low"], row["rate_high"]) == pytest.approx((5.43199 * 5, 18.40947 * 5), 1e-5)
    assert " ".join(table.lines()[2].split()) == "b 10 25.0% 14.2–40.2% 200 50.00 27.16–92.05"


def test_a_row_with_no_match_has_no_shares(corpus):
    frame = by("!X", "treebank,upos", rates=True, row_shares=True, intervals=True).to_frame()
    assert frame.row(-1)[:8] == ("none", "NOUN", 0, None, None, None, 50, 0.0)


def test_formulas_side_by_side(corpus):
    table = by("VERB", "treebank", beside=["NOUN", "upos=X & treebank=none"])
    assert table["a", "NOUN"] == 10
    assert table.formula(("a", "NOUN")) == "NOUN & treebank=a"
    assert table.to_frame().columns[:3] == ["treebank", "VERB count", "VERB share"]
    assert sorted(table.to_frame().rows()) == [
        ("a", 30, 0.75, 10, 0.2, 0, 0.0),
        ("b", 10, 0.25, 40, 0.8, 0, 0.0),
        ("none", 0, 0.0, 0, 0.0, 50, 1.0),
    ]
    shares = by("VERB", "treebank", beside="NOUN", row_shares=True).to_frame()
    assert shares.row(0) == ("b", 10, 0.2, 40, 0.8)


def test_formulas_share_one_pass_over_a_pipe(cli):
    text = words(VERB=1, NOUN=3).encode()
    ran = cli("query", "VERB", "--beside", "NOUN", "--beside", "upos=NUON", stdin=text)
    assert [line.split()[:2] for line in ran.out.splitlines()[1:4]] == [
        ["VERB", "1"],
        ["NOUN", "3"],
        ["upos=NUON", "0"],
    ]
    assert "NUON occurs nowhere" in ran.err


def test_rarest_first(corpus):
    assert list(by("*", "upos", rarest_first=True)) == ["VERB", "NOUN", "X"]
    assert list(by("X", "treebank", rarest_first=True)) == ["none", "a", "b"]
    assert list(by("X", "treebank", rarest_first=True, rates=True)) == ["a", "b", "none"]
    assert by("*", "treebank,upos", rarest_first=True).lines()[1].startswith("none")


@pytest.mark.parametrize("ending", ["txt", "csv", "tsv", "json", "jsonl", "html", "svg"])
def test_every_front_end_writes_the_same_table(cli, corpus, ending):
    options = "--row-shares --rates --intervals --rarest-first --beside NOUN"
    cli("query", "VERB", corpus, "--by", "treebank", *options.split(), "-o", f"cli.{ending}")
    script = f"VERB\n.by treebank {options}\n.export shell.{ending} --table"
    assert cli("shell", corpus, stdin=script.encode()).status == 0
    bank = arcwise.load(corpus)
    switches = dict.fromkeys(["row_shares", "rates", "intervals", "rarest_first"], True)
    bank.write_table(bank.query("VERB").by("treebank", beside="NOUN", **switches), f"api.{ending}")
    (text,) = {Path(f"{name}.{ending}").read_text() for name in ("cli", "shell", "api")}
    assert "300.0" in text


@pytest.mark.parametrize("format", ["text", "csv", "json", "html", "svg"])
@pytest.mark.parametrize("keys", ["upos", "treebank,upos", "upos,file,lemma"])
@pytest.mark.parametrize("options", ["--intervals", "--rates --intervals", "--rates --beside ADP"])
def test_a_table_of_nothing(cli, corpus, keys, options, format):
    for source in (corpus, "-"):
        ran = cli("query", "ADJ", source, "--by", keys, *options.split(), "--format", format)
        assert ran.status == 0
        assert "nan" not in ran.out.lower()


def test_a_heading_cannot_run_in_a_spreadsheet(cli, corpus):
    ran = cli("query", "v:*", corpus, "--by", "@v VERB", "--format", "csv")
    assert ran.out.startswith("'@v VERB,count")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--by upos --row-shares", "need two keys"),
        ("--intervals", "needs a key"),
        ("--by upos --rates --sample 3", "not a sample"),
        ("--beside VERB", "same formula twice"),
        ("--rates --count", "not allowed with --count"),
        ("--by upos --show lemma", "not allowed with --show"),
        ("--by upos --format tree", "cannot be tree"),
    ],
)
def test_mistakes(cli, corpus, options, message):
    ran = cli("query", "VERB", corpus, *options.split())
    assert ran.status == 2
    assert message in ran.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (".by upos --rate", "did you mean --rates?"),
        (".by --rates upos", "put the keys first"),
        (".export t.svg --table", "no table yet"),
        (".sample many", "sample's size"),
        (".all maybe", "write .all"),
        (".keyness --by upos", "name the reference"),
        (".keyness c --among verbs", "one of words, matches"),
        (".keyness c --min-count x", "whole number"),
    ],
)
def test_mistakes_in_the_shell(cli, corpus, line, message):
    assert message in cli("shell", corpus, stdin=f"VERB\n{line}".encode()).err


def test_an_option_within_quotes_is_text(cli, corpus):
    assert cli("shell", corpus, stdin=b'VERB\n.by form=" --rates "').status == 0


# The values of G² are from SciPy 1.17's power_divergence and chi2_contingency.
@pytest.mark.parametrize(
    ("among", "relative", "llr"),
    [("words", (300, 50), 29.039228), ("matches", (0.3, 0.05), 34.025723)],
)
def test_keyness(cli, corpus, among, relative, llr):
    command = ["keyness", "*", "c/a.conllu", "--against", "c/b.conllu", "--by", "upos"]
    ran = cli(*command, "--among", among, "--format", "json")
    best = list(json.loads(ran.out)[0].values())
    assert best == ["VERB", 30, relative[0], 10, relative[1], llr, round(math.log2(6), 6)]
    assert ran.err == f"counted words; 100 {among} against 200 in the reference\n"

    expected = cli(*command, "--among", among).out
    script = f"*\n& id=1\n.keyness c/b.conllu --by upos --among {among}"
    assert expected in cli("shell", "c/a.conllu", stdin=script.encode()).out
    table = arcwise.load("c/a.conllu").keyness(arcwise.load("c/b.conllu"), "*", "upos", among=among)
    assert table.lines() == expected.splitlines()


def test_keyness_of_what_one_corpus_lacks(corpus):
    project = arcwise.Project.open("c/none.conllu")
    table = workflows.keyness(project, "c/a.conllu", "*", "upos", sort="log_ratio", min_count=11)
    rows = table.value.to_frame().select("upos", "log_ratio").rows()
    assert rows == [("X", round(math.log2(1 / 0.6), 6)), ("VERB", round(math.log2(0.01 / 0.3), 6))]
    with pytest.raises(arcwise.ArcwiseError, match="corpus has no matches"):
        workflows.keyness(project, "c/a.conllu", "VERB", "lemma", among="matches")


def test_the_reference_is_not_overwritten(cli, corpus):
    Path("r.txt").write_text(words(X=1))
    ran = cli("shell", corpus, stdin=b"X\n.keyness r.txt\n.export! r.txt --table")
    bank = arcwise.load(corpus)
    with pytest.raises(arcwise.ArcwiseError):
        bank.write_table(bank.keyness(arcwise.load("r.txt"), "X"), "r.txt")
    assert (ran.status, Path("r.txt").read_text()) == (2, words(X=1))


def drawn(svg):
    """The widths of the bars, the number of intervals, and the texts."""
    image = ElementTree.fromstring(svg)
    bars = [rect for rect in image.iter(f"{SVG}rect") if rect.get("height") not in ("100%", "11")]
    intervals = [path for path in image.iter(f"{SVG}path") if path.get("class") == "interval"]
    texts = [text.text for text in image.iter(f"{SVG}text")]
    return [int(bar.get("width")) for bar in bars], len(intervals), texts


def test_a_chart_of_one_key(corpus):
    widths, intervals, texts = drawn(by("VERB", "treebank", intervals=True).to_svg())
    assert (widths, intervals) == ([390, 130], 2)
    assert {"VERB by treebank", "75.0% (30)"} < set(texts)


def test_a_chart_of_two_keys_has_shares_by_row(corpus):
    widths, intervals, texts = drawn(by("!X", "treebank,upos").to_svg("Tags"))
    assert (widths, intervals) == ([416, 104, 130, 390], 0)
    assert {"Tags", "NOUN", "b (50)", "80.0%"} < set(texts)
    assert drawn(by("!X", "treebank,upos", intervals=True).to_svg())[1] == 4


def test_a_chart_says_what_it_leaves_out():
    widths, _, texts = drawn(arcwise.load(EXAMPLES).query("*").by("file,upos").to_svg(limit=1))
    assert (len(widths), sum(widths)) == (8, 520)
    assert {"(others)", "counted words; the first 1 of 2 rows"} < set(texts)


def test_markup_in_a_chart_stays_text():
    word = "<script>&\x1b\uffff"
    bank = arcwise.Treebank.from_text(conllu(f"{word}/X/0/root"))
    tables = [bank.query("*").by(keys, rates=True) for keys in ("form", "form,lemma")]
    for table in [*tables, bank.keyness(bank, "*", "form")]:
        assert "<script>&\\x1b\ufffd" in drawn(table.to_svg(word))[2]
        assert "<script>&" not in table.to_html(word)
