"""Commands that rewrite and score trees."""

from arcwise.shell.arguments import (
    Parser,
    add_output,
    add_paths,
    add_reading,
    add_rules,
    add_selection,
    command,
    positive_number,
    whole_number,
)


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
    parser.add_argument("--format", choices=["text", "html"], help="of --diff")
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
    add_reading(parser, streams=False)
