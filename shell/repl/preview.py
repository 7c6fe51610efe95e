"""Counts the matches of what is being typed, on a thread of its own so that no key waits."""

import threading
import time
from collections.abc import Callable

from arcwise import workflows
from arcwise.display.text import counted
from arcwise.logic.language.errors import FormulaError, Text, UnfinishedError
from arcwise.logic.language.inputs import is_being_typed, is_well_formed, start_symbol
from arcwise.logic.language.parser import parse_tree
from arcwise.shell.repl.session import Session
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.running.cancellation import Cancellation
from arcwise.treebank.running.execution import Execution

# Counting starts once typing has paused for this long.
_PAUSE_SECONDS = 0.08


class Preview:
    """`status` is what the toolbar shows, and `on_change` is called when that changes."""

    def __init__(self, session: Session, on_change: Callable[[], None]) -> None:
        self.status = ""
        self._session = session
        self._on_change = on_change
        # The newest text, and the means to stop counting it once another comes.
        self._latest = "", Cancellation()
        self._has_news = threading.Event()
        threading.Thread(target=self._serve, daemon=True).start()

    def offer(self, text: str) -> None:
        _, outdated = self._latest
        outdated.cancel()
        self.status = "…" if text else ""
        self._latest = text, Cancellation()
        self._has_news.set()

    def _serve(self) -> None:
        while self._has_news.wait():
            self._has_news.clear()
            text, cancellation = self._latest
            time.sleep(_PAUSE_SECONDS)
            if cancellation.is_requested:
                continue
            try:
                status = self._judge(text, cancellation)
            except FormulaError as error:
                status = _verdict(error)
            except (ArcwiseError, MemoryError) as error:
                status = str(error)
            if not cancellation.is_requested:
                self.status = status
                self._on_change()

    def _judge(self, text: str, cancellation: Cancellation) -> str:
        if not text.strip() or text.lstrip().startswith("."):
            return ""
        if start_symbol(text) == "rules":
            parse_tree(Text(text), "rules")
            return "Enter runs it"
        session = self._session
        execution = Execution(session.execution.executor, cancellation)
        formula = session.formula_for(text)
        result = workflows.query(
            session.project, formula, explain_no_match=False, execution=execution
        )
        status = counted(len(result.value.hold()), "match")
        warnings = [each.message for each in result.diagnostics if each.code != "near-miss"]
        return "; ".join([status, *warnings[:1]])


def _verdict(error: FormulaError) -> str:
    """What to say of an input that cannot run yet. The start of a valid one is not wrong."""
    if isinstance(error, UnfinishedError) or not is_being_typed(error):
        return error.cause
    if is_well_formed(error.text.content):
        # The last word may just as well be misspelt, and then the advice is wanted.
        return f"unfinished, or else: {error.cause}"
    return "unfinished"
