"""Random requests against a matcher that tries every assignment on a graph like Grew's own."""

import re
from itertools import product
from random import Random

import pytest
from generators import TAGS, sentence
from hypothesis import given
from hypothesis import strategies as st

import arcwise

pytestmark = pytest.mark.filterwarnings("ignore::arcwise.ArcwiseWarning")


class Graph:
    """Nodes are positions, with node 0 first. An edge is its source, its target and its label."""

    def __init__(self, text):
        rows = [line.split("\t") for line in text.strip().split("\n") if line[0] != "#"]
        rows = [row for row in rows if "-" not in row[0]]
        place = {"0": 0} | {row[0]: number for number, row in enumerate(rows, 1)}
        self.features = [{"form": "__0__"}]
        self.edges = []
        for row in rows:
            feats = dict(item.split("=") for item in row[5].split("|") if "=" in item)
            self.features.append({"form": row[1], "upos": row[3], **feats})
            arcs = [(row[6], row[7])]
            arcs += [
                (h, f"E:{r}") for h, _, r in (item.partition(":") for item in row[8].split("|"))
            ]
            self.edges += [(place[h], place[row[0]], label) for h, label in arcs if h in place]

    def below(self, node):
        found = {node}
        for _ in self.features:
            found |= {target for source, target, _ in self.edges if source in found}
        return found


def without_repeated_arcs(text):
    """UD forbids an item twice in DEPS, and Grew's graphs cannot hold one twice."""
    return re.sub(r"\t([^\t|]+:[^\t|]+)\|\1\t", r"\t\1\t", text)


LABELS = {
    "->": lambda label: True,
    "-[obj]->": lambda label: label == "obj",
    "-[root]->": lambda label: label == "root",
    "-[nmod|E:obj]->": lambda label: label in ("nmod", "E:obj"),
    "-[E:obj]->": lambda label: label == "E:obj",
    "-[^obj|nmod]->": lambda label: label not in ("obj", "nmod"),
    "-[1=nmod]->": lambda label: label.removeprefix("E:").split(":")[0] == "nmod",
    "-[1=nmod, !2]->": lambda label: label.removeprefix("E:") == "nmod",
    '-[re"[nor].*"]->': lambda label: label[0] in "nor",
    '-[re"n?.*obj"]->': lambda label: label.endswith("obj"),
    '-[re"nmod\\|E:obj"]->': lambda label: label in ("nmod", "E:obj"),
    "-[!enhanced]->": lambda label: not label.startswith("E:"),
    "-[enhanced=yes, 1<>obj]->": lambda label: label[:2] == "E:" and label != "E:obj",
}


def clause(random, names):
    """Its text, its nodes, and a function from a graph and an assignment to its number of ways."""
    a, b = random.sample(names, 2)
    arrow = random.choice(list(LABELS))
    tag = random.choice(TAGS)

    def edges(graph, source, target):
        fitting = (edge for edge in graph.edges if LABELS[arrow](edge[2]))
        return sum(source in (None, s) and target in (None, t) for s, t, _ in fitting)

    def case(graph, node):
        return graph.features[node].get("Case")

    return random.choice(
        [
            *[(f"{a} {arrow} {b}", [a, b], lambda g, at: edges(g, at[a], at[b]))] * 5,
            (f"{a} {arrow} *", [a], lambda g, at: edges(g, at[a], None) > 0),
            (f"* {arrow} {a}", [a], lambda g, at: edges(g, None, at[a]) > 0),
            (f"{a} [upos={tag}]", [a], lambda g, at: g.features[at[a]].get("upos") == tag),
            (f"{a} [!Case]", [a], lambda g, at: case(g, at[a]) is None),
            (f"{a} [Case<>Acc]", [a], lambda g, at: case(g, at[a]) not in (None, "Acc")),
            (f"{a} < {b}", [a, b], lambda g, at: at[a] + 1 == at[b]),
            (f"{a} >> {b}", [a, b], lambda g, at: at[a] > at[b]),
            (f"{a} ->> {b}", [a, b], lambda g, at: at[b] in g.below(at[a])),
            (f"length({a},{b}) = 2", [a, b], lambda g, at: abs(at[a] - at[b]) == 2),
            (
                f"{a}.Case = {b}.Case",
                [a, b],
                lambda g, at: bool(case(g, at[a])) and case(g, at[a]) == case(g, at[b]),
            ),
        ]
    )


class Item:
    def __init__(self, random, names):
        clauses = {text: rest for text, *rest in (clause(random, names) for _ in range(2))}
        clauses = dict(list(clauses.items())[: random.randint(1, 2)])
        self.nodes = list(dict.fromkeys(node for nodes, _ in clauses.values() for node in nodes))
        self.ways = [ways for _, ways in clauses.values()]
        self.text = "; ".join([*(f"{node} []" for node in self.nodes), *clauses])

    def matchings(self, graph, outer):
        new = [node for node in self.nodes if node not in outer]
        for choice in product(range(len(graph.features)), repeat=len(new)):
            at = outer | dict(zip(new, choice, strict=True))
            injective = [place for node, place in at.items() if not node.endswith("$")]
            if len(set(injective)) == len(injective):
                count = 1
                for ways in self.ways:
                    count *= ways(graph, at)
                yield from [at] * count


@pytest.mark.parametrize(
    "kind", [{}, {"enhanced": True}, {"broken": True, "enhanced": True}], ids=str
)
@given(st.integers(0, 2**64))
def test_counts_are_those_of_trying_every_assignment(kind, seed):
    random = Random(seed)
    texts = [without_repeated_arcs(sentence(random, longest=4, **kind)) for _ in range(3)]
    pattern = Item(random, ["A", "X", "C$"])
    other = Item(random, ["A", "X", "D", "head$"])
    keyword = random.choice(["with", "without", ""])
    request = f"pattern {{ {pattern.text} }}"
    if keyword:
        request += f" {keyword} {{ {other.text} }}"

    expected = 0
    for graph in map(Graph, texts):
        for at in pattern.matchings(graph, {}):
            is_met = next(other.matchings(graph, at), None) is not None
            expected += not keyword or is_met == (keyword == "with")
    bank = arcwise.Treebank.from_text("".join(texts))
    matches = bank.query(request)
    assert len(matches) == expected, f"{request}\n{''.join(texts)}"
    if not kind:
        assert len(bank.query(matches.formula, every_way=True)) == expected, request
