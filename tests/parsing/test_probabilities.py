import json

import polars as pl
import pytest
from made_up import ambiguous, bank, changed, language, parsed, tagged

import arcwise

GOLD = ambiguous(60, seed=2)
WORDS = bank(tagged(GOLD))
pytestmark = pytest.mark.filterwarnings("ignore:.*occurs nowhere")


@pytest.fixture
def query(cli, unsure, tmp_path):
    (tmp_path / "words.conllu").write_text(tagged(GOLD))
    unsure.save("parser.json")
    return lambda formula, *options: cli(
        "query", formula, "words.conllu", "--model", "parser.json", *options
    )


def test_what_goes_either_way_in_the_language_is_likely_but_not_sure(unsure):
    possible = arcwise.probabilities(WORDS, "VERB & <obl>", unsure)
    assert possible["word"].to_list() == [2] * 60
    assert 0.6 < possible["probability"].mean() < 0.9


def test_the_expected_count_sees_what_the_best_parse_never_has(unsure):
    formula = "deprel=nmod"
    assert not len(arcwise.parse(WORDS, unsure).query(formula))
    (row,) = arcwise.expected_counts(WORDS, formula, unsure).to_frame().to_dicts()
    assert row["count"] == pytest.approx(
        arcwise.probabilities(WORDS, formula, unsure)["probability"].sum()
    )
    right = len(bank(GOLD).query(formula))
    # The best parse misses by all of them.
    assert abs(row["count"] - right) < right * 0.8
    assert row["count_low"] <= right <= row["count_high"]


def test_every_world_is_one_tree(unsure):
    junk = bank(changed(language(30, seed=3), upos="NOUN", head="_", deprel="_"))
    roots = arcwise.expected_counts(junk, "root", unsure).to_frame()
    assert roots.select("count", "count_low", "count_high").row(0) == (30, 30, 30)
    assert arcwise.expected_counts(junk, "<head*> root", unsure).total == 180


def test_probability_is_a_number_in_a_formula(unsure):
    table = arcwise.probabilities(
        WORDS, "<obl>", unsure, "probability(<obl>)", "probability(!<obl>)"
    )
    assert table["probability"].to_list() == table["probability(<obl>)"].to_list()
    assert (table["probability"] + table["probability(!<obl>)"]).to_list() == pytest.approx(
        [1] * len(table)
    )
    median = table.filter(pl.col("word") == 2)["probability"].median()
    surer = arcwise.probabilities(WORDS, f"probability(<obl>) > {median}", unsure)
    assert surer["line"].to_list() == table.filter(pl.col("probability") > median)["line"].to_list()
    assert set(surer["probability"]) == {1}


def test_a_name_stands_for_the_same_word_in_every_world(unsure):
    table = arcwise.probabilities(
        WORDS, "id=6 & <head> h:*", unsure, "probability(<head> h)", every_way=True
    )
    assert table["probability"].to_list() == table["probability(<head> h)"].to_list()
    assert {2, 4} <= set(table["h.id"])
    assert table.group_by("line").agg(pl.sum("probability"))[
        "probability"
    ].to_list() == pytest.approx([1] * 60)


def test_named_words_and_keys_are_the_commonest(unsure):
    table = arcwise.probabilities(WORDS, "id=6 & <head> h:*", unsure, "deprel")
    assert set(table.select("h.form", "deprel", "probability").rows()) == {("sees", "obl", 1)}
    # The best tree has no such arc, so these values cannot come from there.
    table = arcwise.probabilities(WORDS, "id=6 & head=4", unsure, "deprel", "head.form")
    assert set(table.select("deprel", "head.form").rows()) == {("nmod", "dog")}


def test_a_named_arc_keeps_its_label(unsure):
    formula = "d: id=6 & <head> h: id=4 & e: arc(h, d)"
    assert set(arcwise.probabilities(WORDS, formula, unsure, "e.label")["e.label"]) == {"nmod"}
    with pytest.raises(arcwise.FormulaError, match="an arc belongs to one tree"):
        arcwise.probabilities(WORDS, formula, unsure, "probability(e.label=nmod)")


def test_neither_shards_nor_the_trees_of_the_input_count(query, unsure, small_shards):
    rows = json.loads(query("<obl>", "--format", "json").out)
    expected = arcwise.probabilities(bank(GOLD), "<obl>", unsure).drop("file")
    assert pl.DataFrame(rows).drop("file").equals(expected)


def test_matches_can_be_sorted_limited_and_sampled(query, small_shards):
    def probabilities(*options):
        rows = json.loads(query("<obl>", "--format", "json", *options).out)
        return {row["line"]: row["probability"] for row in rows}

    every = probabilities()
    surest = probabilities("--sort", "probability desc", "--limit", 5)
    assert list(surest.values()) == sorted(every.values(), reverse=True)[:5]
    assert list(probabilities("--limit", 3).items()) == list(every.items())[:3]
    assert probabilities("--sample", 7).items() < every.items()


