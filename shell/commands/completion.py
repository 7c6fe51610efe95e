"""`arcwise completion`."""

import argparse
from collections.abc import Iterator

from arcwise.shell.arguments import Options, Parser, build_parser
from arcwise.shell.terminal import standard_output

# Arguments whose placeholder starts like one of these are completed as file names.
_FILES = ("PATH", "FILE", "GOLD", "SYSTEM", "OTHER", "PARSED", "MODEL", "TSV", "CUPT")


def declare(parser: Parser) -> None:
    """Print a script that completes arcwise's commands and options in your shell.

    eval "$(arcwise completion bash)"
    arcwise completion zsh > ~/.zfunc/_arcwise
    """
    parser.add_argument("shell", choices=["bash", "zsh"])


def run(options: Options) -> int:
    import shtab

    parser = build_parser()
    for argument in _arguments(parser):
        if str(argument.metavar).startswith(_FILES):
            argument.complete = shtab.FILE  # type: ignore[attr-defined]
    standard_output().lines([shtab.complete(parser, options.shell)])
    return 0


def _arguments(parser: Parser) -> Iterator[argparse.Action]:
    """Those of the parser and of all its commands. argparse has no public way to list them."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subparser in action.choices.values():
                yield from _arguments(subparser)
        else:
            yield action
