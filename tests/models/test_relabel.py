import json
import re

import numpy as np
import pytest
from support import AWKWARD, ENGLISH, ROOT, conllu, with_heads

import arcwise
from arcwise import Labeller, relabel, train_labeller
from arcwise.models import mira
from arcwise.models.features import Features
from arcwise.models.integer_keys import shuffled, text_hashes
from arcwise.models.templates import (
    DEFAULT_TEMPLATES,
    feature_query,
    parse_templates,
    read_templates,
)
from arcwise.treebank.running.execution import no_progress

bank = arcwise.Treebank.from_text
VERSION_1 = ROOT / "tests" / "data" / "labeller-1.json"
# What that model was trained on, twice over.
TRAINING = conllu(
    "the/DET/2/det dog/NOUN/3/nsubj saw/VERB/0/root a/DET/5/det cat/NOUN/3/obj",
    "she/PRON/2/nsubj sat/VERB/0/root on/ADP/4/case mats/NOUN/2/obl",
    "his/PRON/2/nmod:poss dog/NOUN/0/root on/ADP/4/case mats/NOUN/2/nmod",
)
PAPER = """form FORM coarse_tag COARSE_TAG lemma LEMMA p.coarse_tag P.COARSE_TAG f.coarse_tag
    F.COARSE_TAG b.coarse_tag LABEL l.label r.coarse_tag G.coarse_tag G.label G.attdir childno
    CHILDNO isfirstchild islastchild"""


def unlabelled(text):
    return re.sub(r"(?m)^(\d+\t(?:[^\t]*\t){6})[^\t]*", r"\1_", text)


def labels(text):
    return re.findall(r"(?m)^\d+\t(?:[^\t]*\t){6}([^\t]*)", text)


def trained_with(tmp_path, templates, text, **options):
    (tmp_path / "t").write_text(templates)
    return train_labeller(bank(text * 4), templates=tmp_path / "t", **options)


def test_a_version_1_model_opens_and_labels():
    assert relabel(bank(unlabelled(TRAINING)), VERSION_1).to_conllu() == TRAINING


def test_a_version_1_model_finds_its_features():
    """Hashes that drifted would leave some of the stored features unreachable."""
    old = Labeller.load(VERSION_1)
    (shard,) = bank(TRAINING).project.corpus.shards
    features = Features(shard, [*map(feature_query, old.formulas)])
    features.labels[:-1] = text_hashes(labels(TRAINING))
    templates = parse_templates(old.templates, len(old.formulas))
    found = {key for t in templates for _, keys in features.all_keys(t) for key in keys.tolist()}
    assert len(old.keys) > 100
    assert set(old.keys.tolist()) <= found


def test_the_default_templates_use_the_papers_functions():
    assert len(PAPER.split()) == 21
    assert set(PAPER.split()) <= set(" ".join(read_templates(DEFAULT_TEMPLATES)).split())


def test_commands_are_deterministic(cli, tmp_path, small_shards):
    for name in ("a.json", "b.json"):
        assert cli("relabel", "train", ENGLISH, ENGLISH, "-o", name).status == 0
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    bare = unlabelled(ENGLISH.read_text(encoding="utf-8"))
    (tmp_path / "bare").write_text(bare, encoding="utf-8")
    piped = cli("relabel", "apply", "--model", "a.json", stdin=bare.encode()).out
    assert unlabelled(piped) == bare
    assert arcwise.load(ENGLISH).score(bank(piped))["LAS"] > 90
    assert cli("relabel", "apply", "bare", "--model", "a.json", "--in-place").status == 0
    assert (tmp_path / "bare").read_text(encoding="utf-8") == piped


def test_given_labels_are_evidence():
    given = bank(TRAINING.replace("\tobj", "\tobl").replace("\tcase", "\tunheard"))
    assert relabel(given, VERSION_1, trust=0).to_conllu() == TRAINING
    assert relabel(given, VERSION_1, trust=99).to_conllu() == TRAINING.replace("\tobj", "\tobl")
    with pytest.raises(arcwise.ArcwiseError, match="trust"):
        relabel(given, VERSION_1, trust=-1)


