import json
import random

import pytest
from made_up import bank, changed, language, parsed, tagged
from support import ENGLISH, ROOT, conllu

import arcwise

STORED = ROOT / "tests/data/parser-1.json"


def test_new_sentences_get_their_trees_with_crossing_arcs_too(parser):
    gold = language(40, seed=2)
    assert len(bank(gold).query("nonprojective")) == 10
    assert parsed(tagged(gold), parser) == gold


@pytest.mark.parametrize("head", ["0", "1", "6"])
def test_without_trust_the_trees_of_the_input_are_never_read(parser, head):
    gold = language(12, seed=3)
    assert parsed(changed(gold, head=head, deprel="dep"), parser, trust=0) == gold


def test_with_enough_trust_the_trees_of_the_input_stay(parser):
    given = language(12, seed=3).replace("\t2\tobl", "\t4\tnmod")
    assert parsed(given, parser, trust=100) == given
    assert parsed(given, parser) == language(12, seed=3)


def test_the_trees_of_another_scheme_are_not_trusted(parser):
    gold = language(12, seed=3)
    ours = gold.replace("\t2\tobl", "\t4\tnmod")
    theirs = gold.replace("\t2\tobl", "\t5\tpobj").replace("\t6\tcase", "\t2\tprep")
    theirs = theirs.replace("\tobj", "\tdobj")
    assert parsed(ours + theirs, parser, trust=100) == ours + gold


@pytest.mark.parametrize("length", [1, 2, 11, 250, 1200])
@pytest.mark.parametrize("trust", [0, 100])
def test_any_words_become_one_tree_even_from_roots_and_cycles(parser, length, trust):
    chance = random.Random(length)
    words = ["cat/NOUN", "sees/VERB", "of/ADP", "new/INTJ"]
    heads = [chance.choice([0, chance.randint(1, length)]) for _ in range(length)]
    text = conllu(" ".join(f"{chance.choice(words)}/{head}/obl" for head in heads))
    trees = bank(parsed(text, parser, trust=trust))
    assert len(trees.query("root")) == 1
    assert len(trees.query("<head*> root")) == length


def test_only_heads_and_relations_change():
    text = ENGLISH.read_text(encoding="utf-8")
    result = parsed(text, STORED, trust=0)
    assert result != text

    def other_columns(text):
        rows = (line.split("\t") for line in text.split("\n"))
        return [cells[:6] + cells[9:] for cells in rows]

    assert other_columns(result) == other_columns(text)


def test_training_is_deterministic_and_the_file_holds_all_of_it(parser, tmp_path):
    again = arcwise.train_parser(bank(language(1000, seed=1)))
    assert again.to_bytes() == parser.to_bytes()
    parser.save(tmp_path / "parser.json")
    assert arcwise.Parser.load(tmp_path / "parser.json").to_bytes() == parser.to_bytes()


def test_a_stored_parser_of_version_1_parses_as_it_did():
    text = ENGLISH.read_text(encoding="utf-8")
    trees = bank(parsed(text, STORED, trust=0))
    heads = " ".join(str(word.head) for sentence in list(trees)[5:] for word in sentence.words)
    assert heads.startswith(
        "4 3 4 0 4 5 8 4 4 2 4 4 0 7 7 4 9 4 4 2 0 5 5 2 7 2 9 2 2 8 3 1 5 8 7 8 0"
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
        {"stages": [{"method": "guess"}]},
        {"stages": [{"method": "bayes", "tags": ["X"], "counts": [[1, -1]], "guide": [0, 0]}]},
        {"guide_labeller": None},
        {"formulas": ["VERB &"]},
        {"crossing_share": "some"},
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
        arcwise.train_parser(bank(tagged(language(3, seed=1))))


def test_a_new_orphan_stays_out_of_the_enhanced_graph():
    model = arcwise.train_parser(bank(language(200, seed=1).replace("\tobj", "\torphan")))
    given = language(1, seed=2).replace("\tobj\t_", "\tobj\t2:obj")
    assert "\t2\torphan\t2:dep\t" in parsed(given, model, trust=0)


def test_a_file_with_no_place_for_trees_is_told_how_to_get_one(cli, tmp_path):
    (tmp_path / "a.conllup").write_text("# global.columns = ID FORM UPOS\n1\tcat\tNOUN\n\n")
    ran = cli("parse", "apply", "a.conllup", "--model", STORED)
    assert ran.status == 2
    assert "a.conllup: there is no column HEAD" in ran.err
    assert "convert" in ran.err
