"""`arcwise parse apply`."""

from functools import partial

from arcwise.shell.arguments import Options, Parser, add_paths, add_rules, add_selection
from arcwise.shell.commands.applying import add_destination, apply_model
from arcwise.treebank import defaults


def declare(parser: Parser) -> None:
    """Give tagged words their trees, or a second opinion on the trees that they have.

    arcwise parse apply tagged.conllu --model parser.json -o parsed.conllu
    arcwise parse apply test.conllu --model parser.json --trust 0 -o parsed.conllu
    arcwise parse apply tagged.conllu --model parser.json --rules ud --confidence -o parsed.conllu
    arcwise parse apply tagged.conllu --rules grammar.rules -o parsed.conllu
    """
    add_paths(parser)
    parser.add_argument("--model", metavar="MODEL", help="a file from `parse train`")
    parser.add_argument(
        "--trust",
        type=float,
        default=defaults.PARSING_TRUST,
        metavar="X",
        help="how much the input's own trees count; 0 ignores them (default: %(default)s)",
    )
    add_rules(parser, "checks that the trees have to obey; with no model, the grammar; repeatable")
    add_selection(parser)
    parser.add_argument(
        "--confidence", action="store_true", help="write each arc's probability to MISC"
    )
    add_destination(parser)


def run(options: Options) -> int:
    from arcwise.workflows import parse

    workflow = partial(
        parse, select=options.select, ignore=options.ignore, confidence=options.confidence
    )
    return apply_model(options, workflow)
