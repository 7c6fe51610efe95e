import numpy as np
import pytest
from made_up import ambiguous, bank, language, parsed, tagged
from support import ENGLISH, EXAMPLES, GAELIC, conllu

import arcwise
from arcwise.models.parsing.obeying.constraints import Constraints
from arcwise.models.parsing.obeying.domains import ERROR_COST, Domains
from arcwise.treebank.worlds import Copies

GOLD = language(20, seed=2)


def checks(*formulas, option=""):
    lines = (f'check c{n} "C" {option} never {formula}' for n, formula in enumerate(formulas))
    return arcwise.Rules.parse("\n".join(lines))


def arcs(text):
    return [" ".join(f"{word.head}/{word.deprel}" for word in each.words) for each in bank(text)]


def test_rules_that_the_best_trees_obey_change_nothing(parser):
    assert parsed(tagged(GOLD), parser, rules="ud") == GOLD


def test_the_next_likeliest_tree_takes_the_place_of_one_that_is_ruled_out(unsure):
    words = tagged(ambiguous(10, seed=2))
    start = "2/nsubj 0/root 4/det 2/obj 6/case"
    assert set(arcs(parsed(words, unsure))) == {f"{start} 2/obl"}
    rules = checks("VERB & <obj> & <obl>")
    assert set(arcs(parsed(words, unsure, rules=rules))) == {f"{start} 4/nmod"}


@pytest.mark.parametrize(
    "formulas",
    [
        ["nonprojective"],
        ["root & VERB"],
        ["count(child) > 1"],
        ["depth > 1"],
        ["VERB & !(<case> & <det>)"],
        ["x: NOUN & <sibling> (NOUN & id > x.id)"],
        ["deprel in {nsubj, obj}", "id < head & NOUN"],
    ],
)
def test_any_formula_is_a_constraint(parser, formulas):
    rules = checks(*formulas)
    assert len(bank(GOLD).check(rules))
    trees = bank(parsed(tagged(GOLD), parser, rules=rules))
    assert not len(trees.check(rules))
    assert not [finding for finding in trees.check("tree") if finding.severity == "error"]


def test_a_fault_that_takes_several_changes_is_mended(parser):
    given = conllu("sees/VERB/0/root " + " ".join(["cat/NOUN/1/obj"] * 5))
    trees = bank(parsed(given, parser, rules="ud", trust=2))
    assert len(trees.query("VERB & count(obj) = 1")) == 1


def test_a_sentence_that_cannot_obey_is_reported_and_obeys_the_rest(parser, cli, tmp_path):
    (tmp_path / "words.conllu").write_text(tagged(language(2, seed=2)))
    (tmp_path / "k.rules").write_text(
        'check rootless "R" never root & somewhere form=with\ncheck no-det "D" never deprel=det'
    )
    parser.save("parser.json")
    ran = cli("parse", "apply", "words.conllu", "--model", "parser.json", "--rules", "k.rules")
    assert ran.status == 0
    assert ran.err.splitlines()[1:] == [
        "warning: words.conllu:1: sentence 1 could not be made to obey rootless"
    ]
    assert "\tdet\t" not in ran.out
    with pytest.warns(arcwise.ArcwiseWarning, match="could not be made to obey rootless"):
        parsed(tagged(language(2, seed=2)), parser, rules="k.rules")


def test_warnings_waivers_and_ignored_checks_do_not_bind(parser, cli, tmp_path):
    warning = checks("deprel=det", option="warning")
    assert (
        parsed(tagged(GOLD), parser, rules=warning.extended('check e "E" never depth > 9')) == GOLD
    )
    with pytest.raises(arcwise.ArcwiseError, match="nothing to obey: no error"):
        parsed(tagged(GOLD), parser, rules=warning)
    waived = "# arcwise-ignore = c0\n" + GOLD
    result = bank(parsed(tagged(waived), parser, rules=checks("deprel=det")))
    assert [match.sentence.number for match in result.query("deprel=det")] == [0]

    (tmp_path / "k.rules").write_text('check a "A" never deprel=det\ncheck b "B" never depth > 9')
    parser.save("parser.json")
    command = "parse", "apply", "--model", "parser.json", "--rules", "k.rules", "--ignore", "a"
    assert cli(*command, stdin=tagged(GOLD).encode()).out == GOLD


def test_the_rules_of_the_settings_do_not_bind(parser, cli, tmp_path):
    (tmp_path / "k.rules").write_text('check a "A" never deprel=det')
    (tmp_path / "arcwise.toml").write_text('rules = ["k.rules"]\n')
    (tmp_path / "words.conllu").write_text(tagged(GOLD))
    parser.save("parser.json")
    assert cli("parse", "apply", "words.conllu", "--model", "parser.json").out == GOLD


