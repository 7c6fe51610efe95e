"""Arguments of the wrong kind or of an absurd size."""

import pytest
from support import ENGLISH, conllu

import arcwise

HUGE = "9" * 30


@pytest.mark.parametrize("text", [None, b"1\tYes", ENGLISH, ["1\tYes"]])
def test_from_text_takes_only_a_string(text):
    with pytest.raises(arcwise.ArcwiseError, match=f"takes a string, not {type(text).__name__}"):
        arcwise.Treebank.from_text(text)


@pytest.mark.parametrize("option", ["--limit", "--sample", "--seed", "--context", "--jobs"])
@pytest.mark.parametrize("kind", ["tsv", "html"])
def test_a_huge_option_is_as_good_as_a_large_one(cli, option, kind):
    query = ["query", "*", ENGLISH, "--by", "upos", "--format", kind]
    assert cli(*query, option, HUGE) == cli(*query)


def test_too_many_bootstrap_samples(cli):
    ran = cli("score", ENGLISH, ENGLISH, ENGLISH, "--samples", HUGE)
    assert (ran.status, ran.err) == (2, "error: the bootstrap takes 1 to 1,000,000 samples\n")


def test_a_tokenlist_keeps_an_equals_sign_within_a_value():
    text = conllu("a/X/0/root").replace("_\n", "MSeg=a=b\n")
    assert arcwise.Treebank.from_text(text)[0].to_tokenlist()[0]["misc"] == {"MSeg": "a=b"}
