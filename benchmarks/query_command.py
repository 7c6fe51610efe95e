"""The whole `query` command: against treesearch, and against the cost of imports."""

import sys

from harness import agree, heading, row, tool

# treesearch gives one result for each way. It is timed on that; an untimed run counts words.
TREESEARCH = """
import sys, treesearch
results = treesearch.load(sys.argv[1]).search(sys.argv[2], ordered=False)
print(sum(1 for _ in results))
"""
DISTINCT = """
import sys, treesearch
pattern = treesearch.compile_query(sys.argv[2])
trees = treesearch.load(sys.argv[1]).trees()
print(sum(len({m["V"] for _, m in treesearch.search_trees([t], pattern)}) for t in trees))
"""
QUESTIONS = {
    "VERB & <nsubj> & <obj>": 'V [upos="VERB"]; S []; O []; V -[nsubj]-> S; V -[obj]-> O;',
    "lemma=be": 'V [lemma="be"];',
    "VERB & !<nsubj>": 'V [upos="VERB"]; V !-[nsubj]-> _;',
    "VERB & <obl> <case> lemma=in": (
        'V [upos="VERB"]; O []; C [lemma="in"]; V -[obl]-> O; O -[case]-> C;'
    ),
    "Tense=Past": 'V [feats.Tense="Past"];',
}


def run(bench):
    plain = bench.corpus(bench.words, deps=False)
    whole = bench.corpus(bench.words)
    print(f"{bench.words:,} words. treesearch needs DEPS blanked; the last column keeps DEPS.\n")
    heading("Formula", "Matches", "treesearch", "No cache", "Cached", "No cache, with DEPS")
    for formula, pattern in QUESTIONS.items():
        ours = [tool("arcwise"), "query", "--count", formula]
        theirs = [plain, f"MATCH {{{pattern}}}"]
        (peer, *times), outputs = bench.race(
            [sys.executable, "-c", TREESEARCH, *theirs],
            [*ours, plain, "--no-cache"],
            [*ours, plain],
            [*ours, whole, "--no-cache"],
        )
        _, distinct = bench.race([sys.executable, "-c", DISTINCT, *theirs], runs=0)
        agree(formula, *(int(done.stdout) for done in outputs[1:] + distinct))
        cells = (f"{time:.2f} s ({peer / time:.1f}x)" for time in times)
        row(f"`{formula}`", f"{int(outputs[1].stdout):,}", f"{peer:.2f} s", *cells)

    small = bench.corpus(25_000)
    query = "VERB & <nsubj> s:* & <obj>"
    commands = {
        'python -c "import numpy, polars"': [sys.executable, "-c", "import numpy, polars"],
        "--help": [tool("arcwise"), "--help"],
        "query --count": [tool("arcwise"), "query", query, small, "--count"],
        "query": [tool("arcwise"), "query", query, small],
        "query --no-cache": [tool("arcwise"), "query", query, small, "--no-cache"],
        "query --by lemma": [tool("arcwise"), "query", query, small, "--by", "lemma"],
        "query --format json": [tool("arcwise"), "query", query, small, "--format", "json"],
        "query, with a regex": [tool("arcwise"), "query", "form~/.*ing/", small],
    }
    times, _ = bench.race(*commands.values(), runs=2 * bench.runs + 1)
    print("\n25,000 words.\n")
    heading("Command", "Time", "Against the import")
    for name, time in zip(commands, times, strict=True):
        row(f"`{name}`", f"{time * 1000:.0f} ms", f"{time / times[0]:.2f}")
