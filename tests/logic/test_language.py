import pytest
from support import EXAMPLES, ROOT, conllu, ids, with_heads

import arcwise

COUNTS = (ROOT / "tests" / "data" / "counts.tsv").read_text(encoding="utf-8").splitlines()[1:]


@pytest.fixture(scope="module")
def bank():
    return arcwise.load(EXAMPLES)


@pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")
@pytest.mark.parametrize(
    ("column", "pattern"), list(enumerate(["en_ewt-*", "gd_arcosg-[dt]*", "cs_cltt-*"]))
)
def test_counts_on_real_treebanks(shared, column, pattern):
    bank = arcwise.load((shared / "data" / "ud").glob(pattern))
    rows = [line.split("\t") for line in COUNTS]
    assert {row[3]: len(bank.query(row[3])) for row in rows} == {r[3]: int(r[column]) for r in rows}


def test_textbook_example():
    text = conllu("p/X/2/dep p/X/3/dep r/X/4/dep q/X/0/root")
    assert ids(text, "⟨≺⟩⟨←⟩ form=q") == [1, 2]
    assert ids(text, "⟨← ∩ ≺;←⟩⊤") == []


@pytest.mark.parametrize(
    ("written", "bracketed"),
    [
        ("<obl> <case> lemma=in & VERB", "(<obl> (<case> lemma=in)) & VERB"),
        ("!VERB & root | PRON", "((!VERB) & root) | PRON"),
        ("NOUN | VERB -> root -> <obj>", "(NOUN | VERB) -> (root -> (<obj>))"),
        ("NOUN -> root <-> <det>", "(NOUN -> root) <-> (<det>)"),
        ("<obj | obl ; det & before>", "<obj | ((obl ; det) & before)>"),
        ("<^obj ; child+> DET", "<(^obj) ; (child+)> DET"),
        ("<nsubj>&id<3", "(<nsubj>) & (id < 3)"),
        ("⟨→⟩ DET → ¬root ∨ ⊥", "<child> DET -> (not root or false)"),
        ("head.id-id ≥ 2 # a comment", "head.id - id >= 2"),
        ("lemma in {not, and, in, do,}", 'lemma=not | lemma=and | lemma=in | lemma="do"'),
    ],
)
def test_precedence_and_spellings(bank, written, bracketed):
    assert ids(bank, written) == ids(bank, bracketed) != []


@pytest.mark.parametrize(
    "value", ["don't", "V-s--d", "a:b", "हिन्दी", "l’eau", "count", "12", "3.5"]
)
def test_bare_values(value):
    assert ids(conllu(f"x/X/0/root {value}/X/1/dep"), f"form={value}") == [2]


def test_formula_is_normalised_too():
    text = conllu("bàta/X/0/root")
    assert ids(text, 'form=ba\u0300ta & form~/ba\u0300.*/ & form="ba\u0300ta"') == [1]


def test_word_list(bank, tmp_path):
    (tmp_path / "verbs.txt").write_bytes(b"\xef\xbb\xbfbe \r\n\r\nsay\r\nabsent")
    listed = ids(bank, f'lemma in file("{(tmp_path / "verbs.txt").as_posix()}")')
    assert listed == ids(bank, "lemma in {be, say}") != []


