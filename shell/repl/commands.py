"""Runs one input of the shell: a formula, a statement or a dot command."""

import re

from arcwise.display.tables import Table
from arcwise.logic.language.inputs import is_blank, start_symbol
from arcwise.shell.repl import exploring, file_commands, grew_commands, rule_commands
from arcwise.shell.repl.registry import Arguments, DotCommand, Takes, dot_command
from arcwise.shell.repl.session import Session
from arcwise.shell.terminal import tell
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.spelling import did_you_mean

_DOT_COMMAND = re.compile(r"\s*(\.\w*)(!?)(.*)", re.DOTALL)
# What people try before they have read the help.
_WITHOUT_THE_DOT = {"help": ".help", "?": ".help", "quit": ".quit", "exit": ".quit"}
_INTRODUCTION = """\
Type a formula to find the words at which it holds. Tab completes.

  VERB & <nsubj> PRON & !<obj>                   a verb with a pronoun subject and no object
  VERB & <nsubj> s:* & <obj> o:* & o.id < s.id   an object before its subject
  & Tense=Past                                   narrow the last result

Statements are those of rule files, and .save keeps them.

  let nominal = NOUN | PROPN | PRON
  check one-object "{form} has two objects" never count(obj) > 1
  repair bare "A bare oblique" when x: deprel=obl & !<case> do set x.deprel = obl:unmarked
"""


def execute(session: Session, text: str) -> bool:
    """Runs one input. False if it failed; no error gets further, so that no edit is lost."""
    try:
        _dispatch(session, _WITHOUT_THE_DOT.get(text.strip(), text))
    except (ArcwiseError, OSError) as error:
        tell(str(error), "error")
    except Exception as error:
        tell(f"internal error: {error!r}", "error")
    else:
        return True
    return False


def _dispatch(session: Session, text: str) -> None:
    if dotted := _DOT_COMMAND.match(text):
        name, mark, rest = dotted.groups()
        if name not in COMMANDS:
            hint = did_you_mean(name, COMMANDS) or "; see .help"
            raise ArcwiseError(f"there is no command {name}{hint}")
        if COMMANDS[name].needs_treebank:
            session.require_treebank()
        COMMANDS[name].run(session, Arguments(rest.strip(), is_forced=mark == "!"))
    elif start_symbol(text) == "rules":
        session.define(text)
    elif not is_blank(text):
        session.ask(text)


@dot_command(Takes.COMMAND, needs_treebank=False)
def _help(session: Session, arguments: Arguments) -> None:
    """.help [COMMAND]
    Show the commands, or one with an example
    .help by
    """
    if not arguments.text:
        rows = [[command.usage, command.summary] for command in COMMANDS.values()]
        table = Table([["command", "effect"], *rows], text_columns=2)
        session.say(_INTRODUCTION)
        session.output.lines(table.lines(session.output.colour))
        return
    command = COMMANDS.get(f".{arguments.text.lstrip('.')}")
    if command is None:
        hint = did_you_mean(arguments.text, COMMANDS)
        raise ArcwiseError(f"there is no command {arguments.text}{hint}")
    session.say(command.usage, f"  {command.summary}.", f"  For example: {command.example}")


@dot_command(needs_treebank=False)
def _quit(session: Session, arguments: Arguments) -> None:
    """.quit
    Leave; so does Ctrl-D
    """
    session.is_over = True
    session.drops_edits = arguments.is_forced


_ALL = (
    _help,
    _quit,
    *exploring.COMMANDS,
    *rule_commands.COMMANDS,
    *file_commands.COMMANDS,
    *grew_commands.COMMANDS,
)
COMMANDS: dict[str, DotCommand] = {
    command.name: command for command in sorted(_ALL, key=lambda command: command.name)
}
