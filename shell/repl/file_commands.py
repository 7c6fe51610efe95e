"""The dot commands that read and write files."""

import os
import re

from arcwise.display.text import counted
from arcwise.logic.language.packs import pack_names
from arcwise.shell.repl.registry import command, file_to_write, words_of
from arcwise.shell.repl.session import Session
from arcwise.shell.terminal import output_to
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.formats import format_named_by


@command("file")
def _load(session: Session, text: str, force: bool) -> None:
    """.load PATH...
    Read another treebank
    .load examples/gaelic.conllu
    """
    if not text:
        raise ArcwiseError("name a file or a folder to load")
    if session.has_unsaved_edits and not force:
        raise ArcwiseError("there are unsaved edits; .write saves them, and .load! drops them")
    session.load(words_of(text))


@command("file")
def _export(session: Session, text: str, force: bool) -> None:
    """.export FILE [KEY,...]
    Write the last result: .csv, .conllu, ...
    .export verbs.csv lemma,Tense
    """
    matches = session.last()
    (file, keys) = re.findall(r"""("[^"]*"|'[^']*'|\S*)\s*(.*)""", text, re.DOTALL)[0]
    path = file_to_write(session, words_of(file), force)
    matches.write(path, *filter(None, [keys]))
    session.say(f"wrote {counted(len(matches), 'match')} to {path}")


@command("file")
def _write(session: Session, text: str, force: bool) -> None:
    """.write [FILE]
    Save the edits, in place or to a new file
    .write repaired.conllu
    """
    if not text:
        return session.write()
    format_named_by(words_of(text)[0], ["conllu"])
    session.bank.write(path := file_to_write(session, words_of(text), force))
    session.copied = session.bank
    return session.say(f"wrote {path}")


@command("file")
def _save(session: Session, text: str, force: bool) -> None:
    """.save FILE
    Save what is defined as a rule file
    .save house.rules
    """
    if not session.statements:
        raise ArcwiseError("nothing has been defined; see .help for let, check and repair")
    path = file_to_write(session, words_of(text), force)
    given = (
        f"use {source}" if source in pack_names() else f'use "{source}"'
        for source in session.options.rules or ()
    )

    def moved(found: re.Match[str]) -> str:
        """A rule file finds other files from its own folder."""
        file = os.path.relpath(os.path.expanduser(found[2]), os.path.dirname(path) or ".")
        return f'{found[1]}"{file.replace(os.sep, "/")}"'

    content = "\n\n".join([*given, *session.statements.values()])
    with output_to(path, session.options.rules or ()) as output:
        output.lines(
            [re.sub(r'(\buse\s+|\bfile\s*\(\s*|\blookup\s*\([^"]*)"([^"]*)"', moved, content)]
        )
    session.say(f"wrote {counted(len(session.statements), 'statement')} to {path}")
