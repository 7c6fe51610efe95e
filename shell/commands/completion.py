"""`arcwise completion`."""

import argparse

import shtab

from arcwise.shell.arguments import Parser, build_parser

_FILES = ("PATH", "FILE", "GOLD", "SYSTEM", "OTHER", "PARSED", "MODEL", "TSV", "CUPT")


def run(options: argparse.Namespace) -> int:
    print(shtab.complete(_with_file_names(build_parser()), options.shell))
    return 0


def _with_file_names(parser: Parser) -> Parser:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subparser in action.choices.values():
                _with_file_names(subparser)
        elif str(action.metavar).startswith(_FILES) or action.dest == "paths":
            action.complete = shtab.FILE  # type: ignore[attr-defined]
    return parser
