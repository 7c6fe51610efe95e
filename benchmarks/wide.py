"""Every operator, output format and command, through each interface, at three sizes."""

import warnings

from harness import finished, heading, row, timed, tool
from shell_latency import loaded_shell

import arcwise
from arcwise.shell.repl.commands import execute

SIZES = (1_000, 250_000, 2_500_000)
OPERATORS = (
    "Case=Gen & Number!=Sing",
    "lemma~/.*[aeiou]{2}.*/i",
    "misc.SpaceAfter=No & sent.id~/.*1/",
    "form = self.lemma",
    "head.id - id > 5 & length < 4",
    "[child] !PUNCT -> <sibling> ADP",
    "<next ; next ; prev> NOUN <-> <before> VERB",
    "<crossing> VERB | gap_degree > 0 | ill_nested",
    "<(nmod | conj){2,3}> <^conj*> NOUN",
    "<(child | head)* & after> x: (ADJ & <head> distance > 3)",
    "<E:child+> PRON & <E:head> *",
    "<child, self, child>(ADJ, NOUN, NOUN)",
    "v:VERB & somewhere (!v & lemma = v.lemma)",
    "<child> a:* & <child> b: (id > a.id & upos = a.upos)",
    "count(after, PUNCT) > count(sibling)",
    "everywhere (NOUN -> <head+> VERB)",
)
FORMULA = "VERB & <obj> o:*"
RULE = 'repair r "r" when x: deprel=obj & NOUN do set x.misc.Seen = Yes'


def commands(corpus, rules):
    query = ["query", FORMULA, corpus]
    yield "query --count", [*query, "--count"]
    yield "query", query
    yield "query --by", [*query, "--by", "lemma,o.upos", "--format", "tsv"]
    yield "query --sample 100", [*query, "--sample", "100"]
    for kind in ("csv", "json", "conllu", "html"):
        yield f"query --format {kind}", [*query, "--format", kind]
    for kind in ("tree", "tikz"):
        yield f"query --format {kind} --limit 1000", [*query, "--format", kind, "--limit", "1000"]
    yield "stats", ["stats", corpus]
    yield "check --rules tree", ["check", corpus, "--rules", "tree"]
    yield "check", ["check", corpus, "--statistics"]
    yield "repair", ["repair", corpus, "--rules", rules]
    yield "repair --diff", ["repair", corpus, "--rules", rules, "--diff"]
    yield "repair --rules tidy", ["repair", corpus, "--rules", "tidy"]
    yield "score", ["score", corpus, corpus]
    yield "convert --to cupt", ["convert", corpus, "--to", "cupt"]


def in_process(corpus):
    seconds, bank = timed(lambda: arcwise.load(corpus))
    yield "API: load", seconds
    for formula in OPERATORS:
        yield f"API: `{formula}`", timed(lambda formula=formula: bank.query(formula))[0]
    matches = bank.query(FORMULA)
    place = f"{corpus}:{matches[-1].line}"
    calls = {
        "by": lambda: matches.by("lemma"),
        "to_frame": matches.to_frame,
        "every Match": lambda: sum(1 for _ in matches),
        "explain": lambda: bank.explain(FORMULA, place),
        "stats": bank.stats,
        "check": lambda: bank.check("tree"),
        "repair": lambda: bank.repair(arcwise.Rules.parse(RULE)),
    }
    yield from ((f"API: {name}", timed(call)[0]) for name, call in calls.items())
    session = loaded_shell(corpus)
    for line in (FORMULA, ".more", ".draw", ".explain", ".by lemma", ".features", RULE):
        name = "a repair" if line is RULE else f"`{line}`"
        yield f"Shell: {name}", timed(lambda line=line: execute(session, line))[0]


def run(bench):
    warnings.simplefilter("ignore", arcwise.ArcwiseWarning)
    rules = bench.folder / "wide.rules"
    times = {}
    rules.write_text(RULE)
    list(in_process(bench.corpus(SIZES[0] * 2)))  # so that imports are not timed
    for corpus in map(bench.corpus, SIZES):
        for name, arguments in commands(corpus, str(rules)):
            command = [tool("arcwise"), *arguments, "--no-cache"]
            times.setdefault(f"`{name}`", []).append(
                timed(lambda c=command: finished(c, (0, 1)))[0]
            )
        for name, seconds in in_process(corpus):
            times.setdefault(name, []).append(seconds)
    print("Milliseconds, one run each. Commands use no cache.\n")
    heading("Task", *(f"{size:,} words" for size in SIZES))
    for name, taken in times.items():
        row(name, *(f"{seconds * 1000:,.0f}" for seconds in taken))
