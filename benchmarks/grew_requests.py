"""Grew's requests against the formulas that one would write for them, loaded and from files."""

import statistics
import time
import warnings

from harness import agree, heading, row, tool, words_in

import arcwise
from arcwise import workflows

# Each formula is counted in every way, so that it gives Grew's number on UD data.
PAIRS = {
    "W [upos=NOUN, Number=Plur]": "NOUN & Number=Plur",
    'W [lemma="be"|"have", xpos<>"VBZ"]': "lemma in {be, have} & xpos!=VBZ",
    'W [form=re"[A-Z][a-z]+", upos<>PROPN]': "form~/[A-Z][a-z]+/ & upos!=PROPN",
    "W [SpaceAfter=No, upos<>PUNCT]": "misc.SpaceAfter=No & !PUNCT",
    "W [Promoted=Yes]": "misc.Promoted=Yes",
    "H -[nmod]-> D": "<nmod> d:*",
    "H -[1=obl, !enhanced]-> D": "<obl:*> d:*",
    "H -[1=obl]-> D": "h: <obl:* | E:obl:*> d: (e: arc(h, d) & e.deprel=obl:*)",
    "H -[E:nsubj]-> D } without { H -[nsubj]-> D": "h: <E:nsubj> d: !<^nsubj> h",
    "V -[obj]-> O } without { V -[nsubj]-> *": "!<nsubj> & <obj> o:*",
    "A [upos=ADP]; B [upos=DET]; C [upos=NOUN]; A < B; B < C": (
        "ADP & <E:next> (DET & <E:next> NOUN)"
    ),
    "V -[obj]-> O; V -[obl]-> P; O >> P": "<obj> o:* & <obl> p: id < o.id",
    "V -[obl]-> A; V -[obl]-> B": "<obl> a:* & <obl> b: !a",
    "H -[nmod]-> D; H.Number <> D.Number": "<nmod> d: Number != head.Number",
    "H -[conj]-> C; length(H,C) >= 10": "h: <conj> c: abs(position(c) - position(h)) >= 10",
    "A [upos=SCONJ]; V [upos=VERB]; V ->> A": "SCONJ & <(head | E:head)+> v: VERB",
    "V [upos=VERB] } with { V -[obl]-> A; A -[case]-> C": "VERB & <obl> <case>",
    "Q [upos=INTJ] } without { V [upos=VERB|AUX]": "INTJ & !<E:sentence> (VERB | AUX)",
    "e: A -[!enhanced]-> B; f: C -[amod]-> D; e << f; B [upos=ADV]": (
        "ADV & b: <head> a: somewhere d: (deprel=amod & !a & !b & <head> (!a & !b) & "
        "min(id, head) <= min(a.id, b.id) & max(a.id, b.id) <= max(id, head))"
    ),
}


def loaded_seconds(bank, asked, **options):
    times = []
    for _ in range(7):
        started = time.perf_counter()
        count = workflows.count(bank.project, asked, **options).value
        times.append(time.perf_counter() - started)
    return statistics.median(times), count


def run(bench):
    warnings.simplefilter("ignore", arcwise.ArcwiseWarning)
    corpus = bench.corpus(250_000)
    bank = arcwise.load(corpus)
    print(f"{words_in(corpus):,} words. The commands use no cache.\n")
    heading(
        "Request", "Matchings", "Loaded", "Against the formula", "Command", "Against the formula"
    )
    for clauses, formula in PAIRS.items():
        request = f"pattern {{ {clauses} }}"
        ours, count = loaded_seconds(bank, request)
        plain, plain_count = loaded_seconds(bank, formula, every_way=True, empty_nodes=True)
        agree(request, count, plain_count)
        command = [tool("arcwise"), "query", "--count", "--no-cache"]
        (from_file, plain_from_file), _ = bench.race(
            [*command, request, corpus], [*command, "--all", "--empty-nodes", formula, corpus]
        )
        row(
            f"`{request}`",
            f"{count:,}",
            f"{ours * 1000:.1f} ms",
            f"{ours / plain:.1f}",
            f"{from_file * 1000:.0f} ms",
            f"{from_file / plain_from_file:.1f}",
        )
