"""The shell at a terminal: editing, history, completion and the toolbar."""

import os
import re
import shutil
import threading
from collections.abc import Iterator

import platformdirs
from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, ThreadedCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.enums import EditingMode
from prompt_toolkit.filters import emacs_mode, has_focus
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style

from arcwise.completion import Scope
from arcwise.display.text import escape_controls
from arcwise.logic.language.inputs import is_unfinished
from arcwise.query import inventory
from arcwise.shell.repl.commands import execute
from arcwise.shell.repl.completion import complete
from arcwise.shell.repl.highlighting import STYLES, Highlighter
from arcwise.shell.repl.pager import MOST_MATCHES_ON_A_PAGE
from arcwise.shell.repl.preview import Preview
from arcwise.shell.repl.session import Session

_STYLES = STYLES | {"prompt": "bold", "bottom-toolbar": "noreverse bg:ansibrightblack ansiwhite"}
# After one of these characters, suggestions show without a Tab.
_INVITES_COMPLETION = re.compile(r"[\w.<\[={/:@]$")
# The prompt, its menu and the toolbar take so many rows of the screen.
_RESERVED_ROWS = 14
_FEWEST_MATCHES_ON_A_PAGE = 5


def interact(session: Session, *, vi_keys: bool) -> None:
    """Reads and runs inputs until the user leaves."""
    prompt = _Prompt(session, vi_keys)
    prepared = None
    while not session.is_over:
        if prepared is not session.inventory:
            prepared = session.inventory
            threading.Thread(target=inventory.prepare, args=[prepared], daemon=True).start()
        try:
            text = prompt.read()
            _fit_pages_to_screen(session)
            execute(session, text)
            if session.is_over and session.history.has_unsaved_edits and not session.drops_edits:
                # In case the question is interrupted.
                session.is_over = False
                session.is_over = _confirms("Leave without saving the edits? [y/N] ")
        except KeyboardInterrupt:
            session.say("cancelled")


def _fit_pages_to_screen(session: Session) -> None:
    columns, rows = shutil.get_terminal_size()
    session.pager.width = columns
    room = min(MOST_MATCHES_ON_A_PAGE, rows - _RESERVED_ROWS)
    session.pager.page_size = max(_FEWEST_MATCHES_ON_A_PAGE, room)


def _confirms(question: str) -> bool:
    try:
        return PromptSession[str]().prompt(question).strip().lower() in ("y", "yes")
    except EOFError:
        return False


class _Prompt:
    def __init__(self, session: Session, vi_keys: bool) -> None:
        self._session = session
        self._editor: PromptSession[str] = PromptSession(
            [("class:prompt", "arcwise> ")],
            multiline=True,
            prompt_continuation="      ·  ",
            vi_mode=vi_keys,
            lexer=Highlighter(),
            style=Style.from_dict(_STYLES),
            completer=ThreadedCompleter(_Completer(session)),
            history=_history(),
            auto_suggest=AutoSuggestFromHistory(),
            enable_open_in_editor=True,
            tempfile_suffix=".rules",
            bottom_toolbar=self._toolbar,
            key_bindings=_key_bindings(),
        )
        self._preview = Preview(session, self._editor.app.invalidate)
        self._editor.default_buffer.on_text_changed += lambda buffer: self._preview.offer(
            buffer.text
        )

    def read(self) -> str:
        try:
            return self._editor.prompt()
        except EOFError:
            return ".quit"
        finally:
            self._preview.offer("")

    def _toolbar(self) -> str:
        parts = [escape_controls(self._preview.status) or "Type a formula, or .help"]
        if self._session.history.has_unsaved_edits:
            parts.append("unsaved edits")
        parts.append(f"F4: {self._editor.editing_mode.value.lower()} keys")
        return " " + "  ·  ".join(parts)


class _Completer(Completer):
    def __init__(self, session: Session) -> None:
        self._session = session

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        if not event.completion_requested and not _INVITES_COMPLETION.search(text):
            return
        session = self._session
        names = () if session.matches is None else session.matches.names
        scope = Scope(
            session.inventory, session.statements.rules, session.history.corpus.columns, names
        )
        for word, note, replaces in complete(text, scope):
            yield Completion(word, -replaces, escape_controls(word), note)


def _history() -> History:
    """Kept for the user alone, since queries quote their corpus."""
    usual = os.path.join(platformdirs.user_state_dir("arcwise"), "history")
    path = os.environ.get("ARCWISE_HISTORY") or usual
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_APPEND | os.O_WRONLY, 0o600))
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def _key_bindings() -> KeyBindings:
    keys = KeyBindings()
    in_input = has_focus("DEFAULT_BUFFER")

    @keys.add("enter", filter=in_input)
    def run_or_go_on(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif is_unfinished(buffer.text) and buffer.document.lines[-1].strip():
            buffer.cursor_position = len(buffer.text)
            buffer.newline()
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter", filter=in_input & emacs_mode)
    def start_new_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline()

    @keys.add("f4")
    def switch_keys(event: KeyPressEvent) -> None:
        is_vi = event.app.editing_mode == EditingMode.VI
        event.app.editing_mode = EditingMode.EMACS if is_vi else EditingMode.VI

    return keys
