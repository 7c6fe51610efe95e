"""Formulas on a loaded treebank, each asked once, against the same question in Udapi."""

import gc
import re
import warnings
from statistics import geometric_mean

from harness import agree, heading, row, timed
from udapi.core.document import Document

import arcwise


def children(node, relation):
    return (child for child in node.children if child.deprel == relation)


def has(node, relation):
    return any(child.deprel == relation for child in node.children)


def conjuncts(node):
    for child in children(node, "conj"):
        yield child
        yield from conjuncts(child)


def depth(node):
    steps = 0
    while not node.parent.is_root():
        node = node.parent
        steps = steps + 1
    return steps


def below_relative_clause(node):
    while not node.parent.is_root():
        node = node.parent
        if node.deprel == "acl:relcl":
            return True
    return False


def differ(one, other):
    return one and other and not set(one.split(",")) & set(other.split(","))


def twins(node):
    relations = [child.deprel for child in node.children]
    return len(set(relations)) < len(relations)


def next_sibling_is_cc(node):
    after = node.next_node
    return after and after.deprel == "cc" and after.parent is node.parent and node.deprel != "root"


CAPITAL = re.compile("[A-Z].*")
QUESTIONS = {
    "VERB & <nsubj> & <obj>": lambda n: n.upos == "VERB" and has(n, "nsubj") and has(n, "obj"),
    "lemma=be": lambda n: n.lemma == "be",
    "VERB & !<nsubj>": lambda n: n.upos == "VERB" and not has(n, "nsubj"),
    "Tense=Past": lambda n: "Past" in n.feats["Tense"].split(","),
    "form~/[A-Z].*/ & id > 1 & !PROPN": lambda n: (
        n.ord > 1 and n.upos != "PROPN" and CAPITAL.fullmatch(n.form)
    ),
    "deprel=nsubj & <head & before>": lambda n: n.deprel == "nsubj" and 0 < n.parent.ord < n.ord,
    "VERB & <obl> <case> lemma=in": lambda n: (
        n.upos == "VERB"
        and any(c.lemma == "in" for o in children(n, "obl") for c in children(o, "case"))
    ),
    "VERB & <child+> PronType=Rel": lambda n: (
        n.upos == "VERB" and any("Rel" in d.feats["PronType"].split(",") for d in n.descendants)
    ),
    "PRON & <head+> deprel=acl:relcl": lambda n: n.upos == "PRON" and below_relative_clause(n),
    "v:VERB & <conj+> lemma = v.lemma": lambda n: (
        n.upos == "VERB" and any(c.lemma == n.lemma for c in conjuncts(n))
    ),
    "n:NOUN & <det> Number != n.Number": lambda n: (
        n.upos == "NOUN"
        and any(differ(d.feats["Number"], n.feats["Number"]) for d in children(n, "det"))
    ),
    "VERB & <nsubj> s:* & <obj> o:* & o.id < s.id": lambda n: (
        n.upos == "VERB"
        and any(o.ord < s.ord for s in children(n, "nsubj") for o in children(n, "obj"))
    ),
    "x:* & <child> y:* & <child> (!y & deprel = y.deprel)": twins,
    "<nsubj, self, obj>": lambda n: (
        any(s.ord < n.ord for s in children(n, "nsubj"))
        and any(o.ord > n.ord for o in children(n, "obj"))
    ),
    "count(child, !PUNCT) >= 6": lambda n: sum(c.upos != "PUNCT" for c in n.children) >= 6,
    "count(child+, NOUN) > 3": lambda n: sum(d.upos == "NOUN" for d in n.descendants) > 3,
    "deprel=obj & <sibling> deprel=iobj": lambda n: n.deprel == "obj" and has(n.parent, "iobj"),
    "<sibling & next> deprel=cc": next_sibling_is_cc,
    "depth >= 7": lambda n: depth(n) >= 7,
    "nonprojective": lambda n: n.is_nonprojective(),
}


def run(bench):
    warnings.simplefilter("ignore", arcwise.ArcwiseWarning)
    corpus = bench.corpus(bench.words)
    our_load, bank = timed(lambda: arcwise.load(corpus, cache=False))
    # The collector's passes over Udapi's millions of objects would be charged to either side.
    gc.disable()
    their_load, document = timed(lambda: Document(corpus))
    nodes = list(document.nodes)
    bank.query("X & form~/x/")  # imports the parser and Polars
    print(f"{len(nodes):,} words, loaded in {our_load:.1f} s; Udapi took {their_load:.1f} s.\n")
    heading("Formula", "Matches", "Udapi", "arcwise", "Ratio")
    ratios = []
    for formula, test in QUESTIONS.items():
        ours, found = timed(lambda formula=formula: len(bank.query(formula)))
        theirs, expected = timed(lambda test=test: sum(1 for _ in filter(test, nodes)))
        agree(formula, found, expected)
        ratios.append(theirs / ours)
        row(
            f"`{formula}`",
            f"{found:,}",
            f"{theirs * 1000:.0f} ms",
            f"{ours * 1000:.1f} ms",
            f"{ratios[-1]:.0f}x",
        )
    print(f"\nGeometric mean {geometric_mean(ratios):.0f}x, least {min(ratios):.0f}x.")
    gc.enable()
