"""Random repairs on random treebanks."""

from random import Random

import networkx as nx
import pytest
from generators import Formulas, sentence
from hypothesis import given
from hypothesis import strategies as st
from reference import Model
from support import AWKWARD

import arcwise
from arcwise.logic.language import syntax as s
from arcwise.repair.actions import NO_LINE, ROOT_LINE, ActionList
from arcwise.repair.draft import Draft
from arcwise.repair.rows import Layout, PassedOver
from arcwise.treebank.formats import CONLLU


def random_rules(random):
    pick, rules = random.choice, []
    for number in range(pick([1, 1, 2])):
        formulas = Formulas(random)
        other = f" & <{formulas.path((), 1)}> y: {formulas.formula(('x',), 0)[0]}"
        names = pick([("x",), ("x", "y"), ("x", "y")])
        condition = f"x: {formulas.formula((), pick([0, 1]))[0]}{other * (len(names) - 1)}"
        condition += pick(
            ["", "", " & !<child> deprel=obj", " & !<sibling> Case=Dat", " & <prev> !misc.K=z"]
        )
        actions = [_action(random, names, f"new{index}") for index in range(pick([1, 1, 2]))]
        rules.append(f'repair r{number} "r" when {condition} do {", ".join(actions)}')
    return pick(["{}", "{}", "repeat {{ {} }}"]).format("\n".join(rules))


def _action(random, names, new):
    pick = random.choice
    a, b = pick(names), pick([*names, "x.head", "x.next"])
    value = pick(
        [
            "deprel = obj",
            "deprel = conj",
            "Case = Dat",
            "misc.K = z",
            f"lemma = {b}.form",
            "form = c",
        ]
    )
    return pick(
        [
            *[f"set {a}.{value}"] * 6,
            *[f"attach {a} to {b}{pick(['', ' as obj'])}"] * 4,
            *(
                f"attach {a} to root",
                f"promote {a}",
                f"move child of {a} to {b}",
                f"unset {a}.Case",
            ),
            *(
                f"link {a} to {b} as obj",
                f"unlink {a} from {b}",
                f"delete {a}",
                f"merge {a} into {b}",
            ),
            *(f"place {a} {pick(['before', 'after'])} {b}", f"fuse {a} to {b}", f"unfuse {a}"),
            f"insert {pick(['', 'empty'])} {new} {pick(['before', 'after'])} {a}, set {a}.upos = X",
            f"split {a} into p and {new}: q, set {a}.upos = X",
        ]
    )


class Unsettled(Exception):
    pass


def one_at_a_time(text, repairs):
    """The reading that the docs give, with the plain evaluator finding each match."""
    edits = 0
    while True:
        before = edits
        for repair in repairs:
            while (new := _first_edit(text, repair)) is not None:
                text, edits = new, edits + 1
                if edits > 150 or text.count("\n") > 24:
                    raise Unsettled
        if edits == before or not repairs[0].repeats:
            return text


def _first_edit(text, repair):
    model = Model(text)
    lines = {line.split("\t")[0]: number for number, line in enumerate(text.split("\n"))}
    for node in model.words:
        for way in model.nearest_first(model.ways(repair.condition, node, {}), node):
            draft = Draft(text, Layout(CONLLU))
            operands = [_operands(model, lines, action, node, way) for action in repair.actions]
            try:
                if draft.apply(ActionList(repair.actions).apply, operands):
                    return draft.text()
            except PassedOver:
                pass
    return None


def _operands(model, lines, action, node, way):
    def line(attribute):
        return (
            ROOT_LINE
            if attribute.name == "root"
            else lines.get(model.located(attribute, node, way), NO_LINE)
        )

    def text(value):
        return (
            value.text if isinstance(value, s.Literal) else "".join(model.values(value, node, way))
        )

    moved = model.reach(s.CHILD, way[action.words[0].name], way) if action.path else []
    return [*map(line, action.words), *sorted(map(lines.get, moved))], [*map(text, action.texts)]


def cycles_and_roots(sentence):
    return len(list(nx.simple_cycles(sentence.to_networkx()))), sum(
        w.head == 0 for w in sentence.words
    )


@pytest.mark.parametrize("kind", [{}, {"enhanced": True}, {"broken": True}], ids=str)
@given(st.integers(0, 2**64))
def test_batches_equal_one_at_a_time_and_keep_trees(kind, seed):
    random = Random(seed)
    texts = [sentence(random, longest=5, **kind).rstrip("\n") for _ in range(5)]
    source = random_rules(random)
    rules, bank = arcwise.Rules.parse(source), arcwise.Treebank.from_text("\n\n".join(texts))
    try:
        expected = "\n\n".join(one_at_a_time(text, rules.repairs) for text in texts)
    except Unsettled:
        return
    repaired = bank.repair(rules)
    assert repaired.to_conllu() == expected, source
    # Reading it afresh refuses dangling heads and IDs out of sequence.
    for old, new in zip(bank, arcwise.Treebank.from_text(expected), strict=True):
        (cycles, roots), (new_cycles, new_roots) = cycles_and_roots(old), cycles_and_roots(new)
        assert new_roots <= max(1, roots), source
        assert new_cycles <= cycles, source
        if not kind.get("broken"):
            assert nx.is_arborescence(new.to_networkx()), source
            assert new_roots == 1


NOTHING = arcwise.Rules.parse(
    'repair a "a" when x: false do delete x repair b "b" when x:* do set x.lemma = x.lemma'
)


def test_idle_rules_return_the_bytes(small_shards):
    assert arcwise.load(AWKWARD).repair(NOTHING).to_conllu().encode() == AWKWARD.read_bytes()


def test_idle_rules_return_the_bytes_of_real_files(shared):
    paths = [*(shared / "data").rglob("*.conllu"), *(shared / "data").rglob("*.cupt")]
    assert paths
    for path in paths:
        assert arcwise.load(path).repair(NOTHING).to_conllu().encode() == path.read_bytes()
