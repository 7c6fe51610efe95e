"""Commands for guidelines."""

from arcwise.shell.arguments import (
    Parser,
    add_output,
    add_paths,
    add_reading,
    add_rules,
    add_selection,
    command,
)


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
    shape.add_argument(
        "--format", choices=["text", "concise", "json", "github", "sarif", "junit", "html"]
    )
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
