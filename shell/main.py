"""The `arcwise` command."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from arcwise.shell.arguments import Options, Parser, build_parser
from arcwise.shell.commands import COMMANDS
from arcwise.shell.terminal import ReaderGone, stand_in_for_closed_streams, tell
from arcwise.treebank.errors import ArcwiseError

_FAILED = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str], *, may_fork: bool = False) -> int:
    """Runs a command, and returns its exit status.

    Args:
        arguments: The words after `arcwise`.
        may_fork: Whether the process has started no thread yet, so that workers can be forked.
    """
    try:
        options = _parsed(arguments)
        options.may_fork = may_fork
        status: int = options.module.run(options)
    except SystemExit as stop:
        return int(stop.code or 0)
    except ReaderGone:
        return 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (ArcwiseError, OSError, MemoryError) as error:
        tell(str(error) or "out of memory", "error")
        return _FAILED
    return status


def _parsed(arguments: Sequence[str]) -> Options:
    # Declaring only the command that is asked for saves a few milliseconds on every run.
    asked = [name for name in arguments[:1] if name in COMMANDS]
    options, extra = build_parser(asked or COMMANDS).parse_known_args(arguments)
    if not extra:
        return options
    # Options may stand between paths, which argparse allows only in a parser with no commands.
    command: Parser = options.parser
    command_words = len(command.prog.split()) - 1
    return command.parse_intermixed_args(arguments[command_words:])


def run() -> NoReturn:
    """The entry point, which has the process to itself."""
    # Nothing here multiplies matrices, and idle BLAS threads spin on the cores that we need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage.
    gc.set_threshold(200_000)
    stand_in_for_closed_streams()
    status = main(sys.argv[1:], may_fork=True)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Every file is closed by now, and freeing each array and module would only take time.
    os._exit(status)
