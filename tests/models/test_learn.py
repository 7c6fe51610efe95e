import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ENGLISH, GAELIC, conllu

import arcwise
from arcwise import learn
from arcwise.compare.alignment import align
from arcwise.compare.gold_arcs import GoldArcs
from arcwise.compare.words import Words
from arcwise.models.rule_learning.moves import effects_of, moves
from arcwise.models.rule_learning.scored_parse import ScoredParse

bank = arcwise.Treebank.from_text

# For each habit of a parser: sentences as they should be and as it parses them.
HABITS = {
    "relabel": [
        ("v/VERB/0/root n/NOUN/1/obj m/NOUN/2/nmod:of", "v/VERB/0/root n/NOUN/1/obj m/NOUN/2/obl"),
        ("v/VERB/0/root m/NOUN/1/obl",) * 2,
    ],
    "grandparent": [
        ("v/VERB/0/root n/NOUN/1/obj a/ADV/1/advmod", "v/VERB/0/root n/NOUN/1/obj a/ADV/2/advmod"),
        ("v/VERB/0/root j/ADJ/1/xcomp a/ADV/2/advmod",) * 2,
    ],
    "forwards": [
        (
            f"n/NOUN/0/root c/CCONJ/{2 + len(between) + 1}/cc {' '.join(between)} m/NOUN/1/conj",
            f"n/NOUN/0/root c/CCONJ/1/cc {' '.join(between)} m/NOUN/1/conj",
        )
        for between in ([], ["x/X/1/dep"], ["x/X/1/dep", "x/X/1/dep"])
    ],
    "promote": [
        (
            "v/VERB/0/root p/ADP/3/case n/NOUN/1/obl",
            "v/VERB/0/root p/ADP/1/obl n/NOUN/2/pobj",
        )
    ],
    "promote with dependents": [
        (
            "s/PRON/3/nsubj b/AUX/3/cop j/ADJ/0/root ./PUNCT/3/punct",
            "s/PRON/2/nsubj b/AUX/0/root j/ADJ/2/xcomp ./PUNCT/2/punct",
        )
    ],
}


def sides(pairs, times=30):
    return [conllu(*side) * times for side in zip(*pairs, strict=True)]


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_is_unlearned_by_one_rule(habit):
    gold, parsed = sides(HABITS[habit])
    learned = learn(bank(gold), bank(parsed))
    assert len(learned.rules.repairs) == 1
    assert bank(parsed).repair(learned.rules).to_conllu() == gold
    assert learned.after == pytest.approx(100)
    assert learned.expected == pytest.approx(100 - learned.before)


def test_repair_gives_what_was_counted(cli, tmp_path, small_shards):
    exception = "v/VERB/0/root n/NOUN/1/obj m/NOUN/2/obl"
    gold, parsed = sides([pair for pairs in HABITS.values() for pair in pairs])
    (tmp_path / "gold").write_text(gold + conllu(exception))
    (tmp_path / "parsed").write_text(parsed + conllu(exception))
    ran = cli("learn", "gold", "parsed", "-o", "l.rules")
    text = (tmp_path / "l.rules").read_text()
    assert cli("learn", "gold", "parsed").out == text
    claimed = re.findall(r"# Fixed (\d+) and broke (\d+)\. In .*\n#.*\nrepair (\S+)", text)
    report = cli("repair", "parsed", "--rules", "l.rules", "--gold", "gold", "-o", "out").err
    counted = re.findall(r"(?m)^(\S+) +\d+ +(\d+) +(\d+)$", report)
    assert [(name, fixed, broke) for fixed, broke, name in claimed] == counted
    assert [broke for _, broke, _ in claimed].count("1") == 1
    assert f"-> {arcwise.load('gold').score(arcwise.load('out'))['LAS']:.2f} on" in ran.err


def test_a_rare_habit_is_learned_after_a_common_one():
    gold, parsed = sides(HABITS["promote"] * 20 + HABITS["relabel"], 8)
    assert learn(bank(gold), bank(parsed)).after == pytest.approx(100)


def test_noise_teaches_nothing():
    chance = random.Random(0)

    def sentence(forms):
        words = (f"{form}/NOUN/1/{chance.choice(['obj', 'obl'])}" for form in forms)
        return " ".join(["v/VERB/0/root", *words])

    forms = [[f"n{chance.randrange(30)}" for _ in range(4)] for _ in range(150)]
    learned = learn(*(bank(conllu(*map(sentence, forms))) for _ in range(2)))
    assert (learned.kept, learned.expected) == ([], 0)
    assert str(learned).startswith("# nothing to learn")


@pytest.mark.parametrize(("sentences_helped", "rules_kept"), [(3, 0), (8, 1)])
def test_a_gain_has_to_pass_its_margin_of_error(sentences_helped, rules_kept):
    """A gain that comes from three sentences could be chance, however many words it fixes."""
    right = "v/VERB/0/root" + " n/NOUN/1/obj" * 10
    wrong = right.replace("/obj", "/obl")
    other = "v/VERB/0/root" + " a/ADV/1/advmod" * 10
    gold = conllu(right, *[other] * 9) * sentences_helped
    parsed = conllu(wrong, *[other] * 9) * sentences_helped
    assert len(learn(bank(gold), bank(parsed)).kept) == rules_kept


