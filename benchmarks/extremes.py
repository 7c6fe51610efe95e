"""Inputs at the limits and past them, each under a cap of 1 GB. Needs Linux, and the `dask` extra.

Each has to end within ten seconds, with its result or with a clear refusal.
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import threading
from pathlib import Path

from harness import heading, measured, row, tool

CAP_BYTES = 1 << 30
SECONDS = 10
# These mean that the cap, and not one of our limits, stopped the work.
OUT_OF_MEMORY = ("out of memory", "allocat")
PAIRS = "a:* & <after | before> b:*"
FILES = {
    "blank.conllu": "\n" * 2_000_000,
    "no-form.conllup": "# global.columns = ID UP:PRED\n# sent_id = a\n# text = Go\n1\tgo.01\n\n",
    "long.rules": 'check c "c" never X\nrepair r "r" when x: id=2 & X do set x.upos = NOUN',
    "pairs.rules": 'repair r "r" when x: !misc.N=* & <after | before> y:* do set x.misc.N = y.id',
    "long-entry.txt": "give up\nas well as one can be under the circumstances of today\n",
}
SLOTS = ("the {*} {*} {*} {*}", "be {NOUN} {VERB} {*} {*}", "the {*} {!PUNCT} {!X} {!SYM}")
# What the Python cases share. An ArcwiseError ends them as it would end the command.
PYTHON = """
import sys, arcwise
try:
    {}
except arcwise.ArcwiseError as error:
    print("error:", error, file=sys.stderr)
    sys.exit(2)
"""


def command(*arguments):
    return [tool("arcwise"), *arguments, "--no-cache"]


def python(statement):
    return [sys.executable, "-c", PYTHON.format(statement)]


def chain_of_words(length):
    lines = (f"{n}\tw\tw\tX\t_\t_\t{n - 1}\tdep\t_\t_\n" for n in range(1, length + 1))
    return "".join(lines) + "\n"


def growth_cases(bench):
    corpus = bench.corpus()
    paths = [f"{number}.conllu" for number in range(2000)]
    for number, path in enumerate(paths):
        sentence = bench.sentences[number % len(bench.sentences)]
        (bench.folder / path).write_text(sentence, encoding="utf-8")
    yield "`check`, 2,000 paths", command("check", *paths)
    yield "`check`, 2 MB of blank lines", command("check", "blank.conllu")

    for length in (4000, 20_000):
        (bench.folder / "long.conllu").write_text(chain_of_words(length))
        page = ["long.conllu", "--rules", "long.rules", "--format", "html"]
        for task in (["query", "*"], ["check"], ["repair", "--diff"]):
            yield f"`{task[0]}`, a sentence of {length:,} words as HTML", command(*task, *page)

    tag = ["mwe", "tag", corpus, "--lexicon"]
    for entry in SLOTS:
        lexicon = f"expression\tflexibility\tlink\n{entry}\tflexible\tmwe_loose\n"
        (bench.folder / "slots.tsv").write_text(lexicon)
        yield f"`mwe tag`, `{entry}` by `mwe_loose`", command(*tag, "slots.tsv")
    long_entry = command(*tag, "long-entry.txt", "--flexibility", "flexible")
    yield "`mwe tag`, a flexible entry of 11 words", long_entry

    cell = f"stats = arcwise.load({corpus!r}).stats('lemma'); repr(stats); stats._repr_html_()"
    yield '`stats("lemma")` in a notebook', python(cell)


def combination_cases(bench):
    """Over 2,000,000 pairs of words in a shard."""
    corpus = bench.corpus(130_000)
    Path(f"{corpus}.gz").write_bytes(gzip.compress(Path(corpus).read_bytes(), compresslevel=1))
    for kind, file in (("plain", corpus), ("compressed", f"{corpus}.gz")):
        yield f"`mwe rank`, all pairs, {kind}", command("mwe", "rank", file, "--formula", PAIRS)
        yield f"`repair`, all pairs, {kind}", command("repair", file, "--rules", "pairs.rules")


def odd_cases(bench):
    yield "`check`, no FORM", command("check", "no-form.conllup")
    name = os.fsdecode(b"caf\xe9.conllu")
    (bench.folder / name).write_text(bench.sentences[0], encoding="utf-8")
    table = ["query", "*", "--format", "tsv"]
    yield "`check`, a name that is not UTF-8", command("check", name)
    yield "`query`, a name that is not UTF-8", command(*table, name)
    for option in ("--show", "--jobs"):
        yield f"`query {option}`, 30 digits", command(*table, bench.corpus(), option, "9" * 30)
    yield "`from_text(None)`", python("arcwise.Treebank.from_text(None)")
    yield "`Lexicon.parse`, a quoted heading", python(r"""arcwise.Lexicon.parse('"GA\tx"\n')""")


def cluster_cases(bench):
    """The only worker is killed two seconds into the work."""
    corpus = bench.corpus(2_000_000)
    local = ["--host", "127.0.0.1", "--scheduler-file", "dask.json", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    scheduler, worker = (
        subprocess.Popen([tool("dask"), *role, *local], cwd=bench.folder, stderr=subprocess.DEVNULL)
        for role in (["scheduler", "--port", "0"], ["worker", "--no-nanny", "--nthreads", "1"])
    )
    try:
        from distributed import Client

        with Client(scheduler_file=str(bench.folder / "dask.json"), timeout=60) as client:
            client.wait_for_workers(1, timeout=60)
        address = json.loads((bench.folder / "dask.json").read_text())["address"]
        threading.Timer(2, worker.kill).start()
        yield "`check`, the last worker dies", command("check", corpus, "--scheduler", address)
    finally:
        for process in (worker, scheduler):
            process.kill()
            process.wait()


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))


def outcome(run):
    if run.seconds > SECONDS:
        return "FAILED: too slow"
    if any(sign in run.messages for sign in OUT_OF_MEMORY):
        return "FAILED: out of memory"
    if "Traceback" in run.messages or run.status not in (0, 1, 2):
        return "FAILED: crashed"
    if run.status == 2:
        return "refused: " + run.messages.rpartition("error: ")[2].splitlines()[0]
    return "result"


def run(bench):
    for name, text in FILES.items():
        (bench.folder / name).write_text(text)
    heading("Case", "Time", "Memory", "Outcome")
    for cases in (growth_cases, combination_cases, odd_cases, cluster_cases):
        for name, arguments in cases(bench):
            done = measured(arguments, 3 * SECONDS, cwd=bench.folder, preexec_fn=cap_memory)
            said = outcome(done).replace(f"{bench.folder}{os.sep}", "")
            row(name, f"{done.seconds:.1f} s", f"{done.megabytes} MB", said)
