"""Time and memory as the corpus grows tenfold and fiftyfold. Needs Linux, and 8 GB of disk."""

import os
from pathlib import Path

from harness import heading, measured, row, tool


def cost(arguments):
    run = measured([tool("arcwise"), *arguments, "--no-cache"])
    assert run.status in (0, 1), arguments
    return f"{run.seconds:.1f} s, {run.megabytes} MB"


def run(bench):
    rules = bench.folder / "growth.rules"
    corpus = bench.folder / "growth.conllu"
    rules.write_text('repair r "r" when x: deprel=nmod:poss do set x.deprel = det:poss')
    commands = {
        "query": ["query", "VERB & <nsubj> s:PRON & !<obj>", corpus],
        "check": ["check", corpus],
        "repair": ["repair", corpus, "--rules", rules],
    }
    # Each sentence gets an id of its own, as in a real corpus.
    parts = Path(bench.corpus(bench.words)).read_bytes().split(b"# sent_id = ")
    copies = 0
    count = 0
    heading("Words", *commands)
    for times in (1, 10, 50):
        with corpus.open("ab") as stream:
            for _ in range(times - copies):
                stream.write(
                    parts[0]
                    + b"".join(b"# sent_id = %d-%s" % pair for pair in enumerate(parts[1:], count))
                )
                count += len(parts)
            os.fsync(stream)
        copies = times
        row(f"{times * bench.words:,}", *map(cost, commands.values()))
