"""How a dot command is declared, and how its arguments are read."""

import os
import shlex
from collections.abc import Callable
from enum import Enum, auto
from inspect import cleandoc
from typing import NamedTuple

from arcwise.shell.repl.session import Session
from arcwise.treebank.errors import ArcwiseError


class Takes(Enum):
    """What follows a command's name, so that completion can offer it."""

    NOTHING = auto()
    FILE = auto()
    FORMULA = auto()
    KEYS = auto()
    RULES = auto()
    COMMAND = auto()


class Arguments(NamedTuple):
    text: str  # all that follows the command's name
    is_forced: bool  # whether the name had a ! after it

    @property
    def words(self) -> list[str]:
        """The text split at spaces, except within quotes. A backslash is an ordinary character."""
        splitter = shlex.shlex(self.text, posix=True)
        splitter.whitespace_split = True
        splitter.commenters = ""
        splitter.escape = ""
        try:
            return [os.path.expanduser(word) for word in splitter]
        except ValueError:
            raise ArcwiseError("a quote is never closed") from None


Body = Callable[[Session, Arguments], None]


class DotCommand(NamedTuple):
    run: Body
    takes: Takes
    needs_treebank: bool
    usage: str
    summary: str
    example: str

    @property
    def name(self) -> str:
        return self.usage.split()[0]


def dot_command(
    takes: Takes = Takes.NOTHING, *, needs_treebank: bool = True
) -> Callable[[Body], DotCommand]:
    """The function's docstring is the help: a line of usage, a summary, and perhaps an example."""

    def declare(run: Body) -> DotCommand:
        usage, summary, *example = cleandoc(run.__doc__ or "").split("\n")
        return DotCommand(
            run, takes, needs_treebank, usage, summary, example[0] if example else usage
        )

    return declare


def file_to_write(session: Session, words: list[str], is_forced: bool) -> str:
    """The one file that a command names. One that exists takes a ! after the command's name."""
    session.require_may_write()
    if not words:
        raise ArcwiseError("name a file to write")
    if len(words) > 1:
        raise ArcwiseError(f'name one file; put a name with spaces in quotes: "{" ".join(words)}"')
    (path,) = words
    treebank = {os.path.realpath(source.path) for source in session.history.corpus.sources}
    if os.path.realpath(path) in treebank:
        raise ArcwiseError(f"{path} is part of the treebank; .write alone saves changes to it")
    if os.path.exists(path) and not is_forced:
        raise ArcwiseError(f"{path} exists; to replace it, put ! after the command's name")
    return path
