"""Subtypes after `:`, `@` and `/`, and the members of DEPS and of MISC's lists."""

import pickle

import pytest
from reference import models
from support import ids

import arcwise
from arcwise.completion import Scope, complete_input
from arcwise.logic.language.builder import parse_formula

ROWS = [
    ("0", "root", "0:root", "Cxn=Conditional,Interrogative|Gloss=,"),
    ("1", "comp:aux", "1:comp:aux", "Cxn=Interrogative|Gloss=a,b"),
    ("1", "comp:aux@pass", "1:comp:aux@pass|2:subj", "CxnElt=1:A.B,1:A.C"),
    ("1", "comp:aux/m", "1:comp:aux/m", "Bridge=1<3,2<3|SplitAnte=4<6,5<6|Split=7<9,8<9"),
    ("1", "comp:auxiliary", "2:subj", "Cxn=Resultative|Cxn=Conditional,Existential"),
    ("2", "subj@expl", "_", "_"),
]
TEXT = "".join(
    f"{number}\tw\tw\tX\t_\t_\t" + "\t".join(row) + "\n" for number, row in enumerate(ROWS, 1)
)


@pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")
@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("deprel=comp:aux:*", [2, 3, 4]),
        ("deprel=comp:aux", [2]),
        ("deprel!=comp:aux:*", [1, 5, 6]),
        ("deprel in {subj:*, root}", [1, 6]),
        ("<subj:*>", [2]),
        ("<^E:comp:aux:*>", [2, 3, 4]),
        ("misc.Cxn=Interrogative", [1, 2]),
        ("misc.Cxn=Conditional", [1, 5]),
        ("misc.Cxn!=Conditional", [2]),
        ("misc.Cxn~/Ex[a-z]+/", [5]),
        ("misc.Cxn = head.misc.Cxn", [2, 5]),
        ('misc.CxnElt="1:A.C"', [3]),
        ('misc.Bridge="2<3" & misc.SplitAnte="4<6" & misc.Split="8<9"', [4]),
        ('misc.Gloss=","', [1]),
        ("misc.Gloss=a", []),
        ("deps=2:subj", [3, 5]),
        ("deps!=2:subj", [1, 2, 4]),
        ("deps=1:comp:aux:*", [2, 3, 4]),
        ("deps~/[^|]*/", [1, 2, 4, 5]),
    ],
)
def test_matches(formula, words):
    assert ids(TEXT, formula) == words
    (model,) = models(TEXT)
    parsed = parse_formula(formula)
    assert [int(node) for node in model.nodes if model.holds(parsed, node, {})] == words


def test_a_whole_list_is_a_value_too():
    assert ids(TEXT, 'misc.Cxn="Conditional,Interrogative"') == [1]
    assert ids(TEXT, 'deps="1:comp:aux@pass|2:subj"') == [3]


@pytest.mark.parametrize("formula", ["<subj:*>", "misc.Cxn=Existential", "<E:comp:aux:*>"])
def test_a_subtype_or_a_member_is_not_called_absent(cli, formula):
    assert cli("query", "--count", formula, stdin=TEXT.encode()) == (0, "1\n", "")


def test_a_worker_matches_deps_as_a_whole_too():
    (shard,) = arcwise.Treebank.from_text(TEXT).project.corpus.map(lambda shard: shard)
    vocabulary = pickle.loads(pickle.dumps(shard.attributes.text("deps").vocabulary))
    assert (vocabulary.separator, vocabulary.is_matched_whole) == ("|", True)


@pytest.mark.parametrize(
    ("typed", "offer"),
    [
        ("deprel=comp:aux:", ("comp:aux:*", "3")),
        ("<subj:", ("subj:*", "1")),
        ("<E:comp:aux:", ("E:comp:aux:*", "3")),
        ("misc.Cxn=Co", ("Conditional", "2")),
        ("deps=2", ("2:subj", "2")),
    ],
)
def test_completion(typed, offer):
    scope = Scope(arcwise.Treebank.from_text(TEXT).inventory, arcwise.Rules())
    assert [suggestion[:2] for suggestion in complete_input(typed, scope)] == [offer]
