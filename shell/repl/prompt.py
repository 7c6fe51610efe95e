"""The shell at a terminal: editing, highlighting, completion and the toolbar."""

import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

import platformdirs
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, ThreadedCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.enums import EditingMode
from prompt_toolkit.filters import emacs_mode, has_focus
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from arcwise.display.text import escape_controls
from arcwise.logic.language.parser import scanned
from arcwise.shell.repl.commands import execute
from arcwise.shell.repl.completion import Scope, complete
from arcwise.shell.repl.preview import Preview
from arcwise.shell.repl.session import Session, is_unfinished, start_symbol
from arcwise.treebank.universal import TAGS

_STYLE = {
    "prompt": "bold",
    "tag": "ansiblue bold",
    "path": "ansigreen",
    "value": "ansiyellow",
    "keyword": "ansimagenta",
    "bottom-toolbar": "noreverse bg:ansibrightblack ansiwhite",
}
_CLASSES = dict.fromkeys(["RELATION", "QUOTED_RELATION"], "path") | dict.fromkeys(
    ["VALUE", "STRING", "REGEX", "NUMBER"], "value"
)
_CLASSES |= dict.fromkeys(["KEY", "DOTTED", "NAME", "TITLE"], "name")


def highlighted(text: str) -> StyleAndTextTuples:
    """By the grammar's own tokens, as far as the text parses."""
    lead = re.match(r"\s*(\.(?:by|where|stats)\b|&|(?=\.).*)|", text, re.DOTALL)
    assert lead
    rest = text[lead.end() :]
    at = 0
    parts: StyleAndTextTuples = [("class:keyword", lead[0])]
    for token in scanned(rest, "keys" if lead[0] else start_symbol(text))[0]:
        kind = (
            "tag" if token.type == "KEY" and token in TAGS else _CLASSES.get(token.type, "keyword")
        )
        parts += [("", rest[at : token.start_pos]), (f"class:{kind}", str(token))]
        at = token.end_pos or 0
    return [*parts, ("", rest[at:])]


class _Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return list(split_lines(highlighted(document.text))).__getitem__


class _Completer(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        session = self._session
        text = document.text_before_cursor
        if not event.completion_requested and not re.search(r"[\w.<\[={/:@]$", text):
            return
        scope = Scope(
            session.bank.inventory,
            session.rules,
            session.bank.columns,
            session.matches.query.names if session.matches else (),
        )
        for word, note, replaces in complete(text, scope):
            yield Completion(word, -replaces, escape_controls(word), note)


def _history() -> History:
    """Kept for the user alone, since queries quote their corpus."""
    path = os.environ.get("ARCWISE_HISTORY") or os.path.join(
        platformdirs.user_state_dir("arcwise"), "history"
    )
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_APPEND | os.O_WRONLY, 0o600))
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def _keys() -> KeyBindings:
    keys = KeyBindings()
    in_input = has_focus("DEFAULT_BUFFER")

    @keys.add("enter", filter=in_input)
    def _(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif is_unfinished(buffer.text) and buffer.document.lines[-1].strip():
            buffer.cursor_position = len(buffer.text)
            buffer.newline()
        else:
            buffer.validate_and_handle()

    keys.add("escape", "enter", filter=in_input & emacs_mode)(
        lambda event: event.current_buffer.newline()
    )

    @keys.add("f4")
    def _(event: KeyPressEvent) -> None:
        event.app.editing_mode = (
            EditingMode.EMACS if event.app.editing_mode == EditingMode.VI else EditingMode.VI
        )

    return keys


def interact(session: Session) -> None:
    def toolbar() -> str:
        edits = "  ·  unsaved edits" * session.has_unsaved_edits
        return (
            f" {escape_controls(preview.status) or 'Type a formula, or .help'}{edits} "
            f" ·  F4: {prompt.editing_mode.value.lower()} keys"
        )

    prompt: PromptSession[str] = PromptSession(
        [("class:prompt", "arcwise> ")],
        multiline=True,
        prompt_continuation="      ·  ",
        vi_mode=session.options.vi,
        lexer=_Highlighter(),
        style=Style.from_dict(_STYLE),
        completer=ThreadedCompleter(_Completer(session)),
        history=_history(),
        auto_suggest=AutoSuggestFromHistory(),
        enable_open_in_editor=True,
        tempfile_suffix=".rules",
        bottom_toolbar=toolbar,
        key_bindings=_keys(),
    )
    preview = Preview(session, prompt.app.invalidate)
    prompt.default_buffer.on_text_changed += lambda buffer: preview.offer(buffer.text)
    prepared = None
    while not session.is_over:
        if prepared is not session.bank:
            prepared = session.bank
            threading.Thread(target=prepared.inventory.prepare, daemon=True).start()
        try:
            try:
                text = prompt.prompt()
            except EOFError:
                text = ".quit"
            finally:
                preview.offer("")
            session.width, rows = shutil.get_terminal_size()
            session.page_size = max(5, min(20, rows - 14))
            execute(session, text)
            if session.is_over and session.has_unsaved_edits and not session.drops_edits:
                session.is_over = False
                with suppress(EOFError):
                    session.is_over = PromptSession[str]().prompt(
                        "Leave without saving the edits? [y/N] "
                    ).strip().lower() in ("y", "yes")
        except KeyboardInterrupt:
            session.say("cancelled")