def test_sentences_are_written_and_drawn_with_their_best_trees(query, unsure):
    assert query("root", "--format", "conllu").out == parsed(tagged(GOLD), unsure)
    assert "probability=" in query("<obl>", "--format", "tree", "--limit", 1).out


def test_a_table_adds_up_and_has_intervals(query):
    options = "--by", "deprel,head.upos", "--rates", "--intervals", "--format", "json"
    table = pl.DataFrame(json.loads(query("id=6", *options).out))
    assert table["count"].sum() == pytest.approx(60)
    assert table.select("deprel", "head.upos").rows()[:2] == [("obl", "VERB"), ("nmod", "NOUN")]
    assert set(table["words"]) == {360}
    for figure in ("count", "share", "rate"):
        low, value, high = table.select(f"{figure}_low", figure, f"{figure}_high").row(0)
        assert low < value < high
    count, low, high = table.select("count", "count_low", "count_high").row(0)
    assert (
        query("id=6 & deprel=obl & <head> VERB", "--count").out
        == f"{count:.1f} (95% interval {low}–{high})\n"
    )


@pytest.mark.parametrize("format", ["text", "html", "svg"])
def test_a_table_has_every_format(query, format):
    for options in (["--by", "deprel,head.upos"], ["--by", "deprel", "--beside", "id=5"]):
        ran = query("id=6", *options, "--format", format)
        assert "nmod" in ran.out
        assert "expected over 100 parses" in ran.out


def test_a_formula_with_no_match_has_a_count_of_0_and_a_misspelling_a_warning(query):
    ran = query("<nsbuj>", "--count")
    assert ran.out == "0.0 (95% interval 0–0)\n"
    assert "did you mean nsubj?" in ran.err
    assert query("<nsubj>", "--count").err == query("<nmod>").err == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["<E:nsubj>"], "only basic trees"),
        (["root", "--show", "deps"], "only basic trees"),
        (["root", "--by", "deps"], "only basic trees"),
        (["root", "--empty-nodes"], "no empty nodes"),
        (["root", "--count", "--sample", "3"], "leave out --sample"),
        (["root", "--by", "upos", "--pick", "VERB"], "--pick does not go"),
        (["root", "--worlds", "5000"], "from 2 to 1,000"),
    ],
)
def test_what_a_parser_cannot_say_is_refused(query, arguments, cause):
    ran = query(*arguments)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_probability_needs_a_model():
    with pytest.raises(arcwise.ArcwiseError, match="needs a parser's trees"):
        bank(GOLD).query("probability(<obj>) > 0.5")


def test_confidence_marks_the_doubtful_arcs_and_changes_nothing_else(unsure):
    words = tagged(GOLD).replace("\t_\n", "\tA=b\n")
    marked = arcwise.parse(bank(words), unsure, confidence=True)
    assert {match.word_id for match in marked.query("misc.ArcConfidence < 0.9")} == {6}
    assert len(marked.query("misc.ArcConfidence > 0.4")) == 360
    unmarked = marked.repair(
        arcwise.Rules.parse('repair r "R" when misc.ArcConfidence=* do unset misc.ArcConfidence')
    )
    assert unmarked.to_conllu() == parsed(words, unsure)
    assert arcwise.parse(marked, unsure, trust=0, confidence=True).to_conllu() == marked.to_conllu()


def test_a_share_of_nothing_is_no_share_of_0(unsure):
    table = arcwise.expected_counts(WORDS, "head=4 & deprel=nmod", unsure, "upos", intervals=True)
    assert table.to_frame().select("count_low", "share_low", "share_high").row(0) == (0, 1, 1)


def test_confidence_is_what_a_query_says_of_the_same_arc(unsure):
    marked = arcwise.parse(WORDS, unsure, confidence=True).query("id=6")
    possible = arcwise.probabilities(WORDS, "id=6 & head=2 & deprel=obl", unsure)
    confidence = marked.to_frame("misc.ArcConfidence")["misc.ArcConfidence"].cast(float)
    assert confidence.to_list() == possible["probability"].to_list()


def test_an_arc_that_changes_loses_its_confidence(unsure):
    marked = arcwise.parse(bank(GOLD), unsure, trust=100, confidence=True)
    again = arcwise.parse(marked, unsure, trust=0)
    unmarked = [match.sentence.number for match in again.query("!misc.ArcConfidence=*")]
    assert unmarked == [match.sentence.number for match in bank(GOLD).query("deprel=nmod")]
