"""The argument parser, and the options that commands share."""

import argparse
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any, NoReturn

from arcwise.shell.commands import COMMANDS
from arcwise.treebank import defaults
from arcwise.treebank.formats import FORMATS

Parser = argparse.ArgumentParser
Options = argparse.Namespace

_PLAIN: dict[str, Any] = {
    "formatter_class": argparse.RawDescriptionHelpFormatter,
    "allow_abbrev": False,
}
DEFINITIONS_HELP = (
    f"make its definitions available (default: the rules of {defaults.SETTINGS_FILE})"
)
CHECKS_HELP = (
    f"repeatable (default: those of {defaults.SETTINGS_FILE}, else {defaults.CHECK_RULES})"
)


class _Version(argparse.Action):
    """Looks the version up only when it is asked for, since that is slow."""

    def __call__(self, parser: Parser, *_: Any, **__: Any) -> NoReturn:
        import arcwise

        print(f"arcwise {arcwise.__version__}")
        parser.exit()


def build_parser(commands: Iterable[str] = COMMANDS) -> Parser:
    parser = Parser(
        prog="arcwise",
        description="Query, check and repair dependency treebanks with modal logic.",
        epilog="example:\n  arcwise query 'VERB & <nsubj> PRON & !<obj>' treebank/",
        **_PLAIN,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    add_commands(parser, "arcwise.shell.commands", commands)
    return parser


def add_commands(parser: Parser, package: str, names: Iterable[str]) -> None:
    """Each command is the module of that name in the package."""
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        module = import_module(f"{package}.{name}")
        lines = (line.strip() for line in (module.declare.__doc__ or "").split("\n"))
        summary, *examples = filter(None, lines)
        epilog = "\n  ".join(["examples:", *examples])
        subparser = commands.add_parser(
            name, help=summary, description=summary, epilog=epilog, **_PLAIN
        )
        subparser.set_defaults(module=module, parser=subparser)
        module.declare(subparser)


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
    """The options on how treebanks are read.

    Args:
        parser: The command's parser.
        skip_bad: Whether the command can pass over malformed sentences.
        streams: Whether it works shard by shard, and so can use a cluster.
        more_formats: Those that it reads beside the usual ones.
    """
    parser.set_defaults(skip_bad=False, scheduler=None)
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--from",
        dest="input_format",
        choices=[*FORMATS, *more_formats],
        help="the format, where neither a file's name nor its first line gives it",
    )
    if skip_bad:
        group.add_argument("--skip-bad", action="store_true", help="pass over malformed sentences")
    group.add_argument(
        "--no-cache", action="store_true", help="neither read nor write cached columns"
    )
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


def add_format(parser: "argparse._ActionsContainer", formats: Sequence[str]) -> None:
    """The first format is the default."""
    parser.add_argument(
        "--format", choices=formats, help=f"default: by the ending of --output, else {formats[0]}"
    )


def add_rules(parser: Parser, purpose: str = DEFINITIONS_HELP) -> None:
    parser.add_argument("-r", "--rules", action="append", metavar="FILE_OR_PACK", help=purpose)


def add_selection(parser: Parser) -> None:
    parser.add_argument(
        "--select",
        action="append",
        default=[],
        metavar="RULE,...",
        help="run only these; leaf-* matches many",
    )
    parser.add_argument(
        "--ignore", action="append", default=[], metavar="RULE,...", help="do not run these"
    )


def add_enhanced(parser: Parser) -> None:
    parser.add_argument(
        "--enhanced", action="store_true", help="draw enhanced arcs and empty nodes too"
    )


def add_rows(parser: Parser) -> None:
    parser.add_argument(
        "--rows",
        action="append",
        default=[],
        metavar="ROW,...",
        help="draw these too: lemma, gloss, feats, translation, or any column or item",
    )
