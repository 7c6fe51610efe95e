"""Grew's requests give Grew's numbers, as measured on Grew 1.20, but for its listed accidents."""

import json
import re
from pathlib import Path

import pytest
from support import ENGLISH, EXAMPLES, ROOT

import arcwise
from arcwise import workflows

pytestmark = pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")
PROBES = ROOT / "tests/data/grew-probes.conllu"
OBJECTS = "pattern { V -[obj]-> O } without { V -[nsubj]-> * }"

# Where Grew's number is an accident, or it has none, this is ours. None is a refusal.
OURS = {
    # Grew's regular expressions work on bytes.
    'X[form=re"Caf."]': 1,
    'X[form=re"Caf.."]': 0,
    "X[form=/Caf./]": 1,
    "X[form=/Caf../]": 0,
    "X[form=/CAFÉ/i]": 1,
    r"X[form=/\w+/]": 7,
    # They stop at the first match, though a longer one would cover the value.
    r'X[form=re"an\|and"]': 1,
    "X[form=/an|and/]": 1,
    "X[form=/an|and$/]": 1,
    "X[form=/a.*?/]": 1,
    # Beside <, Grew may count parallel edges once, according to how the nodes' names sort.
    "X[form=and]; Y[]; X -> Y; X < Y": 3,
    "X[form=and]; Y[]; X < Y; X -> Y": 3,
    "X[upos=NOUN]; Y[form=de]; X -> Y; X < Y": 2,
    "X[upos=NOUN]; Y[form=de]; X < Y; X -> Y": 2,
    "X -[/det/]-> Y": None,
    # These are errors in Grew, but their meaning is plain.
    "X[]; Y[]; X.Num > Y.Num": 1,
    "X[]; X.Num > 9": 1,
    "X -> Y; X.upos = NOUN|X": 11,
}


def rows(path):
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    return [line.split("\t") for line in lines[1:]]


def counted(bank, request, config="sud"):
    """None for a refusal."""
    try:
        query = workflows.grew_request(bank.project, request, config=config).value
    except arcwise.FormulaError:
        return None
    return workflows.count(bank.project, query).value


@pytest.mark.parametrize(("text", "ud", "sud"), rows(PROBES.with_suffix(".tsv")))
def test_probes(text, ud, sud):
    bank = arcwise.load(PROBES)
    for config, grews in (("ud", ud), ("sud", sud)):
        expected = None if grews.startswith("ERROR") else int(grews)
        assert counted(bank, text, config) == OURS.get(text[len("pattern { ") : -2], expected)


def without_enhanced_graph(path):
    lines = [line.split("\t") for line in path.read_text().split("\n")]
    lines = [[*cells[:8], "_", cells[9]] if len(cells) == 10 else cells for cells in lines]
    kept = ("\t".join(cells) for cells in lines if not re.match(r"\d+\.", cells[0]))
    return arcwise.Treebank.from_text("\n".join(kept))


def test_requests_on_real_treebanks(shared):
    english = shared / "data/ud/en_ewt-dev.conllu"
    gaelic = shared / "data/ud/gd_arcosg-dev.conllu"
    banks = [arcwise.load(english), arcwise.load(gaelic), without_enhanced_graph(english)]
    differing = []
    for request, *counts in rows(shared / "cases/grew/requests.tsv"):
        for bank, count in zip(banks, counts, strict=True):
            matches = bank.query(request)
            assert len(bank.query(matches.formula, every_way=True, empty_nodes=True)) == len(
                matches
            )
            if len(matches) != int(count):
                differing.append(request)
    assert set(differing) == {
        'pattern { W [form=re"..", upos=ADP] }',
        "pattern { W [form=/(th|ch)[aeiou].{1,2}/] }",
        "pattern { W [form=/an?|and|ann/] }",
    }


def test_tables_on_a_real_treebank(shared):
    def flat(table):
        for key, value in table.items():
            if isinstance(value, dict):
                yield from (((key, inner), count) for inner, count in value.items())
            else:
                yield key, value

    english = shared / "data/ud/en_ewt-dev.conllu"
    banks = {"table": arcwise.load(english), "table_basic": without_enhanced_graph(english)}
    for case in json.loads((shared / "cases/grew/clusters.json").read_text())["cases"]:
        for name, bank in banks.items():
            assert dict(bank.query(case["request"]).by(*case["keys"])) == dict(flat(case[name]))


