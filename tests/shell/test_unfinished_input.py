import pytest
from support import ENGLISH

import arcwise
from arcwise.logic.language.builder import parse_formula
from arcwise.logic.language.errors import Text
from arcwise.logic.language.inputs import is_being_typed, is_unfinished
from arcwise.logic.language.parser import parse_tree


def error_in(text, parse=parse_formula):
    try:
        parse(text)
    except arcwise.FormulaError as error:
        return error
    return None


@pytest.mark.parametrize(
    "formula",
    [
        "VERB & <nmod:poss> x:* and x.head.lemma != be -> <E:nsubj:*> PRON <-> root",
        r"""form="a\"b" | lemma~/a\/b/i or form='x' & <E:"a b"> *""",
        "Number[psor]=Sing & count(child{1,2}) >= 1.5 & sent.meta::genre in {a, b}",
        "somewhere [child] not nonprojective",
    ],
)
def test_no_start_of_a_formula_is_wrong(formula):
    assert error_in(formula) is None
    errors = filter(None, (error_in(formula[:length]) for length in range(1, len(formula))))
    assert [error.text.content for error in errors if not is_being_typed(error)] == []


def test_no_start_of_a_statement_is_wrong():
    text = 'repair a-b "m" when x: lemma in file("f") do set x.lemma = lower(x.form), delete x'
    starts = (text[:length] for length in range(len("repair"), len(text)))
    errors = (error_in(start, lambda start: parse_tree(Text(start), "rules")) for start in starts)
    assert [error.text.content for error in errors if error and not is_being_typed(error)] == []


@pytest.mark.parametrize(
    "text", ["VERB )", "VERB NOUN", "VERB && ", "NUON & <obj>", "lemma~/(/", 'VERB "a', "<obj>>"]
)
def test_what_nothing_more_can_mend_is_wrong(text):
    assert not is_being_typed(error_in(text))


def test_enter_starts_no_new_line_within_a_token():
    assert not is_unfinished('form="a')


def test_the_toolbar(tmp_path):
    terminal = pytest.importorskip("terminal")
    shell = terminal.Terminal(ENGLISH, folder=tmp_path, history=tmp_path / "history")
    try:
        shell.type("<nmod:", " unfinished  ·")
        shell.type("poss> NUON", "unfinished, or else: unknown name NUON; did you mean NOUN?")
        shell.type(")", "unexpected ')'")
    finally:
        shell.process.close(force=True)
