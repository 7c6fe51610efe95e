"""Random repairs on random treebanks."""

from random import Random
from unittest.mock import patch

import networkx as nx
import pytest
from generators import Formulas, sentence
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import Model
from support import AWKWARD

import arcwise
from arcwise.logic.language import syntax as s
from arcwise.repair.action_list import NO_LINE, ROOT_LINE, ActionList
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
            *(f"add {b}.form to {a}.misc.K", f"remove a from {a}.misc.K", f"add Dat to {a}.Case"),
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


def random_regrouping(random, *, with_other_actions):
    """Rules that split and join, some of them once for each way."""
    pick, rules = random.choice, []
    for number in range(pick([1, 2, 3])):
        condition = pick(
            [Formulas(random).formula((), 0)[0], "sent.length<3", "id=2", "(form=a & !<next>)"]
        )
        actions = [
            pick(
                [
                    f"split sentence {pick(['before', 'after'])} {pick(['x', 'x.head'])}",
                    f"join {pick(['next', 'previous'])} sentence as conj",
                ]
            )
            for _ in range(pick([1, 1, 2]))
        ]
        if with_other_actions:
            actions.insert(pick([0, 1]), _action(random, ("x",), "new"))
        mode = pick(["", "each way"])
        rules.append(f'repair r{number} "r" {mode} when x: {condition} do {", ".join(actions)}')
    return pick(["{}", "{}", "repeat {{ {} }}"]).format("\n".join(rules))


def random_documents(random, kind):
    return "".join(
        random.choice(["", "", "", "", "# newpar\n", "# newdoc\n"])
        + f"# sent_id = s{number}\n"
        + sentence(random, longest=4, **kind)
        for number in range(10)
    )


def repaired_in_shards(text, rules, size):
    """The new text and the log, or None if the rules never settle."""
    with patch("arcwise.treebank.reading.sources.SHARD_BYTES", size):
        bank = arcwise.Treebank.from_text(text)
    try:
        bank = bank.repair(rules)
    except arcwise.RepairError:
        return None
    return bank.to_conllu(), [record for each in bank.rewritten for record in each.records()]


def forms_by_document(text):
    return [
        [word.form for each in arcwise.Treebank.from_text(document) for word in each.words]
        for document in text.split("# newdoc\n")
        if document
    ]


@pytest.mark.parametrize("with_other_actions", [False, True])
@pytest.mark.parametrize("kind", [{}, {"enhanced": True}, {"broken": True}], ids=str)
@settings(max_examples=settings().max_examples // 5)
@given(st.integers(0, 2**64))
def test_splits_and_joins_keep_trees_and_ignore_shards(kind, with_other_actions, seed):
    random = Random(seed)
    text = random_documents(random, kind)
    source = random_regrouping(random, with_other_actions=with_other_actions)
    rules = arcwise.Rules.parse(source)
    result = repaired_in_shards(text, rules, 1 << 20)
    assert repaired_in_shards(text, rules, random.choice([1, 150, 400])) == result, source
    if result is None:
        return
    new_text, _ = result
    sentences = list(arcwise.Treebank.from_text(new_text))
    assert len({each.id for each in sentences}) == len(sentences), source
    if not with_other_actions:
        assert forms_by_document(new_text) == forms_by_document(text), source
    if not kind.get("broken"):
        assert all(cycles_and_roots(each) == (0, 1) for each in sentences), source


@pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")
@given(st.integers(0, 2**64))
def test_each_way_makes_an_edit_for_each_way_that_a_query_counts(seed):
    random = Random(seed)
    bank = arcwise.Treebank.from_text("".join(sentence(random) for _ in range(3)))
    formulas = Formulas(random)
    condition = f"x:* & <{formulas.path((), 1)}> y: {formulas.formula(('x',), 0)[0]}"
    actions = "add w to x.misc.W numbered, insert new before y"
    rules = arcwise.Rules.parse(f'repair r "r" each way when {condition} do {actions}')
    edits = [edit for each in bank.repair(rules).rewritten for edit in each.edits]
    assert len(edits) == len(bank.query(condition, every_way=True)), condition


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
