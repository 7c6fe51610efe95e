"""How long the shell keeps one waiting, with a large treebank loaded."""

import io
from argparse import Namespace
from statistics import median

from harness import heading, row, timed
from query_loaded import QUESTIONS

from arcwise.shell.repl.commands import execute
from arcwise.shell.repl.completion import Scope, complete
from arcwise.shell.repl.session import Session
from arcwise.shell.terminal import Output


def run(bench):
    options = Namespace(rules=None, input_format=None, no_cache=True, jobs=None, scheduler=None)
    session = Session(options, Output(io.BytesIO()), 20)
    session.load([bench.corpus(bench.words)])
    preparing, _ = timed(session.bank.inventory.prepare)
    scope = Scope(session.bank.inventory, session.rules, session.bank.columns)
    typed = [formula[:end] for formula in QUESTIONS for end in range(len(formula))]
    times = {
        "Completion, after each key": [timed(lambda t=t: complete(t, scope))[0] for t in typed],
        "A formula's count and first page": [
            timed(lambda f=f: execute(session, f))[0] for f in QUESTIONS
        ],
    }
    print(
        f"{session.bank.word_count:,} words. Counting values for completion "
        f"took {preparing:.1f} s, in the background.\n"
    )
    heading("Step", "Tries", "Median", "Slowest")
    for step, taken in times.items():
        row(step, len(taken), f"{median(taken) * 1000:.1f} ms", f"{max(taken) * 1000:.0f} ms")
