"""The argument parser, and the options that commands share."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any, NoReturn

Parser = argparse.ArgumentParser

_DECLARATIONS = ("querying", "checking", "repairing", "learning", "converting", "expressions")
_PLAIN: dict[str, Any] = {
    "formatter_class": argparse.RawDescriptionHelpFormatter,
    "allow_abbrev": False,
}
_COMMANDS: dict[str, Callable[[Parser], None]] = {}


def command(declare: Callable[[Parser], None]) -> Callable[[Parser], None]:
    """Registers a command. Its docstring is a summary, a blank line, and examples."""
    _COMMANDS[declare.__name__.lstrip("_")] = declare
    return declare


class _Version(argparse.Action):
    def __call__(self, parser: Parser, *_: Any, **__: Any) -> NoReturn:
        import arcwise

        print(f"arcwise {arcwise.__version__}")
        parser.exit()


def build_parser() -> Parser:
    parser = Parser(
        prog="arcwise",
        description="Query, check and repair dependency treebanks with modal logic.",
        epilog="example:\n  arcwise query 'VERB & <nsubj> PRON & !<obj>' treebank/",
        **_PLAIN,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    for module in _DECLARATIONS:
        import_module(f"arcwise.shell.declarations.{module}")
    add_commands(parser, _COMMANDS.values())
    return parser


def add_commands(parser: Parser, declarations: Iterable[Callable[[Parser], None]]) -> None:
    """`mwe tag` runs `run` in the module `commands.mwe_tag`."""
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for declare in declarations:
        summary, *examples = filter(None, map(str.strip, (declare.__doc__ or "").split("\n")))
        epilog = "\n  ".join(["examples:", *examples])
        name = declare.__name__.lstrip("_")
        subparser = commands.add_parser(
            name, help=summary, description=summary, epilog=epilog, **_PLAIN
        )
        subparser.set_defaults(module="_".join(subparser.prog.split()[1:]), parser=subparser)
        declare(subparser)


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def positive_number(text: str) -> int:
    if not whole_number(text):
        raise argparse.ArgumentTypeError("expected a number above 0")
    return int(text)


def add_reading(
    parser: Parser, *, skip_bad: bool = True, streams: bool = True, more_formats: Sequence[str] = ()
) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--from",
        dest="input_format",
        choices=["conllu", "conllx", "cupt", *more_formats],
        help="the format, where neither a file's name nor its first line gives it",
    )
    if skip_bad:
        group.add_argument("--skip-bad", action="store_true", help="pass over malformed sentences")
    group.add_argument(
        "--no-cache", action="store_true", help="neither read nor write cached columns"
    )
    parser.set_defaults(scheduler=None)
    if streams:
        group.add_argument(
            "--scheduler",
            metavar="ADDRESS",
            help="run on the Dask cluster at this address, which you must trust",
        )
    group.add_argument(
        "-j", "--jobs", type=positive_number, metavar="N", help="cores to use (default: all)"
    )


def add_paths(parser: Parser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files, folders, or - for standard input"
    )


def add_output(parser: Parser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write here instead of standard output"
    )


def add_rules(parser: Parser, purpose: str, **more: Any) -> None:
    parser.add_argument(
        "-r", "--rules", action="append", metavar="FILE_OR_PACK", help=purpose, **more
    )


def add_selection(parser: Parser) -> None:
    parser.add_argument(
        "--select", action="append", metavar="RULE,...", help="run only these; leaf-* matches many"
    )
    parser.add_argument("--ignore", action="append", metavar="RULE,...", help="do not run these")