@pytest.mark.parametrize(
    ("formula", "column", "advice"),
    [
        ("VREB & root", 1, "did you mean VERB?"),
        ("VERB & lemm=be", 8, "did you mean lemma?"),
        ("VERB adn root", 6, "did you mean and?"),
        ("VERB root", 6, "join conditions"),
        ("VERB && root", 7, "write & once"),
        ("(VERB & root", 13, "closing )"),
        ("<nsubj PRON", 8, "closing >"),
        ("VERB &", 7, "expected a formula"),
        ("", 1, "expected a formula"),
        ("nsubj", 1, "<nsubj>"),
        ("<VERB>", 2, "<child> VERB"),
        ("form=!", 6, "in quotes"),
        ("form=U.S", 6, '"U.S"'),
        ("xpos=-LRB", 6, "in quotes"),
        ("form=“a”", 6, "straight quotes"),
        ("form=/a/", 6, "use ~"),
        ("form~/(/", 6, "unclosed group"),
        ("form~/a)(b/", 6, "unopened group"),
        ("form~/(?=a)/", 6, "look-around"),
        ("!<obj> o:* & o.id > 1", 14, "not bound here"),
        ("(x:NOUN | VERB) & x", 19, "not bound here"),
        ("x:* & <obj> x:*", 13, "already bound"),
        ("lemma:be", 1, "lemma=..."),
        ("<nsubj, obj> PRON", 14, "2 paths"),
        ("<child{3,2}>", 7, "larger number"),
        ("<(child{200}){200}>", 2, "limit of 10,000"),
        ('lemma in file("absent.txt")', 15, "no file absent.txt"),
        ("!" * 5000 + "X", 100, "limit of 100 levels"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_slips(bank, formula, column, advice):
    with pytest.raises(arcwise.FormulaError) as caught:
        bank.query(formula)
    message, _, caret = str(caught.value).split("\n")
    assert advice in message
    assert caret.index("^") - 3 == caught.value.column == column


@pytest.mark.parametrize(
    ("formula", "warning"),
    [
        ("upos=VREB", "upos=VREB occurs nowhere in the data; did you mean VERB?"),
        ("<nsbuj>", "the relation nsbuj occurs nowhere in the data; did you mean nsubj?"),
        ("<chlid>", "the relation chlid occurs nowhere in the data; did you mean child?"),
        ("<E:rfe>", "the enhanced relation rfe occurs nowhere in the data"),
        ("Nmber=Sing", "the feature Nmber occurs nowhere in the data; did you mean Number?"),
        ("head.Number!=sing", "Number=sing occurs nowhere in the data; did you mean Sing?"),
        ("deprel=nmdo:*", "deprel=nmdo:* occurs nowhere in the data; did you mean nmod?"),
        (
            "sent.gnere=*",
            "the sentence comment gnere occurs nowhere in the data; did you mean genre?",
        ),
        ("feats=_", "feats=_ holds nowhere, since _ means absent; write !feats=*"),
    ],
)
def test_values_that_occur_nowhere(bank, formula, warning):
    with pytest.warns(arcwise.ArcwiseWarning) as caught:
        bank.query(formula)
    assert len(caught) == 1
    assert str(caught[0].message).startswith(warning)


def test_a_value_in_one_shard_is_enough(cli, small_shards):
    assert cli("query", "--count", "lemma in {ferry, leabhar}", EXAMPLES) == (0, "2\n", "")


@pytest.mark.parametrize(
    ("level", "times"), [("[nsubj & child] ({} -> x.id > 0)", 30), ("[obj] {}", 93)]
)
def test_deepest_formula_runs(bank, level, times):
    nested = "x.id > id"
    for _ in range(times):
        nested = level.format(nested)
    assert len(bank.query(f"x: {nested}")) == bank.word_count


def test_long_chain_and_wide_fan():
    chain, fan = with_heads(range(5000)), with_heads([0, *[1] * 4999])
    assert ids(chain, "count(child+) = 4999 & <child+> depth = 4999") == [1]
    assert ids(chain, "x: (id = 2) & <dep+> id = x.id + 4998") == [2]
    assert ids(fan, "<child> a:* & <child> b:* & b.id - a.id = 4998") == [1]
    assert ids(fan, "nonprojective | <crossing> | gap_degree > 0 | ill_nested") == []


def test_unconnected_names_are_not_multiplied():
    bank = arcwise.Treebank.from_text(with_heads([0, *[1] * 999]))
    matches = bank.query("<after> a:* & <before> b:* & somewhere c:* & <head> d:*")
    assert [word.id for word in matches[499].named.values()] == [502, 500, 501, 1]


def test_hopeless_formula_is_refused():
    bank = arcwise.Treebank.from_text(with_heads([0, *[1] * 4999]))
    with pytest.raises(arcwise.LimitError, match="combinations"):
        bank.query("<after> a:* & <after> b:* & <after> c:* & a.id + b.id + c.id = id")


@pytest.mark.parametrize("text", ["lemma=be", "lemma in {be, go}"])
def test_a_test_of_values_is_printed_as_people_write_it(text):
    explanation = arcwise.Treebank.from_text(conllu("go/VERB/0/root")).explain(text, "1:1")
    assert text in str(explanation)
