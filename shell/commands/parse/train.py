"""`arcwise parse train`."""

from arcwise.shell.arguments import Options, Parser, add_paths, add_reading, positive_number
from arcwise.shell.opening import local_execution, open_project
from arcwise.shell.terminal import output_to, tell_all
from arcwise.treebank import defaults


def declare(parser: Parser) -> None:
    """Train a parser on gold trees.

    arcwise parse train train.conllu -o parser.json
    arcwise parse train treebank/ --method mst -o parser.json
    """
    add_paths(parser)
    parser.add_argument(
        "--method",
        choices=defaults.PARSING_METHODS,
        default=defaults.PARSING_METHODS[0],
        help="mst is faster, and less accurate (default: %(default)s)",
    )
    parser.add_argument(
        "--epochs",
        type=positive_number,
        default=defaults.PARSING_EPOCHS,
        metavar="N",
        help="passes over the words, for each stage (default: %(default)s)",
    )
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the file to write")
    add_reading(parser, streams=False)


def run(options: Options) -> int:
    from arcwise.workflows import train_parser

    project = open_project(options)
    with output_to(project, options.output) as output:
        execution = local_execution(options)
        result = train_parser(
            project, method=options.method, epochs=options.epochs, execution=execution
        )
        output.data([result.value.to_bytes()])
    tell_all(result.diagnostics)
    return 0
