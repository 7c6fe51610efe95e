"""The dot commands that read and write files."""

import os
import re
from collections.abc import Sequence

from arcwise import workflows
from arcwise.display.formats import MATCH_FORMATS, STUDY_FORMATS, format_named_by
from arcwise.display.text import counted
from arcwise.logic.language.errors import FormulaError
from arcwise.logic.language.ruleset import Rules
from arcwise.shell.repl.registry import Arguments, Takes, dot_command, file_to_write
from arcwise.shell.repl.session import Session
from arcwise.shell.repl.statements import Statements
from arcwise.shell.tables import write_table
from arcwise.shell.terminal import output_to
from arcwise.treebank.errors import ArcwiseError

# A file name, perhaps in quotes, and whatever follows it.
_FILE_AND_REST = re.compile(r"""("[^"]*"|'[^']*'|\S*)\s*(.*)""", re.DOTALL)


@dot_command(Takes.FILE, needs_treebank=False)
def load(session: Session, arguments: Arguments) -> None:
    """.load PATH...
    Read another treebank
    .load examples/gaelic.conllu
    """
    if not arguments.words:
        raise ArcwiseError("name a file or a folder to load")
    if session.history.has_unsaved_edits and not arguments.is_forced:
        raise ArcwiseError("there are unsaved edits; .write saves them, and .load! drops them")
    session.load(arguments.words)


@dot_command(Takes.FILE)
def export(session: Session, arguments: Arguments) -> None:
    """.export FILE [KEY,... | --table]
    Write the last result, or its table or chart
    .export verbs.csv lemma,Tense
    """
    matches = session.last()
    file, keys = _FILE_AND_REST.findall(arguments.text)[0]
    path = file_to_write(session, arguments._replace(text=file).words, arguments.is_forced)
    if keys == "--table":
        _export_table(session, path)
        return
    project = session.project
    format = format_named_by(path, MATCH_FORMATS)
    result = workflows.export(
        project,
        matches,
        format=format,
        file_name=path,
        show=keys or (),
        execution=session.execution,
    )
    with output_to(project, path, is_treebank=format == "conllu") as output:
        output.data(result.value)
    session.say(f"wrote {counted(len(matches), 'match')} to {path}")
    session.report(result.diagnostics)


def _export_table(session: Session, path: str) -> None:
    if session.last_table is None:
        raise ArcwiseError("there is no table yet; count first, as in .by lemma")
    format = format_named_by(path, STUDY_FORMATS)
    with output_to(session.project, path) as output:
        write_table(session.last_table.table, format, output)
    session.say(f"wrote {path}")


@dot_command(Takes.FILE)
def write(session: Session, arguments: Arguments) -> None:
    """.write [FILE]
    Save the edits, in place or to a new file
    .write repaired.conllu
    """
    if not arguments.words:
        session.require_may_write()
        files = session.history.write_in_place()
        session.say(f"wrote {', '.join(files)}" if files else "nothing has changed")
        return
    path = file_to_write(session, arguments.words, arguments.is_forced)
    # This refuses an ending such as .csv, which would promise another format.
    format_named_by(path, ["conllu"])
    session.history.write_copy(path)
    session.say(f"wrote {path}")


@dot_command(Takes.FILE, needs_treebank=False)
def save(session: Session, arguments: Arguments) -> None:
    """.save FILE
    Save what is defined as a rule file
    .save house.rules
    """
    statements = session.statements
    if not statements.texts:
        raise ArcwiseError("nothing has been defined; see .help for let, check and repair")
    path = file_to_write(session, arguments.words, arguments.is_forced)
    project = session.project
    # Asking for the rules tells the project which files they come from.
    _ = project.rules
    with output_to(project, path) as output:
        output.lines([statements.as_rule_file(_files_to_use(session), os.path.dirname(path))])
    session.say(f"wrote {counted(len(statements.texts), 'statement')} to {path}")


def _files_to_use(session: Session) -> Sequence[str]:
    """The rules of the command line; or those of the settings, if the statements need them."""
    if session.rule_sources:
        return session.rule_sources
    project = session.history.project
    try:
        Statements(Rules(), session.statements.texts)
    except FormulaError:
        # This raises if a statement replaces one of their definitions, which no rule file may do.
        Statements(project.rules, session.statements.texts)
        return project.settings.rules
    return ()


COMMANDS = (load, export, write, save)
