"""Rankings of chosen words, which are scored against the whole corpus, and of optional names."""

import pytest
from support import conllu

import arcwise
from arcwise import rank_expressions

PAIRS = {"give call": 6, "give book": 2, "read call": 1, "read book": 11}
TEXT = "".join(
    conllu("{}/VERB/0/root {}/NOUN/1/obj".format(*pair.split())) * count
    for pair, count in PAIRS.items()
)
RULES = """
let light = lemma in {give, take}
check light-verb "A light verb" never v: light & <obj> o:*
"""


@pytest.mark.parametrize(
    "formula",
    [
        "v: lemma=give & <obj> o:*",
        "v: VERB & lemma=give & <obj> o:*",
        "v:* & <obj> o:* & v.lemma=give",
        "v: form~/gi.*/ & <obj> o:*",
        "v:* & <obj> o:* & lower(v.form)=give",
        "v: (VERB & lemma=give | AUX & lemma=be) & <obj> o:*",
        "v: light & <obj> o:*",
        "light-verb",
    ],
)
def test_chosen_words_score_as_they_do_among_all(formula):
    bank = arcwise.Treebank.from_text(TEXT + conllu("be/AUX/0/root"))
    among_all = rank_expressions(bank, "v:* & <obj> o:*").rows()
    rows = rank_expressions(bank, formula, rules=arcwise.Rules.parse(RULES)).rows()
    assert rows == [row for row in among_all if row[0].startswith("give")]
    assert rows[0] == ("give call", 6, 1.1, 10.016)


def test_a_chosen_dependent(cli, small_shards):
    command = ["mwe", "rank", "-f", "v:* & <obj ; ?(lemma=call)> o:*", "--format", "tsv"]
    assert "give call\t6\t1.1\t10.016\n" in cli(*command, stdin=TEXT.encode()).out
    among_matches = cli(*command, "--against", "matches", stdin=TEXT.encode())
    assert [float(score) for score in among_matches.out.split()[-2:]] == [0, 0]


@pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")
@pytest.mark.parametrize(
    "formula",
    [
        "v: VERB & <obj> o: lemma!=book",
        "v: (lemma=give | AUX) & <obj> o:*",
        "v:* & <obj> o:* & <next> lemma=call",
    ],
)
def test_other_conditions_stay_part_of_the_pattern(formula):
    bank = arcwise.Treebank.from_text(TEXT)
    among_matches = rank_expressions(bank, formula, against="matches")
    assert rank_expressions(bank, formula).rows() == among_matches.rows()


def test_expressions_of_different_lengths_are_not_scored_together():
    formula = "v: VERB & maybe(<compound> p:*) & <obj> o:*"
    with pytest.raises(arcwise.ArcwiseError, match="different lengths"):
        rank_expressions(arcwise.Treebank.from_text(TEXT), formula)
