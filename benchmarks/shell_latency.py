"""How long the shell keeps one waiting, with a large treebank loaded."""

import io
from functools import partial
from statistics import median

from harness import heading, row, timed
from query_loaded import QUESTIONS

import arcwise
from arcwise.completion import Scope
from arcwise.query.inventory import prepare
from arcwise.shell.repl.commands import execute
from arcwise.shell.repl.completion import complete
from arcwise.shell.repl.session import Session
from arcwise.shell.terminal import Output


def loaded_shell(path):
    open_project = partial(arcwise.Project.open, cache=False)
    session = Session(open_project, (), arcwise.Execution(), Output(io.BytesIO()))
    session.start([path])
    return session


def run(bench):
    session = loaded_shell(bench.corpus(bench.words))
    corpus = session.history.corpus
    preparing, _ = timed(lambda: prepare(session.inventory))
    scope = Scope(session.inventory, session.statements.rules, corpus.columns)
    typed = [formula[:end] for formula in QUESTIONS for end in range(len(formula))]
    times = {
        "Completion, after each key": [timed(lambda t=t: complete(t, scope))[0] for t in typed],
        "A formula's count and first page": [
            timed(lambda f=f: execute(session, f))[0] for f in QUESTIONS
        ],
    }
    print(
        f"{corpus.word_count:,} words. Counting values for completion "
        f"took {preparing:.1f} s, in the background.\n"
    )
    heading("Step", "Tries", "Median", "Slowest")
    for step, taken in times.items():
        row(step, len(taken), f"{median(taken) * 1000:.1f} ms", f"{max(taken) * 1000:.0f} ms")
