"""`arcwise parse apply`."""

from arcwise.shell.arguments import Options, Parser, add_paths
from arcwise.shell.commands.applying import add_destination, apply_model
from arcwise.treebank import defaults


def declare(parser: Parser) -> None:
    """Give tagged words their trees, or a second opinion on the trees that they have.

    arcwise parse apply tagged.conllu --model parser.json -o parsed.conllu
    arcwise parse apply test.conllu --model parser.json --trust 0 -o parsed.conllu
    """
    add_paths(parser)
    parser.add_argument("--model", required=True, metavar="MODEL", help="a file from `parse train`")
    parser.add_argument(
        "--trust",
        type=float,
        default=defaults.PARSING_TRUST,
        metavar="X",
        help="how much the input's own trees count; 0 ignores them (default: %(default)s)",
    )
    add_destination(parser)


def run(options: Options) -> int:
    from arcwise.workflows import parse

    return apply_model(options, parse)
