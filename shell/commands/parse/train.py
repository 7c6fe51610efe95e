"""`arcwise parse train`."""

from typing import Any

from arcwise.shell.arguments import Options, Parser, add_paths, add_reading, positive_number
from arcwise.shell.opening import local_execution, open_project
from arcwise.shell.terminal import output_to, tell_all
from arcwise.treebank import defaults


def declare(parser: Parser) -> None:
    """Train a parser on gold trees, or measure how well one would do.

    arcwise parse train train.conllu -o parser.json
    arcwise parse train treebank/ --method swap --stack-on mst -o parser.json
    arcwise parse train treebank/ --method arc-eager --folds 10
    """
    add_paths(parser)
    parser.add_argument(
        "--method",
        choices=defaults.PARSING_METHODS,
        default=defaults.PARSING_METHODS[0],
        help="how to parse (default: %(default)s, the most accurate)",
    )
    parser.add_argument(
        "--stack-on",
        metavar="METHOD_OR_PATH",
        help="read the parse of another method, or another parser's parse of the same text",
    )
    parser.add_argument(
        "--feature", action="append", metavar="FORMULA", help="a further feature; repeatable"
    )
    parser.add_argument(
        "--epochs",
        type=positive_number,
        default=defaults.PARSING_EPOCHS,
        metavar="N",
        help="passes over the words, for each stage (default: %(default)s)",
    )
    result = parser.add_mutually_exclusive_group(required=True)
    result.add_argument("-o", "--output", metavar="MODEL", help="the file to write")
    result.add_argument(
        "--folds",
        type=positive_number,
        metavar="N",
        help="write no model, but report the scores of N-fold cross-validation",
    )
    add_reading(parser, streams=False)


def run(options: Options) -> int:
    from arcwise.workflows import cross_validate, train_parser

    project = open_project(options)
    recipe: dict[str, Any] = {
        "method": options.method,
        "stack_on": options.stack_on,
        "features": options.feature or (),
        "epochs": options.epochs,
        "execution": local_execution(options),
    }
    with output_to(project, options.output) as output:
        if options.folds:
            scores = cross_validate(project, folds=options.folds, **recipe)
            output.lines(scores.value.lines(output.colour))
            diagnostics = scores.diagnostics
        else:
            model = train_parser(project, **recipe)
            output.data([model.value.to_bytes()])
            diagnostics = model.diagnostics
    tell_all(diagnostics)
    return 0
