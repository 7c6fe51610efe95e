"""Formulas print as text that reads back the same, and keys in messages are placed rightly."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arcwise
from arcwise.logic.language.builder import parse_formula
from arcwise.logic.language.printer import printed, quoted


@pytest.mark.parametrize(
    "text",
    [
        "id > 0.00001",
        "id < 12345678901234568000000",
        "id < 0.30000000000000004",
        'id="1"',
        'head.depth!="x"',
        '<"E:x">',
        "<E:E:x>",
        '<"VERB">',
        '<"a\'b">',
        "<root>",
        'feats."A b"=1',
        "feats.A.b=1",
        'misc."a[b]"=1',
        'sent."a\\"b"=1',
        "count(child) = self.Number[psor]",
    ],
)
def test_printing_gives_the_text_back(text):
    assert printed(parse_formula(text)) == text


AWKWARD = st.lists(
    st.sampled_from([*"aA1é_.:-'\"\\ *@/[]#", "E:", "child", "VERB", "root", "count", "feats"]),
    min_size=1,
    max_size=4,
).map("".join)


@given(AWKWARD)
def test_any_value_key_or_relation_reads_back(text):
    tests = ("form={}", "id!={}", "Case={}", "<{}>", "<E:{}>")
    keys = ("feats.{}=a", "token.feats.{}=*", "sent.{}=a", "form = self.misc.{}")
    for template in (*tests, *keys):
        formula = parse_formula(template.format(quoted(text)))
        assert parse_formula(printed(formula)) is formula


def marked(message):
    """The characters above the carets."""
    *_, line, carets = message.split("\n")
    return line[carets.index("^") : len(carets)]


@pytest.mark.parametrize("before", ["", r"\"a\" \\ ", "{form} "])
def test_a_key_in_a_message_is_marked_where_it_stands(before):
    def rules(key):
        return arcwise.Rules.parse(f'check a "{before}{key}" never X')

    (warning,) = rules(r"{form=\"a\" & Nmber=Sing}").diagnostics
    assert "did you mean Number?" in warning.message
    assert marked(warning.message) == "Nmber"
    for key, wrong in [("{y.form}", "y.form"), ("{form", "{"), (r"{form=\"a\" & VREB}", "VREB")]:
        with pytest.raises(arcwise.FormulaError) as raised:
            rules(key)
        assert marked(str(raised.value)) == wrong
    assert marked(str(rules("{lema}").extra_columns["lema"].error("unknown"))) == "lema"


@pytest.mark.parametrize("key", ["{}", "{form=}", "{form,}", "{e\u0301 &}"])
def test_an_unfinished_key_is_refused_at_its_end(key):
    text = f'check a "e\u0301e\u0301 {key}" never X'
    with pytest.raises(arcwise.FormulaError, match="in a message") as raised:
        arcwise.Rules.parse(text)
    assert text[raised.value.start] == "}"
