"""`arcwise learn`."""

from arcwise.shell.arguments import Options, Parser, add_output, add_reading, positive_number
from arcwise.shell.opening import local_execution, open_project
from arcwise.shell.terminal import output_to, tell, tell_all
from arcwise.treebank import defaults


def declare(parser: Parser) -> None:
    """Learn repair rules from a parser's output and its corrections.

    arcwise learn gold.conllu parsed.conllu -o learned.rules
    arcwise repair new.conllu --rules learned.rules
    """
    parser.add_argument("gold", metavar="GOLD", help="the corrected sentences")
    parser.add_argument("parsed", metavar="PARSED", help="the parser's output for the same text")
    parser.add_argument(
        "--folds",
        type=positive_number,
        default=defaults.FOLDS,
        metavar="N",
        help="of the cross-validation (default: %(default)s)",
    )
    add_output(parser)
    add_reading(parser, streams=False, skip_bad=False)


def run(options: Options) -> int:
    from arcwise.workflows import learn

    project = open_project(options, [options.parsed])
    with output_to(project, options.output) as output:
        result = learn(
            project, options.gold, folds=options.folds, execution=local_execution(options)
        )
        output.data([str(result.value).encode()])
    for line in result.value.summary:
        tell(line)
    tell_all(result.diagnostics)
    return 0
