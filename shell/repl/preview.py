"""Counts the matches of what is being typed, on a thread of its own so that no key waits."""

import threading
import time
from collections.abc import Callable

from arcwise.display.text import counted
from arcwise.logic.checker.model_checker import Cancelled
from arcwise.logic.language.errors import FormulaError, Text
from arcwise.logic.language.parser import parse_tree
from arcwise.query.hits import Query
from arcwise.shell.repl.session import Session, start_symbol
from arcwise.treebank.errors import ArcwiseError

_PAUSE_SECONDS = 0.08


class Preview:
    def __init__(self, session: Session, on_change: Callable[[], None]) -> None:
        self._session = session
        self._on_change = on_change
        self.status = self._text = ""
        self._running: Query | None = None
        self._wake = threading.Event()
        threading.Thread(target=self._serve, daemon=True).start()

    def offer(self, text: str) -> None:
        self._text = text
        self.status = "…" * bool(text)
        if self._running:
            self._running.is_cancelled = True
        self._wake.set()

    def _serve(self) -> None:
        while self._wake.wait():
            self._wake.clear()
            text = self._text
            time.sleep(_PAUSE_SECONDS)
            if text != self._text:
                continue
            try:
                status = self._judge(text)
            except (ArcwiseError, Cancelled, MemoryError) as error:
                status = error.cause if isinstance(error, FormulaError) else str(error)
            if text == self._text:
                self.status = status
                self._on_change()

    def _judge(self, text: str) -> str:
        if not text.strip() or text.lstrip().startswith("."):
            return ""
        if start_symbol(text) == "rules":
            parse_tree(Text(text), "rules")
            return "Enter runs it"
        bank = self._session.bank
        query = self._running = self._session.parsed(text)
        query.is_cancelled = text != self._text
        return "; ".join([counted(len(bank.run(query)), "match"), *bank.warnings(query)[:1]])
