"""The Scottish Gaelic packs, beyond their own examples."""

from collections import Counter

import pytest
from support import ROOT

import arcwise
from arcwise.logic.language.packs import table_file
from arcwise.treebank.reading.tables import read_table

DEPICTIVE, ELLIPTICAL = (
    sentence[sentence.index("\n1\t") + 1 :].rstrip() + "\n\n"
    for sentence in (ROOT / "tests/data/cosubordination.conllu")
    .read_text("utf-8")
    .split("\n\n")[:2]
)


def repaired(text, *packs):
    return arcwise.Treebank.from_text(text).repair(arcwise.Rules(*packs)).to_conllu()


def count(bank, formula):
    return arcwise.workflows.count(bank.project.with_rules("cosubordination"), formula).value


@pytest.fixture
def released(shared):
    splits = ("train", "dev", "test")
    return arcwise.load(shared / "data" / "ud" / f"gd_arcosg-{split}.conllu" for split in splits)


def test_the_papers_analyses_convert_into_each_other():
    assert DEPICTIVE != ELLIPTICAL
    assert repaired(DEPICTIVE, "cosub-elliptical") == ELLIPTICAL
    assert repaired(ELLIPTICAL, "cosub-depictive") == DEPICTIVE


def test_subtypes_follow_a_conversion_and_convert_back():
    marked = repaired(ELLIPTICAL, "cosub-depictive", "cosub-subtypes")
    assert marked == DEPICTIVE.replace("acl", "acl:cosub")
    assert repaired(marked, "cosub-elliptical", "cosub-subtypes") == ELLIPTICAL.replace(
        "conj", "conj:cosub"
    )


def test_only_the_elliptical_analysis_breaks_the_papers_guidelines():
    assert not arcwise.Treebank.from_text(DEPICTIVE).check("gaelic-2019")
    findings = arcwise.Treebank.from_text(ELLIPTICAL).check("gaelic-2019")
    assert [(finding.rule, str(finding.word)) for finding in findings] == [
        ("cosubordinate-is-acl", "9")
    ]


def test_a_clause_with_no_clear_host_is_left_and_reported(cli):
    text = ELLIPTICAL.replace("Pp3sm", "Pp3sf", 1)
    status, out, err = cli("repair", "--rules", "cosub-depictive", stdin=text.encode())
    assert (status, out) == (0, text)
    assert "to-depictive passed over word 9: it has no clear host" in err


def test_the_guidelines_change_nothing_and_load_together():
    assert not arcwise.Rules("gaelic", "gaelic-2019").repairs


def test_the_check_of_upos_agrees_with_the_tag_table():
    rows = read_table(table_file("arcosg"))
    # U* only catches what has no row of its own.
    tags = [(key.rstrip("*"), upos) for key, upos, *_ in rows if key != "U*"]
    text = "".join(f"1\tw\t_\t{upos}\t{tag}\t_\t0\troot\t_\t_\n\n" for tag, upos in tags)
    rules = arcwise.Rules("gaelic-2019").only(["upos-follows-table"])
    assert len(tags) > 30
    assert not arcwise.Treebank.from_text(text).check(rules)


def test_the_released_clauses_are_found_in_every_analysis(released):
    assert count(released, "cosubordinate") == 142
    for pack, analysis, converted in [
        ("cosub-depictive", "depictive", 81),
        ("cosub-elliptical", "elliptical", 139),
    ]:
        bank = released.repair(pack)
        assert (count(bank, "cosubordinate"), count(bank, analysis)) == (142, converted)
        assert sum(len(sentence.skips) for sentence in bank.rewritten) == 142 - converted
        assert not bank.check("cosubordination")


def test_the_host_may_be_an_object(released):
    bank = released.repair("cosub-depictive")
    assert count(bank, "sent.id=n05_004 & depictive & <head> deprel=obj") == 1


def test_each_pack_suits_its_own_release(released, shared):
    old = arcwise.load(shared / "data" / "ud" / "gd_arcosg-2019.conllu")
    for bank, own, other in [(old, "gaelic-2019", "gaelic"), (released, "gaelic", "gaelic-2019")]:
        assert 10 * len(bank.check(own)) < len(bank.check(other))
    found = Counter(finding.rule for finding in released.check("gaelic-2019"))
    assert found["cosubordinate-is-acl"] == 142
