"""One language of values: each means the same in a key, in a condition and in an action."""

import re
from pathlib import Path

import pytest
from support import ROOT

import arcwise
from arcwise.logic.language.builder import Builder, parse_keys
from arcwise.logic.language.functions import FUNCTIONS
from arcwise.logic.language.printer import printed, quoted

pytestmark = pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")

TEXT = """# newdoc id = d1
# meta::genre = letter
# sent_id = 1
1	Kim	Kim	PROPN	_	Case=Acc,Nom|Number=Sing	2	nsubj	2:nsubj|2.1:nsubj	N=5
2	Relys	rely	VERB	_	_	0	root	0:root	CorrectForm=Relies
2.1	e	e	VERB	_	_	_	_	2:conj	_
3	on	on	ADP	_	_	5	case	5:case	_
4	the	the	DET	_	_	5	det	5:det	_
5	ferry	ferry	NOUN	_	_	2	obl:arg@lvc	2:obl:on|2:xcomp	_

"""
NAMES = "v: root & <nsubj> s:* & <obl:*> o: <case> p:*"
DEFINITIONS = """
let norm = lower(misc.CorrectForm else form)
let pair(a, b) = a.lemma + "_" + b.lemma
let has(r, f) = <r> d: f
let agrees(w, f) = f = w.f
"""
VALUES = [
    ("lower(v.form)", "relys"),
    ("upper(form)", "RELYS"),
    ("capitalize(o.form)", "Ferry"),
    ('v.lemma + " " + p.lemma', "rely on"),
    ("v.lemma + p.lemma", "relyon"),
    ('replace(form, /y(.)/, "ie$1")', "Relies"),
    ("extract(lower(form), /(..).*/)", "re"),
    ('lookup(lemma, "one.tsv")', "trust"),
    ('lookup(lemma, "one.tsv", 3)', "B2"),
    ('lookup(row(lemma, p.lemma), "two.tsv")', "depend"),
    ("v.misc.CorrectForm else v.form", "Relies"),
    ("s.misc.CorrectForm else s.xpos else s.form", "Kim"),
    ("s.id - o.id", "-4"),
    ("abs(s.id - o.id)", "4"),
    ("1 + o.id * 2", "11"),
    ("(1 + o.id) * 2", "12"),
    ("o.id / 2", "2.5"),
    ("round(o.id / 2)", "3"),
    ("s.misc.N + count(child)", "7"),
    ("min(o.id, v.id, 9) + max(1, s.misc.N)", "7"),
    ("interval(o.id, 2)", "[4, 6)"),
    ("interval(o.id, 1, 3, 5)", "≥5"),
    ("interval(s.id - o.id, -5, 0, 5)", "[-5, 0)"),
    ('if(s.id < id, "before", "after")', "before"),
    ("position(p)", "4"),
    ("order(o, s, v)", "SVO"),
    ("order(o, self)", "self o"),
    ("frame(v)", "nsubj obl:arg@lvc"),
    ("frame(o, !DET)", "case"),
    ("shape(v)", "nsubj * obl:arg@lvc[case det *]"),
    ("shape(v, !DET & !PROPN)", "* obl:arg@lvc[case *]"),
    ("main_type(o.deprel) + subtype(o.deprel) + deep(o.deprel)", "oblarglvc"),
    ("whole(s.Case)", "Acc,Nom"),
    ("label(v, s)", "nsubj"),
    ("v.doc.meta::genre", "letter"),
    ("upper(norm)", "RELIES"),
    ("pair(v, p.head)", "rely_ferry"),
]


@pytest.fixture
def bank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("one.tsv").write_text("rely\ttrust\tB2\n")
    Path("two.tsv").write_text("rely\tin\tno\nrely\ton\tdepend\n")
    return arcwise.Treebank.from_text(TEXT)


def query(bank, formula, **options):
    return bank.query(formula, rules=arcwise.Rules.parse(DEFINITIONS), **options)


@pytest.mark.parametrize(("value", "result"), VALUES)
def test_a_value_is_the_same_everywhere(bank, value, result):
    assert dict(query(bank, NAMES).by(value)) == {result: 1}
    assert len(query(bank, f"{NAMES} & {value} = {quoted(result)}")) == 1
    assert len(query(bank, f"{NAMES} & {value} != {quoted(result)}")) == 0
    rules = arcwise.Rules.parse(f'{DEFINITIONS} repair r "r" when {NAMES} do set misc.R = {value}')
    assert bank.repair(rules)[0].words[1]["misc.R"] == result


@pytest.mark.parametrize("value", [value for value, _ in VALUES[:-2]])
def test_a_value_is_printed_so_that_it_reads_back(bank, value):
    (key,) = parse_keys(value, "vsop")
    assert parse_keys(printed(key.value), "vsop")[0].value is key.value


@pytest.mark.parametrize(
    ("formula", "forms"),
    [
        ("lower(form) in {kim, relys}", "Kim Relys"),
        ("lower(form) = self.lemma", "on the ferry"),
        ("form = lower(form)", "on the ferry"),
        ("lower(form)~/k.*/", "Kim"),
        ("lower(misc.CorrectForm)=*", "Relys"),
        ("Case=Nom & !whole(Case)=Nom", "Kim"),
        ("features(self)=Number", "Kim"),
        ("label(head, self)=xcomp", "ferry"),
        ('arcs(root, self)="E:root"', "Relys"),
        ('<obl:* ; case> p:* & row(lemma, p.lemma) in file("two.tsv")', "Relys"),
        ("id / (id - 1) > 1.4", "Relys on"),
        ("norm=relies", "Relys"),
        ("has(case | det, ADP | DET)", "ferry"),
        ("has(obl:*, has(det, lemma=the))", "Relys"),
        ("d:* & has(child, agrees(d, upos))", ""),
        ("d:* & has(E:child, agrees(d, upos))", "Relys"),
        ("X: VERB & <nsubj> S: id < X.id", "Relys"),
        ("X: VERB & <nsubj ; head> id = X.id", "Relys"),
    ],
)
def test_conditions(bank, formula, forms):
    assert " ".join(match.word.form for match in query(bank, formula)) == forms


