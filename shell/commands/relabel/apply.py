"""`arcwise relabel apply`."""

from arcwise.shell.arguments import Options, Parser, add_paths
from arcwise.shell.commands.applying import add_destination, apply_model
from arcwise.treebank import defaults


def declare(parser: Parser) -> None:
    """Label trees with a model, leaving the heads as they are.

    arcwise relabel apply parsed.conllu --model labeller.json -o relabelled.conllu
    """
    add_paths(parser)
    parser.add_argument(
        "--model", required=True, metavar="MODEL", help="a file from `relabel train`"
    )
    parser.add_argument(
        "--trust",
        type=float,
        default=defaults.TRUST,
        metavar="X",
        help="how much the input's own labels count; 0 ignores them (default: %(default)s)",
    )
    add_destination(parser)


def run(options: Options) -> int:
    from arcwise.workflows import relabel

    return apply_model(options, relabel)
