import json
import random

import pytest
from support import ENGLISH, ROOT, conllu

import arcwise

STORED = ROOT / "tests/data/parser-1.json"


def clause(chance, *, crossing=False):
    """A made-up language, in which the preposition tells what its phrase belongs to."""
    subject, thing, other = (chance.choice(["cat", "dog", "boat", "hill", "net"]) for _ in range(3))
    verb = chance.choice(["sees", "finds", "mends"])
    marker = chance.choice(["of", "on"])
    arc = "4/nmod" if marker == "of" else "2/obl"
    if crossing:
        marker, arc = "with", "1/nmod"
    return (
        f"{subject}/NOUN/2/nsubj {verb}/VERB/0/root the/DET/4/det {thing}/NOUN/2/obj "
        f"{marker}/ADP/6/case {other}/NOUN/{arc}"
    )


def language(count, seed):
    chance = random.Random(seed)
    return conllu(*(clause(chance, crossing=number % 4 == 0) for number in range(count)))


def changed(text, **columns):
    """The text with one value in each of these columns."""
    places = {"lemma": 2, "upos": 3, "xpos": 4, "head": 6, "deprel": 7}
    lines = [line.split("\t") for line in text.split("\n")]
    for cells in lines:
        for column, value in columns.items():
            if cells[0].isdigit():
                cells[places[column]] = value
    return "\n".join(map("\t".join, lines))


def parsed(text, model, **options):
    return arcwise.parse(arcwise.Treebank.from_text(text), model, **options).to_conllu()


def tagged(text):
    return changed(text, head="_", deprel="_")


@pytest.fixture(scope="module")
def parser():
    return arcwise.train_parser(arcwise.Treebank.from_text(language(1000, seed=1)))


def test_new_sentences_get_their_trees_with_crossing_arcs_too(parser):
    gold = language(40, seed=2)
    assert len(arcwise.Treebank.from_text(gold).query("nonprojective")) == 10
    assert parsed(tagged(gold), parser) == gold


def test_the_plain_method_learns_them_too():
    model = arcwise.train_parser(arcwise.Treebank.from_text(language(1000, seed=1)), method="mst")
    gold = language(40, seed=2)
    assert parsed(tagged(gold), model) == gold


@pytest.mark.parametrize("head", ["0", "1", "6"])
def test_without_trust_the_trees_of_the_input_are_never_read(parser, head):
    gold = language(12, seed=3)
    assert parsed(changed(gold, head=head, deprel="dep"), parser, trust=0) == gold


def test_with_enough_trust_the_trees_of_the_input_stay(parser):
    given = language(12, seed=3).replace("\t2\tobl", "\t4\tnmod")
    assert parsed(given, parser, trust=100) == given
    assert parsed(given, parser) == language(12, seed=3)


@pytest.mark.parametrize("length", [1, 2, 11, 250, 1200])
@pytest.mark.parametrize("trust", [0, 100])
def test_any_words_become_one_tree_even_from_roots_and_cycles(parser, length, trust):
    chance = random.Random(length)
    words = ["cat/NOUN", "sees/VERB", "of/ADP", "new/INTJ"]
    heads = [chance.choice([0, chance.randint(1, length)]) for _ in range(length)]
    text = conllu(" ".join(f"{chance.choice(words)}/{head}/dep" for head in heads))
    bank = arcwise.Treebank.from_text(parsed(text, parser, trust=trust))
    assert len(bank.query("root")) == 1
    assert len(bank.query("<head*> root")) == length


def test_only_heads_and_relations_change():
    text = ENGLISH.read_text(encoding="utf-8")
    result = parsed(text, STORED, trust=0)
    assert result != text

    def other_columns(text):
        rows = (line.split("\t") for line in text.split("\n"))
        return [cells[:6] + cells[9:] for cells in rows]

    assert other_columns(result) == other_columns(text)


def test_training_is_deterministic_and_the_file_holds_all_of_it(parser, tmp_path):
    again = arcwise.train_parser(arcwise.Treebank.from_text(language(1000, seed=1)))
    assert again.to_bytes() == parser.to_bytes()
    parser.save(tmp_path / "parser.json")
    assert arcwise.Parser.load(tmp_path / "parser.json").to_bytes() == parser.to_bytes()


def test_a_stored_parser_of_version_1_parses_as_it_did():
    text = ENGLISH.read_text(encoding="utf-8")
    bank = arcwise.Treebank.from_text(parsed(text, STORED, trust=0))
    heads = " ".join(str(word.head) for sentence in bank for word in sentence.words)
    assert heads.startswith(
        "2 3 0 5 3 7 3 3 2 0 4 2 6 2 2 2 0 6 6 6 2 2 2 3 0 3 8 8 8 2 3 2 0 2 5 2"
    )


def test_shards_do_not_change_the_result(parser, cli, tmp_path, small_shards):
    gold = language(200, seed=4)
    (tmp_path / "tagged.conllu").write_text(tagged(gold))
    parser.save("parser.json")
    assert cli("parse", "apply", "tagged.conllu", "--model", "parser.json").out == gold


def test_the_command_trains_what_python_does(cli, tmp_path):
    assert cli("parse", "train", ENGLISH, "--method", "mst", "-o", "parser.json").status == 0
    model = arcwise.train_parser(arcwise.load(ENGLISH), method="mst")
    assert (tmp_path / "parser.json").read_bytes() == model.to_bytes()


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"lemma": "_"}, "have no LEMMA"),
        ({"upos": "_"}, "have no UPOS"),
        ({"upos": "NN"}, "another tag set"),
    ],
)
def test_input_that_is_tagged_otherwise_is_refused(parser, cli, tmp_path, columns, cause):
    (tmp_path / "a.conllu").write_text(language(10, seed=5))
    (tmp_path / "b.conllu").write_text(changed(language(10, seed=5), **columns))
    parser.save("parser.json")
    ran = cli("parse", "apply", "a.conllu", "b.conllu", "--model", "parser.json", "-o", "o.conllu")
    assert ran.status == 2
    assert ran.err.startswith("error: b.conllu: ")
    assert cause in ran.err
    assert not (tmp_path / "o.conllu").exists()


@pytest.mark.parametrize(
    "damage",
    [
        {"stages": []},
        {"columns": ["colour"]},
        {"tags": 3},
        {"labeller": {}},
        {"pruner": {"templates": ["colour"], "weights": ""}},
        {"pruner": {"templates": ["upos"], "weights": "eJwDAAAAAAE="}},
    ],
)
def test_a_damaged_model_is_named(tmp_path, damage):
    path = tmp_path / "parser.json"
    path.write_text(json.dumps(json.loads(STORED.read_text()) | damage))
    with pytest.raises(arcwise.ReadError, match=r"parser\.json: the model is damaged"):
        arcwise.Parser.load(path)


def test_there_is_nothing_to_learn_from_words_without_trees():
    with pytest.raises(arcwise.ArcwiseError, match="no word with a head"):
        arcwise.train_parser(arcwise.Treebank.from_text(tagged(language(3, seed=1))))