def test_shards_do_not_change_the_result(parser, cli, tmp_path, small_shards):
    (tmp_path / "k.rules").write_text('check a "A" never count(child) > 1')
    (tmp_path / "words.conllu").write_text(tagged(GOLD))
    parser.save("parser.json")
    ran = cli("parse", "apply", "words.conllu", "--model", "parser.json", "--rules", "k.rules")
    first, *_ = ran.out.split("\n\n")
    assert parsed(tagged(first + "\n\n"), parser, rules="k.rules") == first + "\n\n"


@pytest.mark.parametrize("path", [ENGLISH, GAELIC])
def test_a_poor_parser_leaves_no_error_of_the_validators(path):
    model = arcwise.train_parser(arcwise.load(path), method="bayes")
    text = path.read_text(encoding="utf-8")

    def errors(**options):
        findings = bank(parsed(text, model, trust=0, **options)).check("ud")
        return [finding for finding in findings if finding.severity == "error"]

    assert errors()
    assert not errors(rules="ud")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "needs a model, or rules"),
        ({"rules": "ud", "confidence": True}, "confidence needs a model"),
        ({"rules": checks("X & lemma=a", "<E:nsubj> & <obj>")}, "nothing to obey"),
    ],
)
def test_what_cannot_be_done_is_refused(options, cause):
    with pytest.raises(arcwise.ArcwiseError, match=cause):
        parsed(GOLD, None, **options)


GRAMMAR = """
check top "The root is a verb" every root must VERB
check det "An article" every deprel=det must DET & <head & next> NOUN
check subject "A subject" every deprel=nsubj must NOUN & <head & after> VERB
check object "An object" every deprel=obj must NOUN & <head & before> VERB
check one-object "One object" never count(obj) > 1
check case "A preposition" every deprel=case must ADP & <head & next> NOUN
check obl "An oblique" every deprel=obl must <prev> lemma=on & <head> VERB
check nmod "A modifier" every deprel=nmod must <prev> lemma in {of, with} & <head & before> NOUN
check with "With belongs to the subject" never <prev> lemma=with & head != 1
check known "No other relation" never deprel=dep
"""


def test_a_grammar_alone_finds_the_one_tree_that_it_allows():
    assert parsed(tagged(GOLD), None, rules=arcwise.Rules.parse(GRAMMAR)) == GOLD


def test_certain_arcs_strike_out_others():
    (shard,) = bank(
        tagged(conllu("see/VERB/_/_ it/NOUN/_/_ on/ADP/_/_ hill/NOUN/_/_"))
    ).project.corpus.shards
    constraints = Constraints(arcwise.Rules.parse(GRAMMAR).checks, shard)
    domains = Domains(Copies(shard).without_trees(), constraints)
    labels = domains.labels

    def alive(options):
        options = options.take(np.flatnonzero(options.cost < ERROR_COST))
        return [
            (word, labels[label]) for word, label in zip(options.word, options.label, strict=True)
        ]

    options = domains.of_sentences(np.array([0]))
    certain = [(0, "root"), (1, "obj"), (2, "case")]
    assert alive(options) == [*certain, (3, "obj"), (3, "obl")]
    assert alive(domains.propagated(options)) == [*certain, (3, "obl")]


@pytest.mark.parametrize("length", [1, 2, 90])
def test_short_arcs_win(length):
    (sentence,) = bank(parsed(conllu("a/X/_/_ " * length), None, rules=checks("head > id")))
    assert [word.head for word in sentence.words] == list(range(length))


def test_a_warning_outweighs_a_short_distance():
    rules = checks("<head> DET", "root & !VERB", option="warning")
    words = conllu("see/VERB/_/_ a/DET/_/_ b/DET/_/_ c/DET/_/_")
    assert arcs(parsed(words, None, rules=rules)) == ["0/root 1/dep 1/dep 1/dep"]


def test_without_a_model_the_arcs_of_the_input_stay_as_far_as_they_can():
    text = ENGLISH.read_text(encoding="utf-8")
    assert parsed(text, None, rules="ud") == text
    given = conllu("see/VERB/0/root cat/NOUN/1/obj dog/NOUN/1/obj big/ADJ/3/amod")
    (result,) = arcs(parsed(given, None, rules="ud"))
    assert [arc.split("/")[0] for arc in result.split()] == ["0", "1", "1", "3"]
    assert (result.count("/obj"), result.count("/dep")) == (1, 1)