def test_a_file_with_nothing_learned_changes_nothing(cli):
    assert cli("learn", ENGLISH, ENGLISH, "-o", "l.rules").err.startswith("nothing to learn")
    assert cli("repair", ENGLISH, "--rules", "l.rules").out.encode() == ENGLISH.read_bytes()


def test_a_habit_of_one_passage_does_not_hold_up():
    (gold, parsed), (rest, _) = sides(HABITS["relabel"][:1]), sides(HABITS["promote"], 200)
    assert learn(bank(gold + rest), bank(parsed + rest)).kept == []


@pytest.mark.parametrize("lemma", ['"', "\\", "a:*", "#", "in", "x.y", "1", "'a", "é", "_", "a,b"])
def test_corpus_text_stays_text(lemma):
    pairs = [
        (f"v/VERB/0/root {lemma}/X/1/{lemma}x", f"v/VERB/0/root {lemma}/X/1/{lemma}"),
        *((f"v/VERB/0/root {other}/X/1/{lemma}",) * 2 for other in "pq"),
    ]
    gold, parsed = (
        side.replace("1\tv\t", '# sent_id = a\u2028"\x1b\n1\tv\x0c\t').replace(":*x", "x")
        for side in sides(pairs)
    )
    learned = learn(bank(gold), bank(parsed))
    assert str(learned).replace("\n", "").isprintable()
    assert bank(parsed).repair(learned.rules).to_conllu() == gold


def parse_of(gold, parsed):
    gold, parsed = bank(gold), bank(parsed)
    gold, words = Words.of(gold.project.corpus.shards[0]), Words.of(parsed.project.corpus.shards[0])
    return ScoredParse(
        parsed.project.corpus.shards[0], GoldArcs.of_alignment(gold, words, align(gold, words))
    )


def rule(move, tests, relation):
    return f'repair r "r" when {move.condition(tests, [])} do {move.actions(relation)}'


def sentence_of(heads, relations):
    arcs = enumerate(zip(heads, relations, strict=True), 1)
    return " ".join(f"w{n}/{['X', 'SYM'][n % 2]}/{head}/{name}" for n, (head, name) in arcs)


def test_every_move_settles_on_any_heads():
    chance = random.Random(0)

    def noise():
        heads = [[chance.choice([*{*range(7)} - {n}]) for n in range(1, 7)] for _ in range(100)]
        return conllu(*(sentence_of(row, "aaaaaa") for row in heads))

    parse = parse_of(noise(), noise())
    for move in moves(parse):
        text = rule(move, ["deprel=a"], "a")
        settled = parse.repaired(text)
        assert settled.repaired(text).head.tolist() == settled.head.tolist()


@settings(max_examples=15)
@given(st.randoms(use_true_random=True))
def test_the_search_foresees_what_an_edit_does(chance):
    def tree():
        order = chance.sample(range(1, 5), 4)
        heads = {word: chance.choice(order[:n] or [0]) for n, word in enumerate(order)}
        return conllu(sentence_of([heads[n] for n in range(1, 5)], chance.choices("ab", k=4)))

    parse = parse_of(tree().replace("\tb\t", "\ta\t"), tree())
    for move in moves(parse):
        effects = effects_of(parse, move)
        for word, target, _, wanted, gain in zip(*effects[1:], strict=True):
            if move.verb == "attach" and target == parse.head[word]:
                continue
            once = [f"id={word + 1}", f"head={parse.head[word] + 1}"]
            after = parse.repaired(rule(move, once, "a"))
            assert after.right.sum() - parse.right.sum() == gain + bool(wanted)


def test_tokenisation_may_differ():
    gold, parsed = sides(HABITS["relabel"])
    gold, parsed = conllu("a/X/0/root b/X/1/dep") + gold, conllu("ab/X/0/root") + parsed
    learned = learn(bank(gold), bank(parsed))
    repaired = bank(parsed).repair(learned.rules)
    assert learned.before < learned.after == pytest.approx(bank(gold).score(repaired)["LAS"])


def test_bad_input(cli, tmp_path):
    (tmp_path / "empty").write_text("")
    assert "the two texts differ" in cli("learn", ENGLISH, GAELIC).err
    assert "2 folds or more" in cli("learn", ENGLISH, ENGLISH, "--folds", "1").err
    assert "0 sentences" in cli("learn", "empty", "empty").err
    assert "no words" in cli("learn", "empty", ENGLISH).err
    assert "one of the inputs" in cli("learn", "empty", ENGLISH, "-o", "empty").err


def test_rules_carry_over_to_new_sentences(shared):
    def parts(path):
        sentences = (shared / "data" / path).read_text(encoding="utf-8").split("\n\n")
        return (bank("\n\n".join(sentences[start::4])) for start in (0, 2))

    gold, new_gold = parts("ud/gd_arcosg-dev.conllu")
    parsed, new = parts("parsed/gd-dev.outdated.conllu")
    repaired = new.repair(learn(gold, parsed).rules)
    assert new_gold.score(repaired)["LAS"] > new_gold.score(new)["LAS"] + 2