@pytest.mark.parametrize(
    ("template", "sentence"),
    [
        ("l.label", "w/X/0/root w/X/1/a w/X/1/b w/X/1/c w/X/1/d"),
        ("LABEL", "w/X/2/d w/X/3/c w/X/4/b w/X/5/a w/X/0/root"),
        ("G.label LABEL", "w/X/0/root w/X/1/a w/X/2/a w/X/3/b w/X/4/c"),
        ("b.upos", "w/X/3/a w/Y/3/b w/X/0/root"),
        ("c.form", "w/X/0/root w/X/1/a x/X/2/c w/X/1/b y/X/4/c"),
        ("isfirstchild islastchild", "w/X/0/root w/X/1/a w/X/1/b w/X/1/c"),
        ("G.attdir", "w/X/3/a w/X/0/root w/X/2/c w/X/3/b"),
        ("CHILDNO", "w/X/0/root w/X/1/a w/X/2/b w/X/2/b"),
    ],
)
def test_one_function_tells_the_words_apart(tmp_path, template, sentence):
    text = conllu(sentence)
    model = trained_with(tmp_path, f"{template}\nupos", text, epochs=30)
    assert relabel(bank(unlabelled(text)), model).to_conllu() == text


def test_formulas_are_features(tmp_path):
    text = conllu("w/X/0/root/Number=Sing w/X/1/a/Number=Sing w/X/1/b/Number=Plur")
    bare = bank(unlabelled(text))
    assert relabel(bare, trained_with(tmp_path, "upos\nformula", text)).to_conllu() != text
    model = trained_with(tmp_path, "upos\nformula", text, features=["Number = head.Number"])
    model.save(tmp_path / "m.json")
    assert relabel(bare, tmp_path / "m.json").to_conllu() == text


@pytest.mark.parametrize("formula", ["deprel=obj", "<nsubj>", "<E:child>", "head.deprel~/n.*/"])
def test_a_formula_cannot_read_the_answers(cli, tmp_path, formula):
    ran = cli("relabel", "train", ENGLISH, "--feature", formula, "-o", "m")
    assert "cannot read relations" in ran.err
    assert list(tmp_path.iterdir()) == []


def test_heads_stay_in_broken_trees():
    text = with_heads([2, 1, 2], [0, 0], ["_", 0], [0, *range(1, 300)])
    result = relabel(bank(text), VERSION_1).to_conllu()
    assert unlabelled(result) == unlabelled(text)
    assert labels(result)[3:7] == ["root", "root", "dep", "root"]


def test_awkward_bytes_stay(cli):
    text = AWKWARD.read_bytes().decode()
    model = train_labeller(arcwise.load(AWKWARD))
    assert relabel(arcwise.load(AWKWARD), model, trust=99).to_conllu() == text
    assert cli("relabel", "apply", "--model", VERSION_1, stdin=b"")[:2] == (0, "")


@pytest.mark.parametrize("line", ["colour", "r.label", "label", "b.upos c.upos", "l.c.upos"])
def test_bad_templates(cli, tmp_path, line):
    (tmp_path / "t").write_text(f"upos\n{line}\n")
    assert (
        cli("relabel", "train", ENGLISH, "--templates", "t", "-o", "m").err[:12] == "error: t:2: "
    )


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 2},
        {"format": "other"},
        {"labels": ["a"]},
        {"labels": None},
        {"keys": "AAAA"},
        {"templates": ["colour"]},
        {"formulas": ["("]},
        {"allowed": 1},
    ],
)
def test_damaged_models(cli, tmp_path, damage):
    (tmp_path / "m").write_text(json.dumps(json.loads(VERSION_1.read_text()) | damage))
    ran = cli("relabel", "apply", ENGLISH, "--model", "m")
    assert (ran.status, ran.out, ran.err[:10]) == (2, "", "error: m: ")


def test_nothing_to_train_on(cli):
    ran = cli("relabel", "train", "-", "-o", "m", stdin=unlabelled(TRAINING).encode())
    assert "no word with a head and a relation" in ran.err


def test_a_real_parser_gains(shared):
    model = train_labeller(arcwise.load(shared / "data/ud/gd_arcosg-train.conllu"))
    gold = arcwise.load(shared / "data/ud/gd_arcosg-dev.conllu")
    parsed = arcwise.load(shared / "data/parsed/gd-dev.projective.conllu")
    before, after = gold.score(parsed), gold.score(relabel(parsed, model))
    assert after["UAS"] == before["UAS"]
    assert after["LAS"] > before["LAS"] + 0.5


def test_the_weights_are_the_mean_over_all_steps():
    """Training takes two steps. Feature 2 gets its weight in the second, so the mean has half."""
    features = np.ones((64, 1), int)
    in_second_step = shuffled(64, seed=0)[-1]
    features[in_second_step] = 2
    gold = np.zeros(64, int)
    allowed = np.ones((64, 2), bool)
    weights = mira._averaged_weights(features, gold, allowed, 1, no_progress)
    assert weights[1].tolist() == [0.5, -0.5]
    assert weights[2].tolist() == [0.25, -0.25]
