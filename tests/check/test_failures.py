"""Findings, explanations, the shell, `fails( )` and rankings agree on where a check fails."""

from pathlib import Path

import pytest
from support import AWKWARD, ENGLISH, conllu

import arcwise

ONLY_THE_FIRST = 'assuming sent.id="en-01" { check no-verb "a verb" never v: VERB & <child> c:* }'
TWO_VERBS = conllu("a/NOUN/2/nsubj b/VERB/0/root c/VERB/2/xcomp")


def conclusion(text, rules, at):
    explanation = arcwise.Treebank.from_text(text).explain(
        "c", at, rules=arcwise.Rules.parse(rules)
    )
    (line,) = (line for line in explanation.lines() if line.startswith("c "))
    return explanation.holds, line


def test_an_assumption_holds_for_every_command(cli):
    Path("a.rules").write_text(ONLY_THE_FIRST)
    given = [ENGLISH, "--rules", "a.rules"]
    assert "1 error" in cli("check", *given).out
    assert "no-verb reports left" in cli("explain", "no-verb", *given, "--at", "en-01:3").out
    assert "does not report" in cli("explain", "no-verb", *given, "--at", "en-02:2").out
    assert cli("query", "--count", "fails(no-verb)", *given).out == "1\n"
    assert cli("query", "--count", "would_fail(no-verb)", *given).out == "20\n"
    ranked = cli("mwe", "rank", *given, "-f", "no-verb", "--min-count", 1, "--format", "tsv").out
    assert {row.split()[0] for row in ranked.splitlines()[1:]} == {"leave"}
    shell = cli("shell", *given, stdin=b".check\n.by sent.id\n& lemma=mend").out
    assert "total        1  100.0%" in shell
    assert "0 matches" in shell


@pytest.mark.parametrize(
    ("text", "rules", "at", "because"),
    [
        (TWO_VERBS, 'assuming id=2 { check c "c" never VERB }', "1:3", "what it assumes"),
        (TWO_VERBS, 'check c "c" first never VERB', "1:3", "another word of that sentence"),
        (TWO_VERBS, 'check c "c" never VERB if corpus has ADJ', "1:2", "nothing in the corpus"),
        ("# arcwise-ignore = c\n" + TWO_VERBS, 'check c "c" never VERB', "1:2", "waives"),
        (AWKWARD.read_text(), 'check c "c" never empty', "awkward-2:0.1", "empty nodes"),
    ],
    ids=["assuming", "first", "corpus", "waiver", "empty node"],
)
def test_explain_says_why_a_word_that_fits_is_not_reported(text, rules, at, because):
    holds, line = conclusion(text, rules, at)
    assert not holds
    assert because in line


def test_explain_looks_at_the_whole_corpus_for_a_condition(small_shards):
    text = TWO_VERBS + conllu("x/X/0/root") * 50 + conllu("d/ADJ/0/root")
    assert conclusion(text, 'check c "c" never VERB if corpus has ADJ', "1:2")[0]


def test_a_sentences_finding_is_explained_from_the_line_that_was_printed():
    assert conclusion(TWO_VERBS, 'check c "c" per sentence never VERB', "<text>:1") == (
        True,
        "c reports b (2) of sentence 1.",
    )


def test_the_shells_result_leaves_out_what_is_waived_or_known(cli):
    Path("t.conllu").write_text(TWO_VERBS + "# arcwise-ignore = c\n" + TWO_VERBS)
    Path("c.rules").write_text('check c "c" never VERB')
    cli("check", "t.conllu", "-r", "c.rules", "--update-baseline")
    with Path("t.conllu").open("a") as file:
        file.write(conllu("new/VERB/0/root"))
    out = cli("shell", "t.conllu", "-r", "c.rules", stdin=b".check\n.by form").out
    assert "1 error and 0 warnings; 2 in the baseline; 2 waived" in out
    assert [line.split()[0] for line in out.splitlines()[-3:-1]] == ["new", "total"]


def test_a_finding_is_data():
    rules = arcwise.Rules.parse('check c "c" per sentence never v: VERB & <xcomp> x:*')
    text = TWO_VERBS.replace("\ta\ta\t", "\tà\tà\t")
    (finding,) = arcwise.Treebank.from_text(text).check(rules)
    assert finding.span == ("<text>", 1, 1, len(text.split("\n")[0]) + 1)
    assert (finding.word, finding.node) == (1, (2, "b", 2))
    assert finding.named == {"v": (2, "b", 2), "x": (3, "c", 3)}
    assert finding.context == "à [[v: b]] [x: c]"
    assert [finding.context[start:end] for start, end, _ in finding.highlights] == [
        "[[v: b]]",
        "[x: c]",
    ]


def test_fix_leaves_out_a_repair_that_is_ignored(cli):
    Path("t.conllu").write_text(TWO_VERBS)
    Path("c.rules").write_text(
        'check c "c" never deprel=xcomp\n'
        'repair mend "m" fixes c when x: deprel=xcomp do set x.deprel = ccomp'
    )
    given = ["check", "t.conllu", "--rules", "c.rules", "--fix"]
    assert cli(*given, "--ignore", "mend").status == 1
    assert Path("t.conllu").read_text() == TWO_VERBS
    assert cli(*given, "--select", "c").status == 0
    assert Path("t.conllu").read_text() == TWO_VERBS.replace("xcomp", "ccomp")


def test_a_baseline_entry_is_not_called_unused_while_its_file_has_an_unreadable_sentence(cli):
    Path("t.conllu").write_text(TWO_VERBS)
    Path("c.rules").write_text('check c "c" never deprel=xcomp')
    given = ["check", "t.conllu", "--rules", "c.rules"]
    cli(*given, "--update-baseline")
    Path("t.conllu").write_text(TWO_VERBS.replace("\tnsubj\t", " nsubj "))
    assert "1 error and 0 warnings" in cli(*given).out
    Path("t.conllu").write_text(TWO_VERBS.replace("xcomp", "ccomp"))
    assert "unused-baseline-entry" in cli(*given).out


def test_a_sentence_has_the_fingerprint_that_stored_baselines_know_it_by(cli):
    Path("t.conllu").write_text(conllu("Go/VERB/0/root home/ADV/1/advmod now/ADV/1/advmod"))
    Path("k.rules").write_text('check no-verb "A verb" never VERB')
    cli("check", "t.conllu", "--rules", "k.rules", "--update-baseline")
    assert '"sentence": "e68d89845218fa0f"' in Path("arcwise-baseline.json").read_text()