@pytest.mark.parametrize(
    ("text", "key", "table"),
    [
        ("X -[root]-> Y", "X.form", {"__0__": 1}),
        ("X -[root]-> Y", "Y#X", {"X << Y": 1}),
        ("X -[root]-> Y", "X -> Y", {"__multi__": 1}),
        ("e: X -[root]-> Y", "e.delta", {"1": 1}),
        ("X [form=le]", "X.lemma", {"__undefined__": 1}),
        ("X [form=le]", "X.lemma/form", {"le": 1}),
        ("X [form=le]", "X.deprel", {"comp:obj@x": 1}),
        ("X [form=le]", "lemma", {"_": 1}),
        ("X [form=le]", "meta.sent_id", {"s1": 1}),
        ("X [Num]", "X.Num[gap=10]", {"[0, 10[": 1, "[10, 20[": 1}),
        ("X [Num]", "X.Num[gap=5, min=0, max=10]", {"[5, 10[": 1, "≥10": 1}),
        ("X [form=e]; Y [form=and]", "Y <-> X", {"-E:obj": 1}),
        ("e: X -> Y; Y [form=le]", "(e.1,e.deep,e.enhanced)", None),
        ("X [upos]", "{ X -> Y; Y [form=le] }", {"Yes": 1, "No": 4}),
    ],
)
def test_clustering_keys(text, key, table):
    if table is None:
        table = {
            "(comp,x,__undefined__)": 1,
            "(det,__undefined__,yes)": 1,
            "(nsubj,__undefined__,yes)": 1,
        }
    assert dict(arcwise.load(PROBES).query(f"pattern {{ {text} }}").by(key)) == table


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pattern { X []; X.lemma = lex.verb }", "a lexicon cannot be translated"),
        ("pattern { M -[parseme=MWE]-> V }", "the edge feature parseme cannot be translated"),
        (r'pattern { X [form=re"\(.\)\1"] }', "a back-reference"),
        ("pattern { global.is_pretty }", "the global constraint is_pretty"),
        ("pattern { X [] } commands { del_node X }", "write a repair"),
        ("pattern { X [upos=VERB }", "unexpected '}'"),
        ("pattern { X []; Y []; X >< Y }", "two edges"),
        ("pattern { X []; X.Num > many }", "expected a number"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(arcwise.FormulaError, match=re.escape(cause)):
        arcwise.load(PROBES).query(text)


def test_every_front_end_takes_a_request(cli):
    Path("r.req").write_bytes(f"\ufeff% A comment.\r\n{OBJECTS}\r\n".encode())
    count = len(arcwise.load(ENGLISH).query("<obj> & !<nsubj>"))
    assert count > 0
    for arguments in (["--grew", OBJECTS], [OBJECTS], ["--grew", "r.req"], ["r.req"]):
        assert cli("query", *arguments, ENGLISH, "--count") == (0, f"{count}\n", "")
    for script in (OBJECTS, OBJECTS.replace("} w", "}\n% More.\nw"), ".grew r.req"):
        out = cli("shell", ENGLISH, stdin=f"{script}\n.formula\n".encode()).out
        assert re.findall(r"(?m)^(\d+) match", out) == [str(count)]
        assert out.endswith("V: (<obj> O:* & !<nsubj>)\n")
    assert len(arcwise.load(ENGLISH).query(OBJECTS)) == count
    assert cli("query", "--grew", "r.req", ENGLISH, "-o", "r.req").status == 2


def test_the_formula_is_shown_with_no_treebank(cli):
    shown = cli("query", "--grew", EXAMPLES / "objects.req", "--show-formula").out
    assert shown == "V: (VERB & <obj> O:* & !<nsubj>)\n"


def test_matchings_keep_their_edges_through_samples_and_streams(cli, small_shards):
    request = "pattern { e: X -> Y; Y [upos=DET] }"
    whole = cli("query", request, ENGLISH, "--show", "e.label", "--format", "csv").out.splitlines()
    for option in ("--sample", "--limit"):
        some = cli("query", request, ENGLISH, "--show", "e.label", "--format", "csv", option, "15")
        assert len(set(some.out.splitlines()) & set(whole)) == 16


def test_an_empty_file_is_no_request(cli, tmp_path):
    (tmp_path / "empty.req").write_text("% Nothing is asked.\n")
    ran = cli("query", "empty.req", PROBES, "--count")
    assert ran.status == 2
    assert "the request is empty" in ran.err
