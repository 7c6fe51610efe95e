"""The dot commands for Grew's requests. A request that is typed in needs none."""

from arcwise.logic.language.printer import printed
from arcwise.shell.repl.registry import Arguments, Takes, dot_command
from arcwise.shell.repl.session import Session
from arcwise.treebank.errors import ArcwiseError
from arcwise.treebank.reading.text_files import read_text


@dot_command(Takes.FILE)
def grew(session: Session, arguments: Arguments) -> None:
    """.grew FILE
    Run the Grew request in a file
    .grew examples/objects.req
    """
    if len(arguments.words) != 1:
        raise ArcwiseError("name one file; to run a request, just type it")
    session.project.files.add_inputs(arguments.words)
    # An empty item adds nothing, and makes a request even of a file with only comments.
    session.ask(read_text(arguments.words[0]) + "\npattern {}")


@dot_command()
def formula(session: Session, _: Arguments) -> None:
    """.formula
    Show the last formula, or the last Grew request as one
    """
    session.say(printed(session.last().written))


COMMANDS = (grew, formula)