def test_an_optional_name_stands_for_nothing_where_it_has_no_word(bank):
    matches = query(bank, "(VERB | NOUN) & maybe(<det> d:*)")
    assert [list(match.named) for match in matches] == [[], ["d"]]
    assert dict(matches.by("d.lemma")) == {None: 1, "the": 1}
    assert matches.to_frame()["d.id"].to_list() == [None, 4]


def test_a_name_survives_alternatives_that_all_bind_it(bank):
    assert dict(query(bank, "<nsubj> x:* | <case> x:*").by("x.form")) == {"Kim": 1, "on": 1}
    with pytest.raises(arcwise.FormulaError, match="every part"):
        query(bank, "(<nsubj> x:* | <case>) & x.id=1")


def test_a_name_may_still_be_used_anew_after_alternatives(bank):
    formula = "(<nsubj> x:* | <case> x:*) & <det | obl:*> x:*"
    assert dict(query(bank, formula, every_way=True).by("x.form")) == {"ferry": 1, "the": 1}
    rule = 'repair r "r" when (<nsubj> x:* | <obj> x:*) & id=2 do insert x before self'
    assert len(bank.repair(arcwise.Rules.parse(rule))[0].words) == 6


def test_each_arc_between_two_words_is_a_way(bank):
    matches = query(bank, "v: root & <child> o: NOUN & e: arc(v, o)")
    assert dict(matches.by("e.label")) == {"obl:arg@lvc": 1, "E:obl:on": 1, "E:xcomp": 1}
    assert dict(matches.where("e.label=E:*").by("e.deprel")) == {"obl:on": 1, "xcomp": 1}


def test_comments_of_a_document_reach_its_later_shards(small_shards):
    later = TEXT.partition("letter\n")[2]
    text = TEXT + later * 9 + "# newdoc\n" + later * 5
    assert dict(arcwise.Treebank.from_text(text).query("root").by("doc.meta::genre")) == {
        "letter": 10,
        None: 5,
    }


@pytest.mark.parametrize(
    ("file", "treebank"),
    [
        ("UD_Irish-IDT/ga_idt-ud-dev.conllu", "UD_Irish-IDT"),
        ("data/ga_idt-ud-train-a.conllu", "ga_idt"),
        ("data/gaelic.conllu", "gaelic"),
        ("mine/test.conllu", "mine"),
    ],
)
def test_the_treebank_of_a_file(tmp_path, file, treebank):
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_text(TEXT)
    assert dict(arcwise.load(tmp_path).query("root").by("treebank")) == {treebank: 1}


@pytest.mark.parametrize(
    "name", [*sorted(set(FUNCTIONS) - {"if"}), "maybe", "arc", "else", "treebank"]
)
def test_a_new_word_of_the_language_is_still_free_as_a_name(bank, name):
    rules = arcwise.Rules.parse(
        f'let {name} = VERB check c "c" never {name} & <nsubj> {name}: {name}.id=1'
    )
    assert len(bank.check(rules)) == 1


def test_the_grammar_knows_every_function():
    grammar = (ROOT / "logic/language/grammar.lark").read_text()
    listed = re.search(r"^FUNCTION.3: /\(\?:(.*?)\)", grammar, re.MULTILINE)[1].split("|")
    assert set(listed) == set(Builder.functions) - {"count", "words", "fails", "would_fail", "file"}


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("lowr(form)=a", "did you mean lower?"),
        ("lower(form, lemma)=a", "write lower(value)"),
        ("lower(form)", "compare it"),
        ("has(obj)", "write has(r, f)"),
        ("has(obj, VREB)", "in has: unknown name VREB"),
        ("maybe(<obj>)", "with a name"),
        ("arc(head, self)", "give the arc a name"),
        ("e: arc(head, self) & e.form=a", "e is an arc"),
        ("X: VERB & <child> X", "both a tag and a name"),
        ("interval(id, 5, 1)=a", "ascending"),
        ('lower(form) > "a"', "expected a number"),
        ('lookup(lemma, "one.tsv", 9)=a', "no column 9"),
        ("frame(lemma)=a", "unknown name lemma"),
    ],
)
def test_mistakes(bank, formula, cause):
    with pytest.raises(arcwise.FormulaError, match=re.escape(cause)):
        query(bank, formula)


@pytest.mark.parametrize(
    ("definitions", "cause"),
    [
        ("let a(x) = <child> a(x)", "by means of itself"),
        (
            "let a0(x) = x " + " ".join(f"let a{n + 1}(x) = a{n}(x & x)" for n in range(30)),
            "definitions grow",
        ),
    ],
    ids=["endless", "huge"],
)
def test_definitions_that_never_end_are_refused(bank, definitions, cause):
    name = re.findall(r"let (\w+)", definitions)[-1]
    with pytest.raises(arcwise.FormulaError, match=cause):
        bank.query(f"{name}(VERB)", rules=arcwise.Rules.parse(definitions))


def test_a_star_in_brackets_is_a_key_for_a_star(bank):
    Path("stars.tsv").write_text("*\tany\n[*]\tstar\n")
    table = query(bank, "root").by('lookup("*", "stars.tsv"), lookup(lemma, "stars.tsv")')
    assert dict(table) == {("star", "any"): 1}