def test_the_shipped_grammar_parses_the_examples():
    gold = arcwise.load(ENGLISH)
    trees = arcwise.parse(gold, rules=EXAMPLES / "english-grammar.rules", trust=0)
    assert gold.score(trees)["UAS"] > 75
    words = bank(tagged(gold.to_conllu()))
    assert arcs(arcwise.parse(words, rules=EXAMPLES / "english-grammar.rules").to_conllu()) == arcs(
        trees.to_conllu()
    )


def test_a_grammar_gives_no_word_the_relation_of_another():
    rules = checks("root & !VERB", "deprel=nsubj & id > head")
    words = conllu("cat/NOUN/_/_ sees/VERB/_/_ dog/NOUN/_/_")
    other = conllu("oh/INTJ/2/discourse go/VERB/0/root")
    assert arcs(parsed(words + other, None, rules=rules))[0] == "2/nsubj 0/root 2/dep"


def test_a_grammar_keeps_a_long_arc_that_breaks_only_warnings():
    rules = arcwise.Rules.parse(
        'check a "A" never deprel=bad\n'
        + "\n".join(f'check w{n} "W" warning never deprel=odd' for n in range(9))
    )
    given = conllu("a/X/0/root " + "b/X/1/odd " * 110 + "c/X/1/bad")
    assert arcs(parsed(given, None, rules=rules))[0].startswith("0/root " + "1/odd " * 110)


@pytest.mark.parametrize(("form", "binds"), [("last", True), ("nowhere", False)])
def test_if_corpus_has_is_about_the_whole_corpus(parser, cli, tmp_path, small_shards, form, binds):
    (tmp_path / "k.rules").write_text(f'check a "A" never deprel=det if corpus has form={form}')
    (tmp_path / "words.conllu").write_text(tagged(GOLD + conllu("last/NOUN/0/root")))
    parser.save("parser.json")
    ran = cli("parse", "apply", "words.conllu", "--model", "parser.json", "--rules", "k.rules")
    assert ran.out.count("\tdet\t") == (0 if binds else 20)


@pytest.mark.parametrize("trust", [0.3, 2, 100])
def test_a_trusted_arc_that_needs_another_label_keeps_its_head(parser, trust):
    result = bank(parsed(GOLD, parser, rules=checks("deprel=obj"), trust=trust))
    assert bank(GOLD).score(result)["UAS"] == 100


@pytest.mark.parametrize("with_model", [True, False])
def test_a_change_that_mends_nothing_is_not_made(parser, with_model):
    # No arc can mend the first, though a relation seems to bear on it.
    rules = checks("DET & (lemma=the | deprel=det)", "deprel=nsubj")
    with pytest.warns(arcwise.ArcwiseWarning, match="obey c0"):
        result = bank(parsed(GOLD, parser if with_model else None, rules=rules))
    assert "nsubj" not in result.to_conllu()
    assert len(result.query("deprel=det & head=4")) == 20


def test_a_rule_can_ask_for_a_relation_that_the_model_lacks(parser):
    rules = checks("DET & !deprel=det:art")
    assert parsed(tagged(GOLD), parser, rules=rules) == GOLD.replace("\tdet", "\tdet:art")


def test_a_pack_with_assumptions_gives_valid_trees_without_a_model():
    trees = arcwise.parse(arcwise.load(GAELIC), rules="ud", trust=0)
    assert not [finding for finding in trees.check("ud") if finding.severity == "error"]


def test_a_check_of_one_arc_strikes_out_arcs_within_any_assumptions():
    rules = arcwise.Rules.parse(
        "assuming everywhere depth=* & !<E:sentence> X { assuming !somewhere SYM {\n"
        'check a "A" never <head> PUNCT | (PUNCT & !deprel=punct)\n} }'
    )
    (shard,) = bank(conllu("a/NOUN/_/_ ,/PUNCT/_/_")).project.corpus.shards
    domains = Domains(Copies(shard).without_trees(), Constraints(rules.checks, shard))
    options = domains.of_sentences(np.array([0]))
    assert [domains.labels[label] for label in options.label[options.cost < ERROR_COST]] == [
        "root",
        "punct",
    ]


def test_without_a_model_a_relation_keeps_its_type_if_it_can():
    rules = checks("deprel=acl & PUNCT", "deprel=nsubj & <sibling> AUX", "deprel=nsubj:pass & X")
    given = conllu("it/PRON/3/nsubj was/AUX/3/aux seen/VERB/0/root")
    assert arcs(parsed(given, None, rules=rules)) == ["3/nsubj:pass 3/aux 0/root"]
