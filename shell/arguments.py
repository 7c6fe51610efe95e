"""Every command's arguments and help. Nothing heavy is imported here, so help is instant."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

Parser = argparse.ArgumentParser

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
    plain: dict[str, Any] = {
        "formatter_class": argparse.RawDescriptionHelpFormatter,
        "allow_abbrev": False,
    }
    parser = Parser(
        prog="arcwise",
        description="Modal-logic queries over dependency treebanks.",
        epilog="example:\n  arcwise query 'VERB & <nsubj> PRON & !<obj>' treebank/",
        **plain,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, declare in _COMMANDS.items():
        summary, *examples = filter(None, map(str.strip, (declare.__doc__ or "").split("\n")))
        epilog = "\n  ".join(["examples:", *examples])
        subparser = commands.add_parser(
            name, help=summary, description=summary, epilog=epilog, **plain
        )
        subparser.set_defaults(module=name, parser=subparser)
        declare(subparser)
    return parser


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def positive_number(text: str) -> int:
    if not whole_number(text):
        raise argparse.ArgumentTypeError("expected a number above 0")
    return int(text)


def add_reading(parser: Parser, *, skip_bad: bool = True) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--from",
        dest="input_format",
        choices=["conllu", "conllx", "cupt"],
        help="the format, where neither a file's name nor its first line gives it",
    )
    if skip_bad:
        group.add_argument("--skip-bad", action="store_true", help="pass over malformed sentences")
    group.add_argument(
        "--no-cache", action="store_true", help="neither read nor write cached columns"
    )
    group.add_argument(
        "-j", "--jobs", type=whole_number, metavar="N", help="cores to use (default: all)"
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


@command
def _query(parser: Parser) -> None:
    """Find the words at which a formula holds.

    arcwise query 'VERB & <nsubj> PRON & !<obj>' treebank/
    arcwise query 'VERB & <obj> o:*' treebank/ --by lemma,o.upos
    arcwise query nonprojective treebank/ --sample 20 --seed 1 -o sample.conllu
    """
    parser.add_argument("formula", metavar="FORMULA")
    add_paths(parser)
    summary = parser.add_mutually_exclusive_group()
    summary.add_argument(
        "-c", "--count", action="store_true", help="print only the number of matches"
    )
    summary.add_argument(
        "--by",
        action="append",
        metavar="KEY,...",
        help="count by attributes (lemma, s.Case), captures (form~/.*(..)/) or formulas",
    )
    summary.add_argument(
        "--show", action="append", metavar="KEY,...", help="show these with each match"
    )
    parser.add_argument(
        "--format",
        choices=["text", "tsv", "csv", "json", "jsonl", "conllu"],
        help="default: by the ending of --output, else text",
    )
    parser.add_argument(
        "--limit", type=whole_number, metavar="N", help="stop after N matches, or N rows of --by"
    )
    parser.add_argument("--sample", type=whole_number, metavar="N", help="take N matches at random")
    parser.add_argument("--seed", type=whole_number, metavar="N", help="make --sample repeatable")
    parser.add_argument(
        "--context",
        type=whole_number,
        metavar="N",
        help="characters shown on either side (default: 40)",
    )
    parser.add_argument("--empty-nodes", action="store_true", help="let empty nodes match too")
    add_rules(parser, "make its definitions available")
    add_output(parser)
    add_reading(parser)


@command
def _check(parser: Parser) -> None:
    """Check a treebank against guidelines. Exits 1 if there are errors.

    arcwise check treebank/
    arcwise check treebank/ --rules ud --rules house.rules --format github
    arcwise check treebank/ --update-baseline
    """
    add_paths(parser)
    add_rules(parser, "repeatable; default: those of arcwise.toml, else ud")
    add_selection(parser)
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument(
        "--fix",
        action="store_true",
        help="first apply, in place, the repairs that name these checks",
    )
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument("--format", choices=["text", "concise", "json", "github", "sarif", "junit"])
    shape.add_argument("--statistics", action="store_true", help="count the findings of each rule")
    parser.add_argument(
        "--baseline",
        metavar="FILE",
        help="known findings (default: arcwise-baseline.json, if there)",
    )
    use = parser.add_mutually_exclusive_group()
    use.add_argument(
        "--update-baseline", action="store_true", help="record today's findings as known"
    )
    use.add_argument("--no-baseline", action="store_true", help="report known findings too")
    add_output(parser)
    add_reading(parser, skip_bad=False)


@command
def _test(parser: Parser) -> None:
    """Run the examples in a rule file's companion .conllu. Exits 1 if any fails.

    arcwise test house.rules
    """
    parser.add_argument("rules", nargs="+", metavar="FILE_OR_PACK")
    parser.add_argument("--strict", action="store_true", help="fail if a rule lacks examples")


@command
def _rules(parser: Parser) -> None:
    """List rules, or explain one.

    arcwise rules tree
    arcwise rules too-many-subjects
    """
    parser.add_argument("name", nargs="?", metavar="NAME", help="a rule, a pack or a rule file")
    add_rules(parser, "repeatable; default: those of arcwise.toml, else ud")
    parser.add_argument("--format", choices=["text", "markdown"])


@command
def _repair(parser: Parser) -> None:
    """Rewrite trees by rules, leaving every other byte as it was.

    parser < text | arcwise repair --rules tidy > parsed.conllu
    arcwise repair treebank/ --rules migrate.rules --diff
    arcwise repair treebank/ --rules migrate.rules --in-place --log changes.json
    """
    add_paths(parser)
    add_rules(parser, "repeatable; default: those of arcwise.toml")
    add_selection(parser)
    parser.add_argument("-i", "--in-place", action="store_true", help="replace the files")
    parser.add_argument(
        "--diff", action="store_true", help="show the changes instead of making them"
    )
    parser.add_argument("--log", metavar="FILE", help="write every edit here, as JSON")
    parser.add_argument(
        "--gold", metavar="PATH", help="count the words that each rule fixed and broke"
    )
    add_output(parser)
    add_reading(parser)


@command
def _score(parser: Parser) -> None:
    """Score a parser's output against gold, as in CoNLL 2018.

    arcwise score gold.conllu parsed.conllu --relations --confusions
    arcwise score gold.conllu parsed.conllu --where nonprojective
    arcwise score gold.conllu repaired.conllu parsed.conllu
    """
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("system", metavar="SYSTEM")
    parser.add_argument(
        "other", nargs="?", metavar="OTHER", help="a second system, for a paired bootstrap"
    )
    parser.add_argument(
        "--where", metavar="FORMULA", help="only the gold words at which this holds"
    )
    add_rules(parser, "make its definitions available")
    parser.add_argument("--relations", action="store_true", help="break LAS down by relation")
    parser.add_argument(
        "--confusions",
        nargs="?",
        const=10,
        type=whole_number,
        metavar="N",
        help="the N commonest errors (default: 10)",
    )
    parser.add_argument(
        "--samples",
        type=positive_number,
        default=1000,
        metavar="N",
        help="for the bootstrap (default: 1000)",
    )
    parser.add_argument(
        "--seed", type=whole_number, default=0, metavar="N", help="for the bootstrap (default: 0)"
    )
    parser.add_argument("--format", choices=["text", "json"])
    add_output(parser)
    add_reading(parser)
