"""The `arcwise` command."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from arcwise.shell.arguments import build_parser
from arcwise.shell.terminal import tell
from arcwise.treebank.errors import ArcwiseError

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parsed(sys.argv[1:] if arguments is None else arguments)
        status: int = import_module(f"arcwise.shell.commands.{options.module}").run(options)
        sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (ArcwiseError, OSError, MemoryError) as error:
        tell(str(error) or "out of memory", "error")
        return 2
    return status


def _parsed(arguments: Sequence[str]) -> argparse.Namespace:
    """Options may stand between paths, which argparse allows only in a parser with no commands."""
    parser = build_parser()
    options, extra = parser.parse_known_args(arguments)
    if not extra:
        return options
    command: argparse.ArgumentParser = options.parser
    return command.parse_intermixed_args(arguments[len(command.prog.split()) - 1 :])


def run() -> NoReturn:
    # Nothing here multiplies matrices, and idle BLAS threads spin on the cores that we need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage.
    gc.set_threshold(200_000)
    status = main()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Every file is closed by now, and freeing each array and module would only take time.
    os._exit(status)
