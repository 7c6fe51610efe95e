import conllu
import networkx as nx
import pytest
from support import AWKWARD, ENGLISH, EXAMPLES, with_heads

import arcwise


@pytest.fixture
def bank(small_shards):
    return arcwise.load(EXAMPLES)


def test_match(bank):
    match = bank.query("lemma=glac & <nsubj> s:*")[0]
    assert (match.sent_id, match.word_id, match.word.form, match.word.head) == (
        "gd-03",
        6,
        "ghlac",
        4,
    )
    assert (match.named["s"].lemma, match.named["s"]["Case"], match.word["Case"]) == (
        "Màiri",
        "Nom",
        None,
    )
    assert match.sentence.text == "Reic e an t-iasg a ghlac Màiri."


def test_matches_are_a_sequence(bank):
    matches = bank.query("NOUN")
    places = [(m.file, m.line) for m in matches]
    assert len(places) == len(matches) == len(matches.to_frame())
    assert [(m.file, m.line) for m in matches[3:40:4]] == places[3:40:4]
    assert matches[-1].line == places[-1][1]
    assert len(matches.sample(5, seed=0)) == 5
    with pytest.raises(IndexError):
        matches[len(places)]


def test_by(bank):
    matches = bank.query("VERB & <obj> o:* & <nsubj> s:* & o.id < s.id")
    assert dict(matches.by("o.Number")) == {None: 4, "Sing": 1}
    assert matches.by("lemma", "s.upos")["ceannaich", "PRON"] == 2


def test_sentences(bank):
    assert [sentence.id for sentence in bank][-1] == bank[-1].id == bank["gd-08"].id == "gd-08"
    with pytest.raises(KeyError):
        bank["absent"]


def test_tokenlists_both_ways():
    text = ENGLISH.read_text(encoding="utf-8")
    assert list(arcwise.load(ENGLISH).to_tokenlists()) == conllu.parse(text)
    assert (
        "".join(s.to_conllu() for s in arcwise.Treebank.from_tokenlists(conllu.parse(text))) == text
    )


def test_tokenlists_with_few_columns():
    sentence = conllu.TokenList([{"form": "Hi", "id": 1, "head": 0, "role": "A"}])
    assert len(arcwise.Treebank.from_tokenlists([sentence]).query("root & form=Hi & role=A")) == 1


def test_networkx():
    sentence = arcwise.load(AWKWARD)["awkward-2"]
    tree, graph = sentence.to_networkx(), sentence.to_networkx(enhanced=True)
    assert nx.is_arborescence(tree)
    assert (tree.nodes[4]["lemma"], tree.edges[5, 4]) == ("not", {"deprel": "advmod"})
    assert list(graph.out_edges("0.1", data="deprel")) == [
        ("0.1", 1, "obj"),
        ("0.1", 5, "parataxis"),
    ]


def test_read_error_has_its_place():
    with pytest.raises(arcwise.ReadError) as caught:
        arcwise.Treebank.from_text("# a\nbad\n")
    assert (caught.value.file, caught.value.line) == ("<text>", 2)
    with pytest.warns(arcwise.ArcwiseWarning, match="skipped 1 malformed sentence"):
        assert len(arcwise.Treebank.from_text("bad\n\n" + with_heads([0]), skip_bad=True)) == 1
    with pytest.raises(arcwise.ArcwiseError, match="no other is left"):
        arcwise.Treebank.from_text("bad\n", skip_bad=True)


def test_equality_and_membership(bank):
    matches = bank.query("VERB & <nsubj> s:*")
    assert matches.index(matches[1]) == 1
    assert (bank[0] in bank, "en-01" in bank, "absent" in bank) == (True, True, False)


def test_attributes_of_a_word_are_those_of_formulas(bank):
    word = bank["en-01"].words[0]
    assert (word["head.lemma"], word["prev.form"], word["depth"]) == ("ferry", None, "2")
    with pytest.raises(arcwise.FormulaError, match="did you mean lemma"):
        word["lema"]
