"""`repair` against the same change in Udapi, and `score` against udeval."""

import json
import re
import sys

from harness import agree, heading, row, tool, words_in

# A script of its own is several times faster than `udapy util.Eval`, and more so with no collector.
UDAPI = """
import gc, os, sys
gc.disable()
from udapi.core.document import Document
document = Document(sys.argv[1])
def change():
    for node in list(document.nodes):
        {}
change()
sys.stdout.write(document.to_conllu_string())
sys.stdout.flush()
os._exit(0)
"""
REPAIRS = {
    "Relabel bare obliques": (
        "when x: deprel=obl:unmarked & !<case> do set x.deprel = obl:bare",
        'if node.deprel == "obl:unmarked" and not any(c.deprel == "case" for c in node.children):'
        ' node.deprel = "obl:bare"',
    ),
    "Relabel every det": (
        "when x: deprel=det do set x.deprel = det:x",
        'if node.deprel == "det": node.deprel = "det:x"',
    ),
    "Move each cc to the first conjunct": (
        "when x: deprel=cc & <head> (deprel=conj & <head> g: !deprel=conj) do attach x to g",
        'if node.deprel == "cc" and node.parent.deprel == "conj"'
        ' and node.parent.parent.deprel != "conj": node.parent = node.parent.parent',
    ),
    "Move all punctuation to the root": (
        "when x: deprel=punct & <head+> r: root do attach x to r",
        'if node.deprel == "punct": node.parent = node.root.children[0]',
    ),
}


def trees(output):
    return re.findall(rb"(?m)^\d+\t(?:[^\t]*\t){5}([^\t]*\t[^\t]*)", output)


def run(bench):
    corpus = bench.corpus(bench.words // 2)
    rules = bench.folder / "bench.rules"
    print(
        f"{words_in(corpus):,} words, no cache. Udapi leaves "
        "DEPS behind; arcwise keeps it in step.\n"
    )
    heading("Repair", "Edits", "Udapi", "arcwise", "Ratio")
    for name, (rule, code) in REPAIRS.items():
        rules.write_text(f'repair r "r" {rule}')
        (theirs, ours), outputs = bench.race(
            [sys.executable, "-c", UDAPI.format(code), corpus],
            [tool("arcwise"), "repair", corpus, "--rules", str(rules), "--no-cache"],
            runs=min(3, bench.runs),
        )
        agree(name, *(trees(done.stdout) for done in outputs))
        edits = outputs[1].stderr.split()[3].decode()
        row(name, edits, f"{theirs:.2f} s", f"{ours:.2f} s", f"{theirs / ours:.1f}x")

    gold = bench.corpus()
    system = bench.folder / "system.conllu"
    system.write_bytes(
        bench.race([tool("arcwise"), "repair", gold, "--rules", str(rules)], runs=0)[1][0].stdout
    )
    ours = [tool("arcwise"), "score", gold, str(system), "--format", "json"]
    (theirs, *times), (report, scores, _) = bench.race(
        [tool("udeval"), "-v", gold, str(system)],
        [*ours, "--no-cache"],
        ours,
        runs=min(3, bench.runs),
    )
    expected = dict(re.findall(r"(?m)^(\w+) *\|[^|]*\|[^|]*\| *([\d.]+)", report.stdout.decode()))
    agree(
        "score",
        *zip(
            *((f1, float(expected[name])) for name, f1 in json.loads(scores.stdout).items()),
            strict=True,
        ),
    )
    print()
    heading("Words scored", "udeval", "No cache", "Cached")
    row(
        f"{words_in(gold):,}",
        f"{theirs:.2f} s",
        *(f"{time:.2f} s ({theirs / time:.1f}x)" for time in times),
    )
